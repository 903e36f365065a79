package parser

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"slices"

	"github.com/jfrscope/jfrscope/parser/unpack"
)

// A Recording is a file or a stream of events. It may be compressed with gzip, zstd or lz4,
// and may be a zip or tar archive, whose recordings are then read one after another.
type Recording struct {
	name   string
	file   *os.File  // nil unless Open opened it
	size   int64     // of a regular file
	stream io.Reader // nil for a regular file, which can be read again
	begun  bool
}

// Open opens a file. If it is neither a recording nor a wrapper, the error
// says what it is instead, and wraps [ErrNotRecording].
func Open(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Recording{name: path, file: file}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = fmt.Errorf("%w: %s is a folder. Open the .jfr files in it, one by one", ErrNotRecording, path)
	case info.Mode().IsRegular():
		r.size = info.Size()
		_, err = unpack.IsWrapped(unpack.File{Name: path, Data: file, Size: r.size})
	default:
		r.stream = file
	}
	if err != nil {
		return nil, errors.Join(explainUnpacking(err), file.Close())
	}
	return r, nil
}

// OpenStream returns the recording that a stream holds, such as standard input or a download.
// It is read as its events are walked, which can be done once. Memory holds about a chunk at a time.
func OpenStream(stream io.Reader) *Recording { return &Recording{name: "the stream", stream: stream} }

// Close closes the file that [Open] opened. Its events stay valid.
func (r *Recording) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}

func explainUnpacking(err error) error {
	if _, is := errors.AsType[*unpack.NotRecordingError](err); is {
		return fmt.Errorf("%w: %w", ErrNotRecording, err)
	}
	return err
}

var errWalkEnded = errors.New("the caller left the loop")

// Events walks the events of the named types, or all events if none is named. They come in the
// order of the file, which is not that of time, and a chunk that is there twice is read twice.
// An event stays valid for as long as it is kept, and keeps its chunk in memory.
//
// Each error comes with a zero Event. After a [Damage] the walk goes on with what is readable,
// and any other error ends it. A name that no chunk declares gives an error at
// the end, which wraps [ErrNoType].
func (r *Recording) Events(types ...string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		w := eventWalk{names: types, declared: map[string]bool{}, yield: yield}
		warnings, err := r.walk(func(_ string, plain io.Reader) error { return readChunks(plain, w.chunk, w.damage) })
		if errors.Is(err, errWalkEnded) {
			return
		}
		for _, warning := range warnings {
			if !w.damage(Damage{Offset: w.reached, Reason: warning}) {
				return
			}
		}
		if err == nil {
			err = w.undeclared()
		}
		if err != nil {
			yield(Event{}, explainUnpacking(err))
		}
	}
}

func (r *Recording) walk(visit func(name string, plain io.Reader) error) (warnings []string, err error) {
	switch {
	case r.stream == nil:
		return unpack.Walk(unpack.File{Name: r.name, Data: r.file, Size: r.size}, visit)
	case r.begun:
		return nil, fmt.Errorf("%s has been read already: collect its events in one walk", r.name)
	}
	r.begun = true
	return unpack.WalkStream(r.name, r.stream, visit)
}

// An eventWalk's methods report whether the caller wants more.
type eventWalk struct {
	names    []string
	declared map[string]bool
	reached  int64 // the end of the last chunk
	yield    func(Event, error) bool
}

func (w *eventWalk) damage(lost Damage) bool { return w.yield(Event{}, lost) }

func (w *eventWalk) chunk(c *Chunk, info ChunkInfo) bool {
	w.reached = info.Offset + info.Size
	for _, lost := range c.Damage() {
		lost.Offset += info.Offset
		if !w.damage(lost) {
			return false
		}
	}
	wanted := make([]bool, len(c.meta.types))
	for _, t := range c.EventTypes() {
		w.declared[t.Name], w.declared[t.ModernName] = true, true
		wanted[t.index] = len(w.names) == 0 || slices.Contains(w.names, t.Name) || slices.Contains(w.names, t.ModernName)
	}
	spoiled := 0
	for event := range c.Events() {
		switch {
		case !wanted[event.typ.index]:
		case !event.Valid():
			spoiled++
		case !w.yield(event, nil):
			return false
		}
	}
	return spoiled == 0 || w.damage(Damage{Offset: info.Offset, Reason: fmt.Sprintf("%d events with damaged fields were left out", spoiled)})
}

func (w *eventWalk) undeclared() error {
	var errs []error
	for _, name := range w.names {
		if !w.declared[name] {
			errs = append(errs, fmt.Errorf("%w: %q%s", ErrNoType, name, didYouMean(name, slices.Sorted(maps.Keys(w.declared)))))
		}
	}
	return errors.Join(errs...)
}
