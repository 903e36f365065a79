// Package stackchart lays one thread's stacks out in the order of time, and says where a JVM's start went.
//
// A slice of thread time that is at least a column wide is drawn as it is. Narrower ones
// share a column, which shows a frame only as far down as most of its time agrees.
package stackchart

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	mostColumns = 2048
	mostVoters  = 24 // slices of one column
)

// A slice is what the chart keeps of a slice of thread time.
type slice struct {
	from, to, at        protocol.Nanos
	stack               store.StackID // NoStack if it is idle
	marker              int32         // the symbol that follows its frames, or none
	state               protocol.State
	sampled             bool
	truncated, restored bool
}

type builder struct {
	protocol.StackBars
	rec    *store.Recording
	paths  *profile.Paths
	view   protocol.Range
	column protocol.Nanos // its length
	search string
	found  []bool // by the symbols of paths

	slices  []slice
	frames  rows
	ofFrame map[int32]int32  // symbols, by those of paths
	ofName  map[string]int32 // the others
	voters  []voter
}

// Chart returns the stack chart of one thread.
func Chart(ctx context.Context, open store.Slots, q protocol.StackChart) (protocol.StackBars, error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return protocol.StackBars{}, err
	}
	b := &builder{rec: rec, search: strings.ToLower(strings.TrimSpace(q.Search)), ofFrame: map[int32]int32{}, ofName: map[string]int32{}}
	b.Thread = q.Thread
	if b.Thread == protocol.NoThread {
		b.Thread, err = busiest(ctx, rec, rec.OneJVM(q.Selection))
	}
	if err != nil || b.Thread == protocol.NoThread {
		return protocol.StackBars{}, err
	}
	b.paths, err = profile.PathsOf(ctx, rec, q.MyCode, q.Restore)
	if err != nil {
		return protocol.StackBars{}, err
	}
	b.view = q.Selection.Range.Or(rec.Info.Span())
	b.column = max(b.view.Length()/protocol.Nanos(min(max(q.Columns, 1), mostColumns)), 1)
	b.ThreadName = rec.ThreadNameAt(b.Thread, b.view.From)

	selection, margin := q.Selection, b.view.Length()/4+1
	selection.JVM, selection.Threads, selection.ThreadNames = rec.Threads.At(b.Thread).JVM, []protocol.ThreadID{b.Thread}, nil
	selection.Range = protocol.Range{From: b.view.From - margin, To: b.view.To + margin}
	b.Filtered = query.Applies(rec, selection, threadtime.EventTypes()...)
	for _, step := range []func(context.Context, protocol.Selection) error{b.read, b.layOut, b.addEvents} {
		if err := step(ctx, selection); err != nil {
			return protocol.StackBars{}, err
		}
	}
	return b.StackBars, nil
}

func busiest(ctx context.Context, rec *store.Recording, selection protocol.Selection) (protocol.ThreadID, error) {
	selection.Range = protocol.Range{} // it must not change with every pan
	worked, most := make([]protocol.Nanos, rec.Threads.Len()), protocol.NoThread
	err := query.WalkTime(ctx, rec, selection, func(s *threadtime.Slice) {
		if s.Idle {
			worked[s.Thread]++
		} else {
			worked[s.Thread] += s.Weight
		}
		if worked[s.Thread] > worked[most] {
			most = s.Thread
		}
	})
	return most, err
}

func (b *builder) read(ctx context.Context, selection protocol.Selection) error {
	last := store.NoStack
	err := query.WalkTime(ctx, b.rec, selection, func(s *threadtime.Slice) {
		kept := slice{from: s.From, to: s.To, at: s.At, marker: none, state: timeparts.State(s.Activity)}
		kept.sampled = s.Evidence == threadtime.Sampled && !s.State.IsPause()
		switch {
		case s.Idle:
			kept.marker = b.named("[idle: "+s.State.String()+"]", protocol.Idle)
		case s.State != threadtime.Running:
			kept.marker = b.named(s.State.Marker(), kept.state)
		case s.Stack == store.NoStack:
			kept.marker = b.named("[no stack]", protocol.Unexplained)
		}
		if !s.Idle {
			kept.stack, kept.restored = b.paths.Restore(s.Thread, s.Stack)
		}
		last = max(last, kept.stack)
		b.slices = append(b.slices, kept)
	})
	if err != nil {
		return err
	}
	err = b.paths.Name(ctx, last)
	b.found = b.paths.Matching(b.search)
	return err
}

func (b *builder) layOut(ctx context.Context, _ protocol.Selection) error {
	for rest := b.slices; len(rest) > 0; {
		count := 1
		for count < len(rest) && b.shareColumn(&rest[0], &rest[count]) {
			count++
		}
		b.addColumn(rest[:count])
		rest = rest[count:]
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	b.Frames = b.frames.finish()
	return nil
}

// shareColumn uses columns that are fixed in time, so that a pan does not change the picture.
func (b *builder) shareColumn(first, next *slice) bool {
	return first.to-first.from < b.column && next.to-next.from < b.column && first.from/b.column == next.from/b.column
}

// extend adds a stretch to some that are in order, and joins it to the last unless a gap would show.
func (b *builder) extend(stretches []protocol.Range, from, to protocol.Nanos) []protocol.Range {
	if last := len(stretches) - 1; last >= 0 && from-stretches[last].To < b.column/2 {
		stretches[last].To = to
		return stretches
	}
	return append(stretches, protocol.Range{From: from, To: to})
}

// account notes what must be known of every slice, whether it gets to vote or not.
func (b *builder) account(s *slice, path []int32) {
	inView := b.view.Clip(s.from, s.to)
	b.Covered += inView
	if inView > 0 {
		b.Slices++
	}
	if s.truncated {
		b.Truncated += inView
	}
	if s.restored {
		b.Restored = b.extend(b.Restored, s.from, s.to)
	}
	if b.found == nil {
		return
	}
	if s.marker != none && b.Symbols[s.marker].Matches || slices.ContainsFunc(path, func(symbol int32) bool { return b.found[symbol] }) {
		b.Matched += inView
		b.Matches = b.extend(b.Matches, s.from, s.to)
	}
}

// named returns the symbol of a marker or an event.
func (b *builder) named(name string, state protocol.State) int32 {
	index, known := b.ofName[name]
	if !known {
		index = int32(len(b.Symbols))
		b.ofName[name] = index
		b.Symbols = append(b.Symbols, protocol.ChartSymbol{
			Symbol: protocol.Symbol{Name: name, Class: protocol.Marker}, State: state,
			Matches: b.search != "" && strings.Contains(strings.ToLower(name), b.search),
		})
	}
	return index
}

// frame returns the chart's symbol for one of paths.
func (b *builder) frame(id int32) int32 {
	index, known := b.ofFrame[id]
	if !known {
		index = int32(len(b.Symbols))
		b.ofFrame[id] = index
		b.Symbols = append(b.Symbols, protocol.ChartSymbol{Symbol: b.paths.Symbol(id), State: protocol.Unexplained, Matches: b.found != nil && b.found[id]})
	}
	return index
}
