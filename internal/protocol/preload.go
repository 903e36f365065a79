package protocol

import "github.com/jfrscope/jfrscope/internal/project"

// A Preload tells the page what the command that serves it was asked to open.
type Preload struct {
	Sources [2]ServedSource // by Slot
	Project project.Project
}

// A ServedSource is the files of one recording.
type ServedSource struct {
	Name  string // of the folder that they come from, if it is one
	Files []ServedFile
}

// A ServedFile is read in ranges, from the page's own origin.
type ServedFile struct {
	Name, URL string
	Size      int64
}
