// Package analysis answers the page's questions about the open recordings. It
// knows nothing of the browser. The work is done by the packages below it;
// handlers.go and formats.go say by which.
package analysis

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Session holds a recording and its baseline. Its methods may interleave only
// as package pace describes.
type Session struct{ slots store.Slots }

// NewSession returns a session with nothing open.
func NewSession() *Session { return &Session{} }

// Open reads files as one recording, in place of the one in slot.
func (s *Session) Open(ctx context.Context, slot protocol.Slot, files []store.File, options store.Options) (protocol.Recording, error) {
	s.Close(slot)
	var published *store.Recording
	rec, err := store.Open(ctx, files, options, func(partial *store.Recording) { s.slots[slot], published = partial, partial })
	if err != nil {
		if s.slots[slot] == published {
			s.Close(slot)
		}
		return protocol.Recording{}, err
	}
	return rec.Info, nil
}

// Close forgets the recording in slot.
func (s *Session) Close(slot protocol.Slot) { s.slots[slot] = nil }

// Answer returns the encoded answer to a question.
func (s *Session) Answer(ctx context.Context, request protocol.Request) ([]byte, error) {
	defer s.slots.BeginQuestion()()
	for _, h := range handlers {
		if h.question.Name() == request.Name {
			return h.answer(ctx, s.slots, request.Body)
		}
	}
	return nil, fmt.Errorf("the question %s has no handler", request.Name)
}

// Export writes a file to out, piece by piece.
func (s *Session) Export(ctx context.Context, export protocol.Export, out io.Writer) error {
	write := formats[export.Format]
	if write == nil {
		return fmt.Errorf("there is no export format %q: use one of %s", export.Format, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	defer s.slots.BeginQuestion()()
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := write(ctx, s.slots, export, buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
