package threads

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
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
	r, l, err := openList(ctx, open, q.List)
	if err != nil {
		return window, err
	}
	first := min(max(q.First, 0), len(l.rows))
	rows := l.rows[first:min(first+max(q.Count, 0), len(l.rows))]
	window = protocol.LaneWindow{First: first, Total: len(l.rows), Threads: l.threads, Largest: l.largest}
	for _, s := range slices.Concat(waits, samplers, spans(r.rec)) {
		if s.state == protocol.Span {
			window.Spans = append(window.Spans, s.name)
		}
		window.Filtered = window.Filtered || r.selection.Where != "" && query.Applies(r.rec, r.selection, s.name)
	}
	if q.Buckets > 0 {
		rows = rows[:min(len(rows), maxLanes)]
		r.selection.Range = q.Range.Or(r.rec.Info.Span())
		r.selection.Range.To = max(r.selection.Range.To, r.selection.Range.From+1)
		newPainter(r, &window, min(q.Buckets, maxBuckets)).paint(rows)
	}
	for _, row := range rows {
		window.Rows = append(window.Rows, row.describe())
	}
	window.Notes = r.notes()
	return window, r.err
}

// A laneBuilder gathers the picture of one row.
type laneBuilder struct {
	protocol.Lane
	poolSize int
	covers   [protocol.Span + 1]coverage
	barred   coverage // by the bars of states
	sampled  []bool   // by bucket: it has its entry in Samples
}

// owners are the builders of a thread and of its pool, as far as they are in the window.
type owners struct {
	own, pool *laneBuilder
	hasIO     bool
}

type painter struct {
	*reader
	grid
	window   *protocol.LaneWindow
	monitors *monitors
	owners   []owners // by ThreadID
	labels   map[string]int32
}

func newPainter(r *reader, window *protocol.LaneWindow, buckets int) *painter {
	window.Range, window.Buckets, window.Labels = r.selection.Range, buckets, []string{""}
	return &painter{
		reader: r, grid: newGrid(window.Range, buckets), window: window, monitors: r.monitors(),
		owners: make([]owners, r.rec.Threads.Len()), labels: map[string]int32{"": 0},
	}
}

func (p *painter) paint(rows []*row) {
	builders := make([]laneBuilder, len(rows))
	for i, row := range rows {
		builders[i].poolSize = len(row.poolThreads)
		if row.poolThreads == nil {
			p.owners[row.thread].own = &builders[i]
		}
		for _, thread := range row.poolThreads {
			p.owners[thread.thread].pool = &builders[i]
			p.owners[thread.thread].hasIO = thread.time[protocol.FileIO]+thread.time[protocol.SocketIO] > 0
		}
	}
	p.all(p.add)
	for _, i := range p.monitors.around(p.Range) {
		p.addHold(&p.monitors.entries[i])
	}
	for i := 0; i < len(builders) && p.err == nil; i++ {
		p.window.Lanes = append(p.window.Lanes, p.finish(&builders[i]))
		p.err = pace.Step(p.ctx)
	}
	p.paintPauses()
}

func (p *painter) add(b *store.Batch, intervals []interval) error {
	for i := range intervals {
		interval := &intervals[i]
		if int(interval.thread) >= len(p.owners) {
			continue
		}
		// Samples in native code mostly repeat a thread's I/O events, and a pool would count it twice.
		of := &p.owners[interval.thread]
		if of.pool != nil && (interval.state != protocol.InNative || !of.hasIO) {
			of.pool.covers[interval.state].add(&p.grid, interval.from, interval.to)
		}
		own := of.own
		if own == nil {
			continue
		}
		switch wide := interval.to-interval.from >= p.wideFrom; {
		case wide && interval.state.IsSampled():
			own.covers[interval.state].add(&p.grid, interval.from, interval.to)
			p.addSample(own, b.Start[interval.row], interval.state)
		case wide && len(own.Bars) < 2*p.buckets:
			p.addBar(own, b, interval)
		default:
			own.covers[interval.state].add(&p.grid, interval.from, interval.to)
		}
	}
	return nil
}

// addSample leaves out time off the CPU, where one event can be a long run of samples.
func (p *painter) addSample(s *laneBuilder, at protocol.Nanos, state protocol.State) {
	if s.sampled == nil {
		s.sampled = make([]bool, p.buckets+1)
	}
	if bucket := p.position(at) / whole; state != protocol.OffCPU && at >= p.From && at < p.To && !s.sampled[bucket] {
		s.sampled[bucket], s.Samples = true, append(s.Samples, protocol.Bar{From: at, To: at, State: state})
	}
}

