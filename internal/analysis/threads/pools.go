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
	mostSteps    = 4096
)

// poolTally adds what a pool worked on to what threadtime says of it.
type poolTally struct {
	protocol.PoolUse
	parts timeparts.Tally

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
		chart: timeparts.NewBuckets(r.rec, r.selection.JVM, list.Span, poolBuckets),
	}
	p.addPlatformPools(list.Span)
	r.walk(p.add)
	for _, pool := range p.pools {
		// A lone thread with a number is worth a chart only if it is often busy.
		if pool != nil && pool.Time > 0 && (pool.Threads != 1 || pool.Time >= list.Recorded/10) {
			list.Pools = append(list.Pools, pool.finish(shades, p.chart))
		}
	}
	slices.SortStableFunc(list.Pools, func(a, b protocol.PoolUse) int { return cmp.Compare(b.Time, a.Time) })
	list.More = max(len(list.Pools)-mostPools, 0)
	list.Pools = list.Pools[:len(list.Pools)-list.More]
	return list, r.err
}

type poolReader struct {
	*reader
	index *threadIndex
	pools []*poolTally // by the index's pools; nil for a name that is no pool's
	chart timeparts.Buckets
}

// addPlatformPools asks twice: in the chart's buckets, and in the steps by which findings judge a pool.
func (p *poolReader) addPlatformPools(span protocol.Range) {
	inBuckets := func(count int) (pools []*threadtime.ThreadPool) {
		if p.err == nil {
			pools, p.err = threadtime.Pools(p.ctx, p.rec, p.selection.JVM, span, count)
		}
		return pools
	}
	charted := inBuckets(poolBuckets)
	judged := inBuckets(int(min(max(span.Length()/shortestStep, 1), mostSteps)))
	if p.err != nil {
		return
	}
	for i, pool := range judged {
		place := p.index.poolOf[pool.Threads[0]]
		use := protocol.PoolUse{
			Name: p.index.poolNames[place], Threads: len(pool.Threads), Full: pool.Full,
			Idle: p.chart.Means(charted[i].Idle.Values), Alive: p.chart.Means(charted[i].Alive.Values),
		}
		for step, alive := range pool.Alive.Values {
			stretch := pool.Alive.Stretch(step, step+1)
			if overlap(pool.Full, stretch.From, stretch.To) > 0 {
				use.FullTime, use.FullThreads = use.FullTime+stretch.Length(), max(use.FullThreads, int(alive+0.5))
			} else if pool.Idle.Values[step] >= 0.5 {
				use.SpareTime += stretch.Length()
			}
		}
		p.pools[place] = &poolTally{PoolUse: use}
	}
}

func (p *poolReader) add(s *threadtime.Slice) {
	place := p.index.poolOf[s.Thread]
	if p.pools[place] == nil && p.rec.Threads.IsVirtual(s.Thread) {
		p.pools[place] = &poolTally{PoolUse: protocol.PoolUse{Name: p.index.poolNames[place], Virtual: true}}
	}
	pool := p.pools[place]
	if pool == nil || s.Idle {
		return
	}
	pool.Add(timeparts.Spent(s))
	part := pool.parts.Add(s)
	p.chart.Add(&pool.parts.Parts[part].Threads, s)
	p.chart.Add(&pool.Working, s)
	if inside := overlap(pool.Full, s.From, s.To); inside > 0 {
		pool.addWhileFull(*s, inside)
	}
}

// overlap returns how much of a time lies in some ranges, which are in order.
func overlap(ranges []protocol.Range, from, to protocol.Nanos) (inside protocol.Nanos) {
	first, _ := slices.BinarySearchFunc(ranges, from, func(r protocol.Range, at protocol.Nanos) int { return cmp.Compare(r.To, at) })
	for _, r := range ranges[first:] {
		if r.From >= to {
			break
		}
		inside += r.Clip(from, to)
	}
	return inside
}

func (t *poolTally) addWhileFull(s threadtime.Slice, inside protocol.Nanos) {
	s.Weight = protocol.Nanos(float64(s.Weight) * float64(inside) / float64(s.To-s.From))
	if t.fullSites == nil {
		t.fullSites = map[fullSite]protocol.Nanos{}
	}
	t.fullSites[fullSite{t.fullParts.Add(&s), s.Site}] += s.Weight
}

func (t *poolTally) finish(shades timeparts.Shades, chart timeparts.Buckets) protocol.PoolUse {
	t.Parts = t.parts.Ranked(shades)
	t.Parts = t.Parts[:min(len(t.Parts), mostPoolParts)]
	t.Working = chart.Means(t.Working)
	for i := range t.Parts {
		t.Parts[i].Threads = chart.Means(t.Parts[i].Threads)
	}
	t.fitChart()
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

// fitChart keeps each bucket within the pool's threads: a sample also stands for work in the buckets around it.
func (t *poolTally) fitChart() {
	for bucket, alive := range t.Alive {
		if working := t.Working[bucket]; working > alive {
			t.Working[bucket] = alive
			for _, part := range t.Parts {
				part.Threads[bucket] *= alive / working
			}
		}
		t.Idle[bucket] = min(t.Idle[bucket], alive-t.Working[bucket])
	}
}
