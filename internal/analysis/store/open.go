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
	// Slim chunks may take this fraction of the budget. Each also has an index by type.
	slimShare    = 4
	slimOverhead = 8 << 10
	maxWarnings  = 20
	// A load that takes longer than this shows what it has read so far.
	firstPartial = 400 * time.Millisecond
)

// Options steer Open. The zero value will do.
type Options struct {
	Name     string   // defaults to the first file's
	Warnings []string // from unpacking, to show with those from reading
	Progress func(protocol.Progress)
	Helpers  Helpers // nil for goroutines
	// CacheBudget replaces the budget that suits the recording's size. Tests
	// use it to treat a small recording as one that outgrows memory.
	CacheBudget int64
}

// cacheBudget leaves room for the program and its garbage within 100 MB and half the recording.
func cacheBudget(recordingSize int64) int64 {
	return min(32<<20+recordingSize/2, 56<<20+recordingSize/4, 1536<<20)
}

// loader holds what only matters while a recording is read.
type loader struct {
	*common
	Options
	info      protocol.Recording // what does not grow with the chunks
	added     []*Chunk
	latestEnd protocol.Nanos // of their origins
	jvms      []*jvm
	several   bool // files, so that a warning must name its own
	keepWhole bool
	packer    packer
	types     map[string]*protocol.EventType
	declared  map[*parser.Type]*protocol.EventType

	warnings                       []string
	refusal                        error  // the first reason why something was left out
	wrongClock                     string // the first such warning
	lostData                       int64
	repeatedChunks, repeatedEvents int64
}

// Open reads files as one recording. It calls publish with the result, and
// before that, if the load is a long one, with recordings of what it has read so far.
func Open(ctx context.Context, files []File, options Options, publish func(*Recording)) (*Recording, error) {
	if len(files) == 0 {
		return nil, errors.New("no file was given")
	}
	l := &loader{
		common: &common{}, Options: options, several: len(files) > 1, warnings: slices.Clone(options.Warnings),
		types: map[string]*protocol.EventType{}, declared: map[*parser.Type]*protocol.EventType{},
	}
	l.Stacks.init()
	l.cache.uncached = l.uncached
	l.info.Name = cmp.Or(options.Name, files[0].Name)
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
	whole := l.snapshot()
	publish(whole)
	return whole, nil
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
		return
	}
	remedy := "Copy it again, or make a new dump with jcmd JFR.dump"
	if known, has := cause.(interface{ Remedy() string }); has {
		remedy = known.Remedy()
	}
	l.refusal = fmt.Errorf("%s cannot be read: %w. %s", file.Name, cause, remedy)
}

// An unfinishedError is why nothing can be read of a chunk that was still being written.
type unfinishedError struct{ error }

func (unfinishedError) Remedy() string {
	return "Its writer was killed, or is still running. Open the whole folder of the JVM's chunks, or dump a running JVM with jcmd JFR.dump"
}

// warnOf words the damage that a reader found. A chunk that is unfinished has none at any byte.
func (l *loader) warnOf(file *File, damage parser.Damage) {
	if damage.Size > 0 {
		l.warn(file, damage.Offset, damage.Reason)
		return
	}
	subject := "The recording"
	if l.several {
		subject = file.Name
	}
	l.warnings = append(l.warnings, subject+" breaks off, as its JVM was killed or it was copied too early: "+damage.Reason+".")
}

// locate lists the chunks of all files in the order of time, each once.
func (l *loader) locate(ctx context.Context, files []File) ([]*Chunk, error) {
	var chunks []*Chunk
	for i := range files {
		file := &headerSource{readAhead: readAhead{File: &files[i]}}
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
			l.warnOf(file.File, damage)
		}
		for _, place := range reader.Chunks() {
			task := ChunkTask{Offset: place.Offset, Size: place.Size}
			chunks = append(chunks, &Chunk{rec: l.common, file: file.File, task: task, Header: place.Header})
		}
	}
	slices.SortStableFunc(chunks, func(a, b *Chunk) int {
		return cmp.Or(a.Header.Start.Compare(b.Header.Start), cmp.Compare(b.task.Size, a.task.Size))
	})
	return l.withoutRepeatedChunks(ctx, chunks)
}