func (p *painter) addBar(s *laneBuilder, b *store.Batch, interval *interval) {
	label := ""
	if interval.state == protocol.Span {
		label = b.Type.ModernName
	} else {
		s.barred.add(&p.grid, interval.from, interval.to)
	}
	if e := p.monitors.at(b.Ref(interval.row)); e != nil {
		label = p.monitors.shortClass(e.class)
		if holder := p.monitors.holder(p.rec, e); holder.Name != "" {
			label += ", held by " + holder.Name
		}
	}
	s.Bars = append(s.Bars, protocol.Bar{From: interval.from, To: interval.to, State: interval.state, Label: p.label(label)})
}

func (p *painter) label(text string) int32 {
	index, known := p.labels[text]
	if !known {
		index = int32(len(p.window.Labels))
		p.labels[text], p.window.Labels = index, append(p.window.Labels, text)
	}
	return index
}

// addHold leaves the monitor's class in the place of the label, for finish to replace.
func (p *painter) addHold(e *entry) {
	if int(e.previous) >= len(p.owners) || p.owners[e.previous] == (owners{}) || p.Clip(e.heldFrom, e.to) == 0 {
		return
	}
	s := cmp.Or(p.owners[e.previous].own, p.owners[e.previous].pool)
	// Holds are joined only across gaps that are small on the screen and beside the
	// holds: a thread that often holds a monitor briefly must not seem to hog it.
	if last := len(s.Holds) - 1; last >= 0 {
		before := &s.Holds[last]
		if gap := e.heldFrom - before.To; gap < min(p.wideFrom, (e.to-e.heldFrom)/4) && before.Label == e.class {
			before.From, before.To = min(before.From, e.heldFrom), e.to
			return
		}
		if before.To-before.From < p.wideFrom/8 || last > 2*p.buckets {
			s.Holds = s.Holds[:last] // too thin to draw
		}
	}
	s.Holds = append(s.Holds, protocol.Bar{From: e.heldFrom, To: e.to, State: protocol.Blocked, Label: e.class})
}

func (p *painter) finish(s *laneBuilder) protocol.Lane {
	// What counts where states overlap is drawn last, and so is the inner of two spans.
	sort.Slice(s.Bars, func(i, j int) bool {
		a, b := &s.Bars[i], &s.Bars[j]
		return a.State > b.State || a.State == b.State && (a.From < b.From || a.From == b.From && a.To > b.To)
	})
	for i := range s.Holds {
		s.Holds[i].Label = p.label(p.monitors.shortClass(s.Holds[i].Label))
	}
	var present []protocol.State
	for state := range s.covers {
		s.covers[state].sum()
		if s.covers[state] != nil && protocol.State(state) != protocol.Span {
			present = append(present, protocol.State(state))
		}
	}
	s.barred.sum()
	full, step := int64(whole), 2
	if s.poolSize > 0 {
		s.Peak, step = p.peak(s, present), 1
		full *= int64(s.Peak)
	}
	// A restless lane gets wider columns, which bounds the time to draw it.
	for width := 1; ; width *= 2 {
		if t := p.trace(s, present, width, full, step); t.count <= max(p.buckets*3/4, leastMarks) {
			s.Marks = t.all()
			return s.Lane
		}
	}
}

func (p *painter) trace(s *laneBuilder, present []protocol.State, width int, full int64, step int) *markList {
	t, shares := &markList{}, make([]int64, len(present))
	for first := 0; first < p.buckets; first += width {
		count := min(width, p.buckets-first)
		if s.covers[protocol.Span].mean(first, count) > 0 {
			t.add(first, first+count, protocol.Span, protocol.LaneLevels)
		}
		left := full - s.barred.mean(first, count)
		for i, state := range present {
			shares[i] = s.covers[state].mean(first, count)
			if state.IsSampled() {
				shares[i] = max(min(shares[i], left), 0) // an estimate gets only what is not accounted for
			}
			left -= shares[i]
		}
		t.stack(first, first+count, present, shares, full, step)
	}
	return t
}

// peak returns the most threads of a pool that were in a known state at once.
func (p *painter) peak(s *laneBuilder, present []protocol.State) int {
	most := int64(1)
	for bucket := range p.buckets {
		sum := int64(0)
		for _, state := range present {
			sum += s.covers[state][bucket]
		}
		most = max(most, sum)
	}
	return min(int((most+whole-1)/whole), s.poolSize)
}

// paintPauses gives each mark the height of its share of the bucket.
func (p *painter) paintPauses() {
	var covers [protocol.Safepoint + 1]coverage
	p.pauses(func(_ *store.Batch, intervals []interval) error {
		for _, interval := range intervals {
			covers[interval.state].add(&p.grid, interval.from, interval.to)
		}
		return nil
	})
	covers[protocol.GCPause].sum()
	covers[protocol.Safepoint].sum()
	var t markList
	for bucket := range p.buckets {
		for state := range covers {
			if share := min(covers[state].mean(bucket, 1), whole); share > 0 {
				t.add(bucket, bucket+1, protocol.State(state), int((share*protocol.LaneLevels+whole-1)/whole))
				break
			}
		}
	}
	p.window.Pauses = t.all()
}
