package threads

import (
	"cmp"
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	maxBuckets = 4096
	maxLanes   = 256
	leastMarks = 64 // that a lane may have, however few its buckets
)

// Lanes returns a window of a list of threads, with a picture of each row.
func Lanes(ctx context.Context, open store.Slots, q protocol.Lanes) (window protocol.LaneWindow, err error) {
	l, err := openList(ctx, open, q.List)
	if err != nil {
		return window, err
	}
	first := min(max(q.First, 0), len(l.rows))
	rows := l.rows[first:min(first+max(q.Count, 0), len(l.rows))]
	window = protocol.LaneWindow{First: first, Total: len(l.rows), Threads: l.threads, Largest: l.largest}
	types, own := SpanTypes(l.rec)
	window.Filtered = query.Applies(l.rec, l.selection, append(threadtime.EventTypes(), types...)...)
	window.Spans = types
	if !own && l.totals.spans != nil {
		window.Spans = append(window.Spans, "Entry point")
	}
	if q.Buckets > 0 {
		rows = rows[:min(len(rows), maxLanes)]
		l.selection.Range = q.Range.Or(l.rec.Info.Span())
		l.selection.Range.To = max(l.selection.Range.To, l.selection.Range.From+1)
		newPainter(l.reader, &window, min(q.Buckets, maxBuckets)).paint(rows, l.pools, l.lifetimeOf(rows))
	}
	for _, row := range rows {
		window.Rows = append(window.Rows, l.describeRow(row))
	}
	window.Notes = l.notes()
	return window, l.err
}

// lifetimeOf returns the part of the range in which any of some rows lived. For neighbours
// among a million short threads, that leaves one chunk to read and not all.
func (l *lister) lifetimeOf(rows []row) protocol.Range {
	all := l.selection.Range
	lived := protocol.Range{From: all.To, To: all.From}
	for i := 0; i < len(rows) && lived != all; i++ {
		life := l.lifeOf(rows[i])
		lived = protocol.Range{From: max(min(lived.From, life.From), all.From), To: min(max(lived.To, life.To+1), all.To)}
	}
	return lived
}

// A laneBuilder gathers the picture of one row.
type laneBuilder struct {
	protocol.Lane
	poolSize int
	covers   [protocol.Span + 1]coverage
}

// owners are the lanes of a thread and of its pool, as far as they are in the window. Each is one more than an index.
type owners struct{ own, pool uint16 }

type painter struct {
	*reader
	grid
	window   *protocol.LaneWindow
	holders  *holders
	builders []laneBuilder // the first is unused
	owners   []owners      // by ThreadID
	labels   map[string]int32
}

func newPainter(r *reader, window *protocol.LaneWindow, buckets int) *painter {
	window.Range, window.Buckets, window.Labels = r.selection.Range, buckets, []string{""}
	return &painter{
		reader: r, grid: newGrid(window.Range, buckets), window: window, holders: r.holders(),
		owners: make([]owners, r.rec.Threads.Len()), labels: map[string]int32{"": 0},
	}
}

func (p *painter) paint(rows []row, pools []pool, lived protocol.Range) {
	p.builders = make([]laneBuilder, len(rows)+1)
	for i, row := range rows {
		lane := uint16(i + 1)
		if row.thread != protocol.NoThread {
			p.owners[row.thread].own = lane
			continue
		}
		p.builders[lane].poolSize = len(pools[row.pool].threads)
		for _, thread := range pools[row.pool].threads {
			p.owners[thread].pool = lane
		}
	}
	p.walk(p.addSlice)
	if lived.Length() > 0 {
		p.selection.Range = lived
		p.spans(p.addSpan)
		p.selection.Range = p.Range
	}
	p.holds(p.addHold)
	for i := 1; i < len(p.builders) && p.err == nil; i++ {
		p.window.Lanes = append(p.window.Lanes, p.finish(&p.builders[i]))
		p.err = pace.Step(p.ctx)
	}
	p.paintPauses()
}

// add covers a stretch in a thread's lanes. If that is wide enough for a bar of its own, it returns the lane to put that in.
func (p *painter) add(thread protocol.ThreadID, state protocol.State, from, to protocol.Nanos) *laneBuilder {
	of := p.owners[thread]
	if of.pool != 0 {
		p.builders[of.pool].covers[state].add(&p.grid, from, to)
	}
	if of.own == 0 {
		return nil
	}
	own := &p.builders[of.own]
	if to-from >= p.wideFrom && len(own.Bars) < 2*p.buckets {
		return own
	}
	own.covers[state].add(&p.grid, from, to)
	return nil
}

func (p *painter) addSlice(s *threadtime.Slice) {
	state := timeparts.State(s.Activity)
	lane := p.add(s.Thread, state, s.From, s.To)
	if lane == nil {
		return
	}
	bar := protocol.Bar{From: s.From, To: s.To, State: state, Basis: basisOf(s)}
	if !s.Idle && s.State.IsWait() {
		label := s.Part()
		if holder := p.holders.of(s); holder.Name != "" {
			label += ", held by " + holder.Name
		}
		bar.Label = p.label(label)
	}
	lane.Bars = append(lane.Bars, bar)
	if bar.Basis == protocol.FromSample && !s.Idle && s.At >= s.From && s.At <= s.To {
		lane.Samples = append(lane.Samples, protocol.Bar{From: s.At, To: s.At, State: state})
	}
}

func basisOf(s *threadtime.Slice) protocol.Basis {
	switch {
	case s.Evidence == threadtime.Unfinished:
		return protocol.Unfinished
	case s.Evidence == threadtime.Inferred:
		return protocol.Inferred
	case s.Evidence == threadtime.Sampled && !s.State.IsPause():
		return protocol.FromSample
	default:
		return protocol.FromEvent
	}
}

func (p *painter) addSpan(s *span) {
	if lane := p.add(s.thread, protocol.Span, s.from, s.to); lane != nil {
		lane.Bars = append(lane.Bars, protocol.Bar{From: s.from, To: s.to, State: protocol.Span, Label: p.label(s.label()), Basis: s.basis()})
	}
}

func (p *painter) label(text string) int32 {
	index, known := p.labels[text]
	if !known {
		index = int32(len(p.window.Labels))
		p.labels[text], p.window.Labels = index, append(p.window.Labels, text)
	}
	return index
}

func (p *painter) addHold(h hold) {
	lane := cmp.Or(p.owners[h.thread].own, p.owners[h.thread].pool)
	if lane == 0 {
		return
	}
	s, label := &p.builders[lane], p.label(h.class)
	// Holds are joined only across gaps that are small on the screen and beside the
	// holds: a thread that often holds a monitor briefly must not seem to hog it.
	if last := len(s.Holds) - 1; last >= 0 {
		before := &s.Holds[last]
		if gap := h.from - before.To; gap < min(p.wideFrom, (h.to-h.from)/4) && before.Label == label {
			before.From, before.To = min(before.From, h.from), h.to
			return
		}
		if before.To-before.From < p.wideFrom/8 || last > 2*p.buckets {
			s.Holds = s.Holds[:last] // too thin to draw
		}
	}
	s.Holds = append(s.Holds, protocol.Bar{From: h.from, To: h.to, State: protocol.Blocked, Label: label})
}
