package profile

import (
	"context"
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const slicesPerBatch = 4 << 10

// eachSlice visits the selected slices of thread time as if they were events.
func (w *weigher) eachSlice(ctx context.Context, visit func(*Weighed)) (err error) {
	selections := w.selections()
	w.during, err = query.FindSpans(ctx, w.rec, w.spec.Selection, w.spec.Outside)
	batch := Weighed{Batch: &store.Batch{}}
	for i := 0; i < len(selections) && err == nil; i++ {
		err = query.WalkTime(ctx, w.rec, selections[i], func(s *threadtime.Slice) {
			w.account(s)
			if s.Weight > 0 && (!s.Idle || w.spec.Idle) {
				batch.addSlice(s)
			}
			if len(batch.Rows) == slicesPerBatch {
				batch.flush(visit)
			}
		})
	}
	if err == nil && len(batch.Rows) > 0 {
		batch.flush(visit)
	}
	return err
}

// selections returns the spec's selection, or else the time before and after its range.
func (w *weigher) selections() []protocol.Selection {
	selection := w.spec.Selection
	if !w.spec.Outside {
		return []protocol.Selection{selection}
	}
	if selection.Range.IsAll() {
		return nil
	}
	const far = math.MaxInt64 / 4
	earlier, later := selection, selection
	earlier.Range, later.Range = protocol.Range{From: -far, To: selection.Range.From}, protocol.Range{From: selection.Range.To, To: far}
	return []protocol.Selection{earlier, later}
}

func (w *Weighed) addSlice(s *threadtime.Slice) {
	w.Rows, w.Weights, w.slices = append(w.Rows, int32(len(w.Rows))), append(w.Weights, s.Weight), append(w.slices, *s)
	w.Start, w.Duration = append(w.Start, s.From), append(w.Duration, s.To-s.From)
	w.Thread, w.Stack, w.spreads = append(w.Thread, s.Thread), append(w.Stack, s.Stack), w.Duration
}

func (w *Weighed) flush(visit func(*Weighed)) {
	visit(w)
	w.Rows, w.Weights, w.slices = w.Rows[:0], w.Weights[:0], w.slices[:0]
	w.Start, w.Duration, w.Thread, w.Stack = w.Start[:0], w.Duration[:0], w.Thread[:0], w.Stack[:0]
}

func (w *weigher) account(s *threadtime.Slice) {
	t := &w.time
	if s.Idle {
		t.Idle += s.Weight
	}
	switch {
	case s.Idle && !w.spec.Idle:
	case s.Evidence == threadtime.Measured:
		t.Measured += s.Weight
	default:
		t.Estimated += s.Weight
	}
	t.LowerBound = t.LowerBound || !s.Idle && w.rec.Threads.At(s.Thread).Virtual
}

// timeBasis completes what eachSlice has counted.
func (w *weigher) timeBasis(ctx context.Context, filtered bool) (*protocol.TimeBasis, error) {
	basis := w.time
	if filtered || w.spec.Selection.During.IsSet() {
		basis.Unknown = -1
		return &basis, nil
	}
	for _, selection := range w.selections() {
		summary, err := threadtime.Summarise(ctx, w.rec, selection)
		if err != nil {
			return nil, err
		}
		basis.Unknown += summary.Unknown
	}
	return &basis, nil
}

// stateOf returns the leaf that says what a thread was doing.
func (g *gathered) stateOf(a *threadtime.Activity) symbolID {
	key := stateKey{state: a.State, idle: a.Idle}
	if g.spec.Leaf {
		key.target = a.Dependency.Target
	}
	if key == g.lastState && g.lastStateSymbol != allSymbol {
		return g.lastStateSymbol
	}
	symbol, known := g.byState[key]
	if !known {
		symbol = g.table.add(key.symbol(timeparts.State(a)))
		g.byState[key] = symbol
	}
	g.lastState, g.lastStateSymbol = key, symbol
	return symbol
}

// A stateKey is all that the leaf of an activity depends on.
type stateKey struct {
	state  threadtime.State
	idle   bool
	target string
}

func (k stateKey) symbol(shown protocol.State) protocol.Symbol {
	name := k.state.String()
	if k.idle {
		name = "idle: " + name
	}
	if k.target != "" {
		name += ": " + k.target
	}
	name = "[" + name + "]"
	return protocol.Symbol{Key: "state " + name, Name: name, Class: protocol.StateLeaf, State: shown}
}
