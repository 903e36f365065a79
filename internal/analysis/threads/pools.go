package threads

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	poolBuckets   = 150
	mostPools     = 24
	mostPoolParts = 5

	// A pool is judged in steps of at least this length, as samples leave holes in shorter ones.
	shortestStep = protocol.Nanos(250e6)
	mostSteps    = 4000
	// All threads were busy in a step if, on average, under this many were idle and
	// this share is known to have worked. Idle waits under the threshold leave no trace.
	mostIdle     = 0.25
	leastWorking = 0.8
)

// poolTally adds up the slices of one pool.
type poolTally struct {
	protocol.PoolUse
	parts                timeparts.Tally
	working, idle, alive []float64 // by step
	full                 []bool

	// while all were busy
	fullParts timeparts.Tally
	fullSites map[fullSite]protocol.Nanos
}

type fullSite struct {
	part int
	site origin.Place
}

// Pools returns the working and idle threads of each pool that did any work, and when all of them were busy.
func Pools(ctx context.Context, open store.Slots, q protocol.Pools) (list protocol.PoolList, err error) {
	r, err := newReader(ctx, open, protocol.Selection{Slot: q.Selection.Slot, JVM: q.Selection.JVM, Range: q.Selection.Range})
	if err != nil {
		return list, err
	}
	r.narrow(protocol.NoThread)
	index, err := r.threadIndex()
	if err != nil {
		return list, err
	}
	shades, err := timeparts.ShadesOf(ctx, r.rec)
	if err != nil {
		return list, err
	}
	list.Span = r.selection.Range.Or(r.rec.Info.SpanOf(r.selection.JVM))
	list.Recorded = r.rec.Recorded(r.selection.JVM, list.Span)
	p := poolReader{
		reader: r, index: index, pools: make([]*poolTally, len(index.poolNames)),
		chart: timeparts.Buckets{Span: list.Span, Count: poolBuckets},
		steps: timeparts.Buckets{Span: list.Span, Count: int(min(max(list.Span.Length()/shortestStep, 1), mostSteps))},
	}
	p.addThreads()
	r.walk(p.add)
	if p.findFull() {
		r.walk(p.addIfFull)
	}
	for _, pool := range p.pools {
		// A lone thread with a number is worth a chart only if it is often busy.
		if pool != nil && pool.Time > 0 && (pool.Threads > 1 || pool.Time >= list.Recorded/10) {
			list.Pools = append(list.Pools, pool.finish(shades))
		}
	}
	slices.SortStableFunc(list.Pools, func(a, b protocol.PoolUse) int { return cmp.Compare(b.Time, a.Time) })
	list.More = max(len(list.Pools)-mostPools, 0)
	list.Pools = list.Pools[:len(list.Pools)-list.More]
	return list, r.err
}

type poolReader struct {
	*reader
	index        *threadIndex
	pools        []*poolTally // nil for a name that is no pool's
	chart, steps timeparts.Buckets
}

func (p *poolReader) addThreads() {
	jvm := p.rec.Info.SpanOf(p.selection.JVM)
	for id := protocol.ThreadID(1); int(id) < p.rec.Threads.Len(); id++ {
		place := p.index.poolOf[id]
		if pool := p.pools[place]; pool != nil && pool.Virtual { // they are made as needed, so there is no size to reach
			pool.Threads++
			continue
		}
		thread, life := p.rec.Threads.At(id), p.index.lives[id].within(jvm)
		lived := p.chart.Span.Clip(life.From, life.To)
		if thread.JVM != p.selection.JVM || thread.JavaID == 0 || lived == 0 || threadtime.PoolName(thread) == "" {
			continue
		}
		if p.pools[place] == nil {
			p.pools[place] = &poolTally{PoolUse: protocol.PoolUse{Name: p.index.poolNames[place], Virtual: thread.Virtual}}
		}
		pool := p.pools[place]
		pool.Threads++
		if !pool.Virtual {
			p.chart.Add(&pool.Alive, life.From, life.To, lived)
			p.steps.Add(&pool.alive, life.From, life.To, lived)
		}
	}
}

func (p *poolReader) add(s *threadtime.Slice) {
	pool := p.pools[p.index.poolOf[s.Thread]]
	switch {
	case pool == nil:
	case s.Idle:
		p.chart.Add(&pool.Idle, s.From, s.To, s.Weight)
		p.steps.Add(&pool.idle, s.From, s.To, s.Weight)
	default:
		pool.Add(timeparts.Spent(s))
		part := pool.parts.Add(s)
		p.chart.Add(&pool.parts.Parts[part].Threads, s.From, s.To, s.Weight)
		p.chart.Add(&pool.Working, s.From, s.To, s.Weight)
		p.steps.Add(&pool.working, s.From, s.To, s.Weight)
	}
}

// findFull marks the steps in which a pool had no thread to spare, and reports whether there are any.
func (p *poolReader) findFull() (found bool) {
	for _, pool := range p.pools {
		if pool == nil || pool.Virtual || pool.working == nil {
			continue
		}
		pool.full = make([]bool, p.steps.Count)
		for step, alive := range pool.alive {
			pool.full[step] = alive > 1.5 && pool.working[step] >= leastWorking*alive && (pool.idle == nil || pool.idle[step] < mostIdle)
			if pool.full[step] {
				pool.addFull(protocol.Range{From: p.steps.Start(step), To: p.steps.Start(step + 1)}, int(alive+0.5))
				found = true
			}
		}
	}
	return found
}

func (t *poolTally) addFull(step protocol.Range, threads int) {
	t.FullThreads = max(t.FullThreads, threads)
	t.FullTime += step.Length()
	if last := len(t.Full) - 1; last >= 0 && t.Full[last].To == step.From {
		t.Full[last].To = step.To
	} else {
		t.Full = append(t.Full, step)
	}
}

func (p *poolReader) addIfFull(s *threadtime.Slice) {
	pool := p.pools[p.index.poolOf[s.Thread]]
	if pool == nil || pool.Full == nil || s.Idle {
		return
	}
	first, _ := slices.BinarySearchFunc(pool.Full, s.From, func(r protocol.Range, at protocol.Nanos) int { return cmp.Compare(r.To, at) })
	var inside protocol.Nanos
	for _, full := range pool.Full[first:] {
		if full.From >= s.To {
			break
		}
		inside += full.Clip(s.From, s.To)
	}
	if inside == 0 {
		return
	}
	part := *s
	part.Weight = protocol.Nanos(float64(s.Weight) * float64(inside) / float64(s.To-s.From))
	key := fullSite{pool.fullParts.Add(&part), s.Site}
	if pool.fullSites == nil {
		pool.fullSites = map[fullSite]protocol.Nanos{}
	}
	pool.fullSites[key] += part.Weight
}

func (t *poolTally) finish(shades timeparts.Shades) protocol.PoolUse {
	t.Parts = t.parts.Ranked(shades)
	t.Parts = t.Parts[:min(len(t.Parts), mostPoolParts)]
	if len(t.fullParts.Parts) == 0 {
		return t.PoolUse
	}
	for _, part := range t.fullParts.Parts {
		t.FullWork += part.Time
	}
	t.FullPart = t.fullParts.Ranked(shades)[0]
	for key, time := range t.fullSites {
		if t.fullParts.Parts[key.part].Name == t.FullPart.Name && time > t.FullPart.Time/2 { // at most one can
			t.FullSite = key.site.String()
		}
	}
	return t.PoolUse
}
