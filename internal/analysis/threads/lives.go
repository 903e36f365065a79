package threads

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A threadIndex knows every thread of a recording, by ThreadID.
type threadIndex struct {
	lives []life
	pools []string
}

// A life can have several starts and ends: HotSpot stops and restarts its compiler threads.
type life struct{ firstStart, lastStart, firstEnd, lastEnd protocol.Nanos }

// within returns the part of a JVM's time from the thread's first start to its last end.
func (l life) within(jvm protocol.Range) protocol.Range {
	if l.firstStart < l.firstEnd {
		jvm.From = l.firstStart
	}
	if l.lastEnd > l.lastStart {
		jvm.To = l.lastEnd
	}
	return jvm
}

var lifeTypes = []string{"jdk.ThreadStart", "jdk.ThreadEnd", "jdk.VirtualThreadStart", "jdk.VirtualThreadEnd"}

// threadIndex includes threads that left no event, as a deadlocked one does.
func (r *reader) threadIndex() *threadIndex {
	type key struct{}
	type memo struct {
		threadIndex
		done map[protocol.EventRef]bool
		read bool
	}
	c := store.Memo(r.rec, key{}, func() *memo { return &memo{done: map[protocol.EventRef]bool{}} })
	if !c.read {
		r.decodeOnce(c.done, lifeTypes, func(b *store.Batch, events store.Events) { c.addLives(r.rec, b, events) })
		c.read = r.err == nil
	}
	c.grow(r.rec)
	return &c.threadIndex
}

func (c *threadIndex) grow(rec *store.Recording) {
	for id := len(c.lives); id < rec.Threads.Len(); id++ {
		c.lives = append(c.lives, life{math.MaxInt64, math.MinInt64, math.MaxInt64, math.MinInt64})
		c.pools = append(c.pools, javaname.Pool(rec.Threads.At(protocol.ThreadID(id)).Name))
	}
}

func (c *threadIndex) addLives(rec *store.Recording, b *store.Batch, events store.Events) {
	subject, ends := events.Type.Field("thread"), slices.Index(lifeTypes, b.Type.ModernName)%2 == 1
	for row := range events.Len() {
		thread := b.ThreadAt(int32(row))
		if subject != nil {
			thread = events.ThreadOf(events.At(row).Value().Get(subject))
		}
		c.grow(rec)
		if l, at := &c.lives[thread], b.Start[row]; ends {
			l.firstEnd, l.lastEnd = min(l.firstEnd, at), max(l.lastEnd, at)
		} else {
			l.firstStart, l.lastStart = min(l.firstStart, at), max(l.lastStart, at)
		}
	}
}

// totals are the figures of a thread in a range.
type totals struct {
	time           [protocol.Running]protocol.Nanos
	samples, spans int64
	held           protocol.Nanos
	active         bool
}

func (t *totals) add(other *totals) {
	for state, time := range other.time {
		t.time[state] += time
	}
	t.samples, t.spans, t.held, t.active = t.samples+other.samples, t.spans+other.spans, t.held+other.held, t.active || other.active
}

// totals returns the figures of all threads, by ThreadID. It remembers the latest.
func (r *reader) totals() []totals {
	type key struct{}
	type memo struct {
		selection string
		all       []totals
	}
	latest, selection := store.Memo(r.rec, key{}, func() *memo { return &memo{} }), string(protocol.Marshal(r.selection))
	if latest.selection == selection {
		return latest.all
	}
	var all []totals
	grow := func() { all = append(all, make([]totals, r.rec.Threads.Len()-len(all))...) }
	from, to := r.selection.Range.Bounds()
	r.all(func(b *store.Batch, intervals []interval) error {
		grow()
		for i := range intervals {
			p := &intervals[i]
			t := &all[p.thread]
			t.active = true
			switch {
			case p.state < protocol.Running:
				t.time[p.state] += min(p.to, to) - max(p.from, from)
			case p.state == protocol.Span:
				t.spans++
			case p.state == protocol.Running && b.Start[p.row] >= from && b.Start[p.row] < to:
				t.samples++
			}
		}
		return nil
	})
	m := r.monitors()
	grow()
	for _, i := range m.around(r.selection.Range) {
		e := &m.entries[i]
		if held := r.selection.Range.Clip(e.heldFrom, e.to); held > 0 {
			all[e.previous].held += held
			all[e.previous].active = true
		}
	}
	if r.err == nil {
		*latest = memo{selection, all}
	}
	return all
}
