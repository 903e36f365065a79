// Package analysis opens recordings, answers questions about them and writes exports.
// It knows nothing of the browser: the page's worker and the command both drive a
// [Session]. The work is done by the packages below it; handlers.go and formats.go say by which.
package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/masking"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Session holds a recording and its baseline. Its methods may interleave only
// as package pace describes.
type Session struct {
	slots   store.Slots
	staged  *store.Recording
	scratch Scratch
	project project.Project
	marks   masking.Marks
}

// NewSession returns a session with nothing open, which unpacks into memory.
func NewSession() *Session { return &Session{scratch: inMemory} }

// UseScratch sets where recordings go that must be unpacked.
func (s *Session) UseScratch(scratch Scratch) { s.scratch = scratch }

// Open reads files, which may be compressed or archives, as one recording. What is
// in slot stays there until its replacement has been read. An empty slot answers
// from what has been read so far, after each progress whose Partial is set.
func (s *Session) Open(ctx context.Context, slot protocol.Slot, files []store.File, options store.Options) (protocol.Recording, error) {
	var partial *store.Recording
	rec, err := s.read(ctx, files, options, func(sofar *store.Recording) {
		if s.slots[slot] == partial {
			partial = sofar
			s.put(slot, sofar)
		}
	})
	if err != nil {
		if s.slots[slot] == partial {
			s.Close(slot)
		}
		return protocol.Recording{}, err
	}
	if s.slots[slot] != rec {
		s.put(slot, rec)
	}
	return rec.Info, nil
}

// Stage reads files as Open does, but changes no slot until [Session.Commit]. It is
// for a caller whose wish to cancel may cross the news that all has been read.
func (s *Session) Stage(ctx context.Context, files []store.File, options store.Options) (protocol.Recording, error) {
	s.staged = nil
	rec, err := s.read(ctx, files, options, func(*store.Recording) {})
	if err != nil {
		return protocol.Recording{}, err
	}
	s.staged = rec
	return rec.Info, nil
}

// Commit puts the staged recording in slot.
func (s *Session) Commit(slot protocol.Slot) error {
	if s.staged == nil {
		return errors.New("no recording has been staged")
	}
	s.put(slot, s.staged)
	s.staged = nil
	return nil
}

func (s *Session) read(ctx context.Context, files []store.File, options store.Options, publish func(*store.Recording)) (*store.Recording, error) {
	found := finder{scratch: s.scratch, progress: options.Progress}
	if err := found.search(ctx, files); err != nil {
		return nil, err
	}
	if options.Name == "" {
		options.Name = found.name(files)
	}
	options.Warnings = append(found.warnings, options.Warnings...)
	return store.Open(ctx, found.recordings, options, publish)
}

func (s *Session) put(slot protocol.Slot, rec *store.Recording) {
	rec.SetProject(s.project)
	s.slots[slot] = rec
}

// Close forgets the recording in slot.
func (s *Session) Close(slot protocol.Slot) { s.slots[slot] = nil }

// Swap makes the baseline the current recording, and the reverse.
func (s *Session) Swap() {
	s.slots[protocol.Current], s.slots[protocol.Baseline] = s.slots[protocol.Baseline], s.slots[protocol.Current]
}

// SetProject applies a project file to what is open, and to all that is opened later.
func (s *Session) SetProject(p project.Project) {
	s.project = p
	for _, rec := range s.slots {
		if rec != nil {
			rec.SetProject(p)
		}
	}
}

// ThreadNames lists the names of the threads of all that is open, each once.
func (s *Session) ThreadNames() (names []string) {
	for _, rec := range s.slots {
		if rec == nil {
			continue
		}
		for _, name := range rec.ThreadNames() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
