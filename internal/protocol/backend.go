package protocol

// A Handle is an object that the browser owns, a File or a Blob. Code between
// the browser layer and the workers only passes it on.
type Handle any

// A File is one file that the user chose.
type File struct {
	Name   string
	Handle Handle
}

// Backend is the page's way to the workers. No method blocks, and callbacks
// come later from the browser's event loop. An error's text is fit to show.
type Backend interface {
	// Open reads files as one recording. Opening Current closes both slots
	// first. After each progress whose Partial is set, questions are answered
	// from what has been read so far.
	Open(slot Slot, files []File, progress func(Progress), done func(Recording, error))
	// Close cancels a load or closes a recording. Its pending loads and
	// exports end with an error. Closing Current also drops all questions.
	Close(slot Slot)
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
