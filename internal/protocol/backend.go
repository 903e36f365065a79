package protocol

import "github.com/jfrscope/jfrscope/internal/project"

// A Handle is an object that the browser owns, a File or a Blob. Code between
// the browser layer and the workers only passes it on.
type Handle any

// A File is one file that the user chose.
type File struct {
	Name   string
	Handle Handle
	Served bool // by the command, in place of being a Blob
}

// Backend is the page's way to the workers. No method blocks, and callbacks
// come later from the browser's event loop. An error's text is fit to show.
type Backend interface {
	// Open reads files as one recording, called name unless that is empty, and ends
	// an earlier load of the slot. What is in the slot stays until its replacement has been
	// read; the baseline is then closed with the current recording. If nothing is open,
	// questions are answered from what has been read so far after each Partial progress.
	Open(slot Slot, name string, files []File, progress func(Progress), done func(Recording, error))
	// Cancel ends a slot's load with an error, and leaves what was open before it.
	Cancel(slot Slot)
	// Close closes a recording. Its pending loads and exports end with an error.
	// Closing Current also closes the baseline, and drops all questions.
	Close(slot Slot)
	// Swap makes the baseline the current recording, and the reverse. It drops all questions.
	Swap()
	// SetProject applies a project file to what is open, and to all that is opened later.
	SetProject(project.Project)
	// Ask replaces the unfinished question of the same panel, whose callback
	// is then never called. The answer is decoded with Unmarshal.
	Ask(panel string, request Request, done func(answer []byte, err error))
	// Export streams into a Blob. Nothing replaces an export.
	Export(export Export, done func(blob Handle, err error))
	// OnCrash sets what to call when the workers die. Both slots are closed by then.
	OnCrash(func(error))
}

// Progress tells how far a load has come.
type Progress struct {
	Unpacking   bool  // still decompressing; reading starts from zero afterwards
	Done, Total int64 // bytes
	Partial     *Recording
}
