package profile

import (
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Weighed is a batch of a profile's events, with their stacks. It is valid
// only while it is being visited.
type Weighed struct {
	*store.Batch
	Weights []int64         // one for each of Rows
	Leaves  []store.LabelID // by row, if the spec asks for leaves and the kind has them
	failed  []int64
	// For slices of thread time, by row. Their Batch has only the columns of times, threads and stacks.
	slices  []threadtime.Slice
	spreads []int64
	// Whether any weight may be zero. Knowing saves a pass over millions of events.
	weightless bool
}

// Spread returns the time over which an event's weight lies, if that is not the
// event's own: a batch of wall-clock samples has no duration.
func (w *Weighed) Spread(row int32) protocol.Nanos {
	if w.spreads == nil {
		return 0
	}
	return w.spreads[row]
}

// Slice returns the slice of thread time that a row of the kind "time" stands for.
func (w *Weighed) Slice(row int32) *threadtime.Slice { return &w.slices[row] }

// EachSummed is [Each] for a visitor that heeds Batch.Count: a row may stand for many events.
func EachSummed(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec, visit func(*Weighed)) (protocol.Unit, error) {
	return each(ctx, rec, spec, true, visit)
}

// Each visits the events of a spec's kind and selection, weighed as its
// flame graph weighs them. It returns the unit of the weights.
func Each(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec, visit func(*Weighed)) (protocol.Unit, error) {
	return each(ctx, rec, spec, false, visit)
}

func each(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec, folds bool, visit func(*Weighed)) (protocol.Unit, error) {
	k, err := kindOf(ctx, rec, &spec)
	if err != nil {
		return 0, err
	}
	w := weigher{rec: rec, spec: spec, folds: folds}
	return k.unit, w.each(ctx, k, visit)
}

// A weigher decides what each event adds to a profile.
type weigher struct {
	rec     *store.Recording
	spec    protocol.ProfileSpec
	during  *query.Spans // nil without a During
	weights []int64
	folds   bool // the visitor heeds Batch.Count

	leftOut, leftOutWeight, failed, biased int64 // for the notes
	time                                   protocol.TimeBasis
}

// excluded is the weight of an event that does not count.
const excluded = -1

func (w *weigher) each(ctx context.Context, k *kind, visit func(*Weighed)) (err error) {
	if k.ofThreads {
		return w.eachSlice(ctx, visit)
	}
	if k.timeless {
		w.spec.Selection.Range, w.spec.Selection.During, w.spec.Outside = protocol.Range{}, protocol.During{}, false
	}
	w.during, err = query.FindSpans(ctx, w.rec, w.spec.Selection, w.spec.Outside)
	if err != nil {
		return err
	}
	return w.scan(ctx, k.parts(w.rec, w.spec.Selection.JVM), visit)
}

func (w *weigher) scan(ctx context.Context, parts []part, visit func(*Weighed)) error {
	scopes, visitors := make([]store.Scope, len(parts)), make([]func(*store.Batch) error, len(parts))
	for i, p := range parts {
		var err error
		scopes[i], visitors[i], err = w.plan(ctx, p, visit)
		if err != nil {
			return err
		}
	}
	// The parts take turns on each chunk that may have to be read from the file,
	// so that it is read once.
	for rest := w.rec.Chunks; len(rest) > 0; {
		n := 1 + slices.IndexFunc(rest, func(c *store.Chunk) bool {
			return len(parts) > 1 && slices.ContainsFunc(parts, func(p part) bool { return c.IsBulk(p.event) })
		})
		if n == 0 {
			n = len(rest)
		}
		for i := range parts {
			scopes[i].Chunks = rest[:n]
			if err := query.Scan(ctx, w.rec, scopes[i], visitors[i]); err != nil {
				return err
			}
		}
		rest = rest[n:]
	}
	return nil
}

// plan returns what to scan for a part, and the visitor that weighs its batches.
func (w *weigher) plan(ctx context.Context, p part, visit func(*Weighed)) (store.Scope, func(*store.Batch) error, error) {
	scope := store.Scope{Selection: w.spec.Selection, Types: []string{p.event}, Stacks: true}
	scope.Selection.JVM, scope.Selection.During = p.jvm, protocol.During{} // the weigher clips to it
	if p.weight != "" && p.weight != byDuration {
		scope.Fields = []string{p.weight}
	}
	if w.spec.Leaf && p.leaf != "" {
		scope.Labels = []string{p.leaf}
	}
	if w.folds && p.folds && w.during == nil && !w.spec.Outside && w.spec.Selection.Where == "" && w.spec.Group != protocol.ByField {
		scope.Rollup = store.Rollup{Sum: p.weight, By: p.leaf}
	}
	adjust, err := w.prepare(ctx, p, &scope)
	if w.spec.Outside {
		scope.Selection.Range = protocol.Range{}
	}
	return scope, func(b *store.Batch) error {
		w.weights = slices.Grow(w.weights[:0], len(b.Rows))[:len(b.Rows)]
		weighed := Weighed{Batch: b, Weights: w.weights}
		w.weigh(p, &weighed)
		if adjust != nil {
			if err := adjust(&weighed); err != nil {
				return err
			}
		}
		if w.spec.Leaf {
			weighed.Leaves = b.Labels(p.leaf)
		}
		if p.weight == byDuration || p.rule != plain && p.rule != tlabOrObject || w.during != nil || w.spec.Outside {
			weighed.dropExcluded()
		}
		if len(b.Rows) > 0 {
			visit(&weighed)
		}
		return nil
	}, err
}

// maxWeight keeps sums from overflowing on "for ever" and on damaged values.
const maxWeight = math.MaxInt64 >> 10

func (w *weigher) weigh(p part, b *Weighed) {
	column := b.Ints(p.weight)
	switch {
	case p.weight == byDuration && (b.Duration != nil || column == nil):
		for i, row := range b.Rows {
			b.Weights[i] = w.selectedTime(b.ThreadAt(row), b.Start[row], b.End(row))
		}
		return
	case column == nil && p.chosen:
		clear(b.Weights) // a baseline, or another chunk, can lack the field
	case column == nil:
		for i := range b.Weights {
			b.Weights[i] = 1
		}
	default:
		for i, row := range b.Rows {
			b.Weights[i] = column[row]
			if uint64(column[row]-1) >= maxWeight {
				b.Weights[i], b.weightless = 0, true
			}
		}
	}
	if p.rule == batched || w.during == nil && !w.spec.Outside {
		return
	}
	for i, row := range b.Rows {
		if !w.selects(b.ThreadAt(row), b.Start[row], b.End(row)) {
			b.Weights[i] = excluded
		}
	}
}

// selects reports whether an event that counts whole is selected.
func (w *weigher) selects(thread protocol.ThreadID, start, end protocol.Nanos) bool {
	return w.spec.Selection.Range.Overlaps(start, end) != w.spec.Outside && w.during.Hold(thread, start)
}

// selectedTime returns how much of an event's time is selected.
func (w *weigher) selectedTime(thread protocol.ThreadID, start, end protocol.Nanos) int64 {
	from, to := w.spec.Selection.Range.Bounds()
	selected := w.during.Clip(thread, max(start, from), min(end, to))
	if w.spec.Outside {
		selected = w.during.Clip(thread, start, end) - selected
	}
	if selected > maxWeight || selected == 0 && !w.selects(thread, start, end) {
		return excluded
	}
	return selected
}

func (w *Weighed) dropExcluded() {
	n := slices.Index(w.Weights, excluded)
	if n < 0 {
		return
	}
	for i := n; i < len(w.Weights); i++ {
		if w.Weights[i] != excluded {
			w.Rows[n], w.Weights[n] = w.Rows[i], w.Weights[i]
			n++
		}
	}
	w.Rows, w.Weights = w.Rows[:n], w.Weights[:n]
}

func (w *Weighed) exclude(unwanted func(row int32) bool) {
	for i, row := range w.Rows {
		if w.Weights[i] != excluded && unwanted(row) {
			w.Weights[i] = excluded
		}
	}
}
