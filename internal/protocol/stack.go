package protocol

// A FrameKind says how a frame was running.
type FrameKind uint8

// The kinds of frame.
const (
	UnknownFrame FrameKind = iota
	Interpreted
	Compiled
	Inlined
	Native
	CPlusPlus
	Kernel
	FrameKinds // how many there are
)

// A Frame is one line of a stack trace, with its names as they were recorded.
// A marker such as "[truncated]" is a Method with no Class.
type Frame struct {
	Class, Method, Descriptor string
	Line                      int // zero if unknown
	Kind                      FrameKind
	Hidden                    bool // lambda and method-handle plumbing
}

// An EventRef identifies one event for as long as its recording is open.
type EventRef struct{ Chunk, Part, Row int32 }
