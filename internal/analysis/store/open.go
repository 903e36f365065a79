package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

const (
	// A recording up to this size stays in memory whole.
	smallRecording = 16 << 20
	maxWarnings    = 20
	// A load that takes longer than this shows what it has read so far.
	firstPartial = 400 * time.Millisecond
)

// Options steer Open. The zero value will do.
type Options struct {
	Name     string   // defaults to the first file's
	Warnings []string // from unpacking, to show with those from reading
	Progress func(protocol.Progress)
	Helpers  Helpers // nil for one core
	// CacheBudget replaces the budget that suits the recording's size. Tests
	// use it to treat a small recording as one that outgrows memory.
	CacheBudget int64
}

func cacheBudget(recordingSize int64) int64 { return min(56<<20+recordingSize/4, 1536<<20) }

// loader holds what only matters while a recording is read.
type loader struct {
	*Recording
	Options
	added      []*Chunk // Chunks, and those that are not yet revealed
	jvms       []*jvm
	several    bool // files, so that a warning must name its own
	types      map[string]*protocol.EventType
	declared   map[*parser.Type]*protocol.EventType
	warnings   []string
	refusal    error  // the first reason why something was left out
	wrongClock string // the first such warning
	lostData   int64
}

// Open reads files as one recording. It calls publish once the recording can
// answer questions, which is before it is whole if the load is a long one.
func Open(ctx context.Context, files []File, options Options, publish func(*Recording)) (*Recording, error) {
	if len(files) == 0 {
		return nil, errors.New("no file was given")
	}
	l := &loader{
		Recording: &Recording{}, Options: options, several: len(files) > 1, warnings: slices.Clone(options.Warnings),
		types: map[string]*protocol.EventType{}, declared: map[*parser.Type]*protocol.EventType{},
	}
	l.Stacks.init()
	l.ForgetMemos()
	l.cache.uncached = func() int64 { return l.Stacks.size() + l.memos.used }
	l.Info.Name = cmp.Or(options.Name, files[0].Name)
	chunks, err := l.locate(ctx, files)
	if err == nil {
		err = l.readAll(ctx, chunks, publish)
	}
	switch {
	case err != nil:
		return nil, err
	case len(l.added) == 0:
		return nil, l.refusal
	}
	l.reveal()
	publish(l.Recording)
	return l.Recording, nil
}

func errChanged(file *File) error {
	return fmt.Errorf("%s changed on disk after it was opened: drop it again", file.Name)
}

func (l *loader) warn(file *File, offset int64, reason string) {
	where := "At byte " + units.Count(offset)
	if l.several {
		where = fmt.Sprintf("In %s, at byte %s", file.Name, units.Count(offset))
	}
	l.warnings = append(l.warnings, where+": "+reason+".")
}

func (l *loader) refuse(file *File, cause error) {
	if l.refusal != nil {
		return
	}
	if errors.Is(cause, parser.ErrNotRecording) {
		l.refusal = fmt.Errorf("%s is %w: choose a .jfr file", file.Name, cause)
	} else {
		l.refusal = fmt.Errorf("%s cannot be read: %w. Copy it again, or make a new dump with jcmd JFR.dump", file.Name, cause)
	}
}

// watchedFile tells a failure to read from damage in what was read.
type watchedFile struct {
	*File
	err error
}

func (f *watchedFile) ReadAt(buf []byte, offset int64) (int, error) {
	n, err := f.Data.ReadAt(buf, offset)
	if n < len(buf) && f.err == nil {
		f.err = failedRead(f.File, err)
	}
	return n, err
}

// locate lists the chunks of all files in the order of time, each once.
func (l *loader) locate(ctx context.Context, files []File) ([]*Chunk, error) {
	var chunks []*Chunk
	for i := range files {
		file := &watchedFile{File: &files[i]}
		reader, err := parser.NewReader(file, file.Size)
		if err := cmp.Or(file.err, pace.Step(ctx)); err != nil {
			return nil, err
		}
		if err != nil {
			l.refuse(file.File, err)
			l.warnings = append(l.warnings, fmt.Sprintf("%s was left out: %v.", file.Name, err))
			continue
		}
		for _, damage := range reader.Damage() {
			l.warn(file.File, damage.Offset, damage.Reason)
		}
		for _, place := range reader.Chunks() {
			chunks = append(chunks, &Chunk{rec: l.Recording, file: file.File, place: place, Header: place.Header})
		}
	}
	slices.SortStableFunc(chunks, func(a, b *Chunk) int {
		return cmp.Or(a.Header.Start.Compare(b.Header.Start), cmp.Compare(b.place.Size, a.place.Size))
	})
	// Two dumps of one recording repeat chunks. The longer copy is the later one.
	return slices.CompactFunc(chunks, func(a, b *Chunk) bool {
		return a.Header.Start.Equal(b.Header.Start) && a.Header.StartTicks == b.Header.StartTicks && a.Header.TicksPerSecond == b.Header.TicksPerSecond
	}), nil
}

func (l *loader) readAll(ctx context.Context, chunks []*Chunk, publish func(*Recording)) error {
	var progress protocol.Progress
	for _, c := range chunks {
		progress.Total, l.largestChunk = progress.Total+c.place.Size, max(l.largestChunk, c.place.Size)
	}
	l.Info.Bytes = progress.Total
	l.cache.budget = cmp.Or(l.CacheBudget, cacheBudget(progress.Total))
	var summaries *pipeline // nil if chunks are kept whole
	if progress.Total > min(smallRecording, l.cache.budget/2) {
		summaries = l.startPipeline(chunks)
		defer summaries.stop()
	}

	began, partialAfter := time.Now(), firstPartial
	for i, c := range chunks {
		data, summary, err := l.read(ctx, c, i, summaries)
		if err != nil {
			return err
		}
		if data == nil {
			l.refuse(c.file, errors.New(summary.Refusal))
			l.warn(c.file, c.place.Offset, "a chunk of "+units.Bytes(c.place.Size)+" was left out, because "+summary.Refusal)
		} else if err := l.add(ctx, c, data, &summary); err != nil {
			return err
		}
		progress.Done, progress.Partial = progress.Done+c.place.Size, nil
		// Each partial picture costs a pass over all that is read, so they come ever more rarely.
		if elapsed := time.Since(began); elapsed > partialAfter && len(l.added) > 0 && 4*(i+1) <= 3*len(chunks) {
			l.reveal()
			publish(l.Recording)
			progress.Partial, partialAfter = &l.Info, 2*(elapsed+firstPartial)
		}
		if l.Progress != nil {
			l.Progress(progress)
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// read returns a chunk, or what its summary kept of it. That is nil if the summary is a refusal.
func (l *loader) read(ctx context.Context, c *Chunk, i int, summaries *pipeline) (*parser.Chunk, ChunkSummary, error) {
	if summaries == nil {
		bytes, err := c.read(c.place.Size)
		data, summary := parseAndCount(&l.parser, bytes)
		return data, summary, err
	}
	summary, err := summaries.next(ctx, i)
	if err != nil || summary.Refusal != "" {
		return nil, summary, err
	}
	data, err := l.parser.Parse(summary.Kept)
	return data, summary, err
}
