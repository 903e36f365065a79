package protocol

import "github.com/jfrscope/jfrscope/internal/project"

// A Preload tells the page what the command that serves it was asked to open.
type Preload struct {
	Sources [2]ServedSource // by Slot
	Project project.Project
	// Code is the URL of a list of ServedRoot, if source code was named. File j of root i is at Code/i/j.
	Code string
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

// A ServedRoot is a folder or an archive of source code.
type ServedRoot struct {
	Name  string
	Paths []string
}
