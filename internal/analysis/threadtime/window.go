package threadtime

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/numbering"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	millisecond = protocol.Nanos(time.Millisecond)
	second      = protocol.Nanos(time.Second)

	// A window ends with the chunk that takes it past this many waits and samples.
	windowEvents = 250_000
)

// An extent is the chunks of one window.
type extent struct {
	jvm    protocol.JVMID
	span   protocol.Range
	chunks []*store.Chunk
	// later has the chunks that follow without a gap: a wait is written to the chunk in which it ends.
	later  []*store.Chunk
	first  bool // no window comes right before it
	events int  // how many waits and samples its chunks have
}

// A window is the slices of one extent, by thread and then by time.
type window struct {
	span       protocol.Range
	blocks     []block
	shapes     []keptShape
	activities []*Activity
	lives      []life // of the threads whose pools did any work
	stuck      []Stuck
	pauses     pauses
	sources    Sources
}

// A keptShape is what a window needs of a shape.
type keptShape struct {
	stack    store.StackID
	activity int32
}

// A life is the part of a window in which a thread existed.
type life struct {
	thread protocol.ThreadID
	span   protocol.Range
}

func extents(rec *store.Recording, jvm protocol.JVMID) (all []extent) {
	chunks := slices.DeleteFunc(slices.Clone(rec.Chunks), func(c *store.Chunk) bool { return c.JVM != jvm })
	for len(chunks) > 0 {
		run, reached := 1, chunks[0].Span.To
		for run < len(chunks) && chunks[run].Span.From <= reached+second {
			reached = max(reached, chunks[run].Span.To)
			run++
		}
		all = append(all, splitRun(jvm, chunks[:run])...)
		chunks = chunks[run:]
	}
	return all
}

// splitRun parts chunks that leave no gap. Those that cover the same time, as a profiler's and the JVM's do, stay together.
func splitRun(jvm protocol.JVMID, run []*store.Chunk) (all []extent) {
	from := run[0].Span.From
	for len(run) > 0 {
		count, events, to := 0, 0, from
		for count < len(run) && (events < windowEvents || run[count].Span.From < to-second) {
			for _, name := range eventTypes {
				events += run[count].Count(name)
			}
			to = max(to, run[count].Span.To)
			count++
		}
		all = append(all, extent{jvm, protocol.Range{From: from, To: max(to, from+1)}, run[:count], run[count:], all == nil, events})
		run, from = run[count:], to
	}
	return all
}

func eachWindow(ctx context.Context, rec *store.Recording, selection protocol.Selection, visit func(*window) error) error {
	type key struct{ firstChunk int }
	for i := range rec.Info.JVMs {
		jvm := protocol.JVMID(i + 1)
		if selection.JVM != protocol.AllJVMs && selection.JVM != jvm {
			continue
		}
		for _, e := range extents(rec, jvm) {
			if !selection.Range.Overlaps(e.span.From, e.span.To) {
				continue
			}
			w, err := store.Remember(ctx, rec, key{e.chunks[0].Index}, func(ctx context.Context) (*window, error) { return build(ctx, rec, e) })
			if err != nil {
				return err
			}
			if err := visit(w); err != nil {
				return err
			}
		}
	}
	return nil
}

// A builder works out one window. Its first error sticks, and ends the build after that step.
type builder struct {
	extent
	ctx      context.Context //nolint:containedctx // a builder lives only within one question
	rec      *store.Recording
	code     *origin.Code
	settings store.Settings
	err      error

	slices       []slice // their activity is an index into shapes until the end
	spare        []slice // for sorting
	shapes       []*shape
	shapeNumbers numbering.Table // by numberOf
	frames       []frame         // of framesOf
	outerOwn     store.RootMemo[[]origin.Place]
	activities   activities
	draft        Activity // of newShape
	targets      map[string]uint64
	pauses       pauses
	threads      map[protocol.ThreadID]*threadFacts
	stuck        []Stuck

	knowsProcessors bool
	lastReading     protocol.Nanos // of any thread's load
	processLoad     float64        // the mean, in processors; zero if unknown
	sources         Sources
}

func build(ctx context.Context, rec *store.Recording, e extent) (*window, error) {
	b := &builder{extent: e, ctx: ctx, rec: rec, threads: map[protocol.ThreadID]*threadFacts{}}
	b.targets = map[string]uint64{}
	defer b.borrowRoom()()
	b.code, b.err = origin.Of(ctx, rec)
	if b.err != nil {
		return nil, b.err
	}
	b.settings, b.err = rec.Settings(ctx, protocol.Selection{JVM: e.jvm, Range: protocol.Range{From: e.span.From - 1, To: e.span.To}})
	steps := []func(){
		b.readPauses, b.readThreadFacts, b.readWaits, b.readSamples, b.removeOverlaps,
		b.addUnfinished, b.findBlockedNatives, b.inferTargets, b.findIdle, b.describeStuck,
		b.fillEdges, b.calibrate, b.addPauses, b.placeSamples,
	}
	for _, step := range steps {
		b.err = cmp.Or(b.err, pace.Step(ctx))
		if b.err != nil {
			return nil, b.err
		}
		step()
	}
	return b.finish(), b.err
}

func (b *builder) scan(scope store.Scope, visit func(*store.Batch) error) {
	if scope.Chunks == nil {
		scope.Chunks = b.chunks
	}
	if b.err == nil {
		b.err = b.rec.Scan(b.ctx, scope, visit)
	}
}

// eachThread visits the sorted slices, one thread's at a time. The visitor may change them.
func (b *builder) eachThread(visit func(thread protocol.ThreadID, own []slice)) {
	for rest := b.slices; len(rest) > 0; {
		count := countOfThread(rest)
		visit(rest[0].thread, rest[:count:count])
		rest = rest[count:]
	}
}

func (b *builder) shapeOf(s *slice) *shape { return b.shapes[s.activity] }

func (b *builder) finish() *window {
	w := &window{span: b.span, blocks: packBlocks(b.slices), stuck: b.stuck, pauses: b.pauses, sources: b.sources}
	w.activities, w.shapes = b.activities.all, make([]keptShape, len(b.shapes))
	for i, s := range b.shapes {
		w.shapes[i] = keptShape{s.key.stack, s.number}
	}
	for _, p := range b.pools() {
		if b.didWork(p) {
			for _, own := range p {
				w.lives = append(w.lives, life{own[0].thread, b.lifeOf(own)})
			}
		}
	}
	return w
}
