// Package unpack finds the flight recordings in a file that may be compressed
// or archived, and says what a file looks like if it holds none.
//
// It knows gzip, zstd, lz4, zip and tar, inside one another too, and tells them
// by content, never by name. Everything is read as a stream, front to back, so
// memory does not grow with the input and a wrapper that is cut short still
// gives up what it has.
package unpack

import (
	"errors"
	"fmt"
	"io"
)

// Limits, far above real use. Passing one ends a walk with [ErrLimit].
const (
	maxDepth   = 5
	maxEntries = 1_000_000
	maxBytes   = 64 << 30 // decompressed, all layers together
	// Recordings shrink to between a half and a twentieth. Past the first
	// freeBytes, anything that shrank more than maxRatio times is a bomb.
	freeBytes = 256 << 20
	maxRatio  = 250
)

// ErrLimit is wrapped by the error for input that is nested too deeply, has too
// many entries, or expands too far.
var ErrLimit = errors.New("over a limit")

// A File is something to look into.
type File struct {
	Name string // for messages and for naming streams
	Data io.ReaderAt
	Size int64
	// Progress, if not nil, is told how many of the Size bytes have been read.
	Progress func(done int64)
}

// A NotRecordingError says that a file holds no recording.
type NotRecordingError struct {
	Name   string // the file's
	What   string // what it is instead: "empty", "a heap dump"
	Advice string // a sentence with the next step
}

func (e *NotRecordingError) Error() string {
	return fmt.Sprintf("%s is %s. %s", e.Name, e.What, e.Advice)
}

// IsWrapped reads the start of f and reports whether f is compressed or an
// archive, and so needs [Walk]. False with no error means a plain recording.
// For anything else the error is a [*NotRecordingError].
func IsWrapped(f File) (bool, error) {
	head := make([]byte, max(0, min(f.Size, headSize)))
	if n, err := f.Data.ReadAt(head, 0); n < len(head) {
		return false, fmt.Errorf("reading %s: %w", f.Name, err)
	}
	format := formatOf(head)
	if format == formatOther {
		return false, describe(head).of(f.Name)
	}
	return format != formatRecording, nil
}

// Walk calls visit for each recording in f, in the order stored, and ignores
// other entries. A recording's name is f.Name, followed by its path in each
// archive around it. The reader is valid until visit returns.
//
// Where a wrapper is damaged, the recording in it ends early, with io.EOF, and
// a warning says so. The error is a [*NotRecordingError] if there was no
// recording at all; otherwise it wraps [ErrLimit] or an error from f.Data, or
// it is the one that visit returned.
func Walk(f File, visit func(name string, recording io.Reader) error) (warnings []string, err error) {
	return walk(f, &exactReader{r: io.NewSectionReader(f.Data, 0, f.Size), left: f.Size}, visit)
}

// WalkStream is [Walk] for a stream, whose size is not known.
func WalkStream(name string, stream io.Reader, visit func(name string, recording io.Reader) error) (warnings []string, err error) {
	return walk(File{Name: name}, stream, visit)
}

func walk(f File, content io.Reader, visit func(name string, recording io.Reader) error) (warnings []string, err error) {
	w := &walker{file: f, visit: visit}
	w.stream(f.Name, &source{w: w, content: content}, 0)
	switch {
	case w.fatal != nil:
		return w.warnings, w.fatal
	case w.recordings == 0:
		return nil, w.nothingFound().of(f.Name)
	}
	return w.warnings, nil
}