// plan sets the budget, and gives each chunk its share.
func (l *loader) plan(chunks []*Chunk) {
	var recorded float64
	for _, c := range chunks {
		l.info.Bytes += c.task.Size
		l.largestChunk = max(l.largestChunk, c.task.Size)
		recorded += float64(c.Header.Duration)
	}
	l.cache.budget = cmp.Or(l.CacheBudget, cacheBudget(l.info.Bytes))
	l.keepWhole = l.info.Bytes <= min(smallRecording, l.cache.budget/2)
	l.isLarge = l.info.Bytes > 2*l.cache.budget
	for _, c := range chunks {
		share := float64(c.task.Size) / float64(l.info.Bytes)
		c.task.SlimLimit = int64(share*float64(l.cache.budget/slimShare)) - slimOverhead
		c.task.Largest = l.largestChunk
		c.task.LeastSlice = protocol.Nanos(recorded / recordingSlices)
		// The first picture of a smaller one would wait for what can well be done after it.
		c.task.RollsUp = l.isLarge
	}
}

func (l *loader) readAll(ctx context.Context, chunks []*Chunk, publish func(*Recording)) error {
	l.plan(chunks)
	var summaries *pipeline
	if !l.keepWhole {
		summaries = l.startPipeline(chunks)
		defer summaries.stop()
	}
	progress := protocol.Progress{Total: l.info.Bytes}
	began, partialAfter := time.Now(), firstPartial
	for i, c := range chunks {
		data, summary, err := l.read(ctx, c, summaries)
		if err != nil {
			return err
		}
		if data == nil {
			cause := errors.New(summary.Refusal)
			if c.Header.Unfinished {
				cause = unfinishedError{cause}
			}
			l.refuse(c.file, cause)
			l.warn(c.file, c.task.Offset, "a chunk of "+units.Bytes(c.task.Size)+" was left out, because "+summary.Refusal)
		} else if err := l.add(ctx, c, data, summary); err != nil {
			return err
		}
		progress.Done, progress.Partial = progress.Done+c.task.Size, nil
		// Each partial picture costs a pass over all that is read, so they come ever more rarely.
		elapsed := time.Since(began)
		if elapsed > partialAfter && len(l.added) > 0 && 4*(i+1) <= 3*len(chunks) {
			partial := l.snapshot()
			publish(partial)
			progress.Partial, partialAfter = &partial.Info, 2*(elapsed+firstPartial)
		}
		if l.Progress != nil {
			l.Progress(progress)
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	if summaries != nil && summaries.own.buf != nil {
		l.loadBuffer.put(&l.cache, summaries.own.buf, int64(cap(summaries.own.buf)), wholeChunks)
	}
	return nil
}

// read returns a chunk, whole or slim. That is nil if the summary is a refusal.
func (l *loader) read(ctx context.Context, c *Chunk, summaries *pipeline) (*parser.Chunk, *ChunkSummary, error) {
	if summaries == nil {
		return l.readHere(c)
	}
	summary, err := summaries.next(ctx)
	if err != nil {
		return nil, nil, err
	}
	return l.parseSlim(&summary)
}

func (l *loader) readHere(c *Chunk) (*parser.Chunk, *ChunkSummary, error) {
	bytes, err := c.read(make([]byte, c.task.Size))
	if err != nil {
		return nil, nil, err
	}
	if l.keepWhole {
		data, summary := describe(&l.parser, bytes)
		return data, &summary, nil
	}
	summary := summarize(&l.parser, bytes, c.task)
	return l.parseSlim(&summary)
}

func (l *loader) parseSlim(summary *ChunkSummary) (*parser.Chunk, *ChunkSummary, error) {
	if summary.Refusal != "" {
		return nil, summary, nil
	}
	data, err := l.parser.ParseCopy(summary.Slim)
	return data, summary, err
}
