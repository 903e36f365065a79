package waiting

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	chartBuckets = 120
	// A call that takes this long is slow, whatever it is for.
	slowCall = 100 * rule.Millisecond
)

// A ranking adds up time by key. Of equals, the key that came first leads.
type ranking[K comparable] struct {
	times map[K]*protocol.Nanos
	keys  []K
}

func (r *ranking[K]) add(key K, time protocol.Nanos) { *r.sumOf(key) += time }

// sumOf returns where the time of a key is added up.
func (r *ranking[K]) sumOf(key K) *protocol.Nanos {
	sum := r.times[key]
	if sum == nil {
		if r.times == nil {
			r.times = map[K]*protocol.Nanos{}
		}
		sum = new(protocol.Nanos)
		r.times[key], r.keys = sum, append(r.keys, key)
	}
	return sum
}

func (r *ranking[K]) of(key K) protocol.Nanos {
	if r.times[key] == nil {
		return 0
	}
	return *r.times[key]
}

func (r *ranking[K]) top() (key K, time protocol.Nanos) {
	for _, k := range r.keys {
		if r.of(k) > time {
			key, time = k, r.of(k)
		}
	}
	return key, time
}

// A spot is a line of code, and the entry point that led there.
type spot struct {
	site, call, caller origin.Place
	entry              origin.Entry
	own                bool
}

// A usage adds up some slices. It leaves out the time in which the whole JVM was paused, which has another cause.
type usage struct {
	time     protocol.Nanos
	paused   protocol.Nanos // what is left out
	recorded protocol.Nanos // in events, of which there are calls
	slow     protocol.Nanos // in waits of slowCall or more
	calls    int64
	samples  int64
	longest  protocol.Nanos
	series   threadtime.Series

	threads  ranking[protocol.ThreadID]
	states   ranking[threadtime.State]
	kinds    ranking[origin.EntryKind]
	parts    ranking[threadtime.Dependency]
	spots    ranking[spot]
	methods  ranking[origin.Place]
	examples map[spot]store.StackID
	// sums has the places in the rankings that an activity adds to. Their keys are slow to look up for each slice.
	sums map[*threadtime.Activity][5]*protocol.Nanos
}

func newUsage(p *rule.Probe) *usage {
	return &usage{series: threadtime.NewSeries(p.Span, chartBuckets), examples: map[spot]store.StackID{}, sums: map[*threadtime.Activity][5]*protocol.Nanos{}}
}

func (u *usage) add(s *threadtime.Slice) {
	u.paused += s.Paused
	u.addPart(s, s.Weight-s.Paused)
}

// asShown puts the pauses back into a share. The rules judge without them, but the views beside a card count a wait whole.
func (u *usage) asShown(share float64) float64 {
	return min(share*rule.Ratio(u.time+u.paused, u.time), 1)
}

func (u *usage) addPart(s *threadtime.Slice, time protocol.Nanos) {
	if time <= 0 {
		return
	}
	u.time += time
	switch s.Evidence {
	case threadtime.Measured:
		u.recorded, u.calls, u.longest = u.recorded+time, u.calls+1, max(u.longest, s.Length-s.Paused)
	case threadtime.Sampled:
		u.samples++
	}
	if s.Evidence != threadtime.Sampled && s.Length-s.Paused >= slowCall {
		u.slow += time
	}
	u.series.Add(s.From, s.To, time)
	u.threads.add(s.Thread, time)
	for _, sum := range u.sumsOf(s.Activity, s.Stack) {
		*sum += time
	}
}

func (u *usage) sumsOf(a *threadtime.Activity, stack store.StackID) [5]*protocol.Nanos {
	sums, known := u.sums[a]
	if known {
		return sums
	}
	where := spot{a.Site, a.Call, a.Caller, a.Entry, a.Own}
	if u.examples[where] == store.NoStack {
		u.examples[where] = stack
	}
	u.sums[a] = [...]*protocol.Nanos{
		u.states.sumOf(a.State), u.kinds.sumOf(a.Entry.Kind), u.parts.sumOf(a.Dependency), u.methods.sumOf(a.Site.AnyLine()), u.spots.sumOf(where),
	}
	return u.sums[a]
}

// spot returns the costliest line of the method in which most of the time went.
func (u *usage) spot() (best spot) {
	method, _ := u.methods.top()
	for _, s := range u.spots.keys {
		if s.site.AnyLine() == method && u.spots.of(s) > u.spots.of(best) {
			best = s
		}
	}
	return best
}

func (u *usage) state() threadtime.State {
	state, _ := u.states.top()
	return state
}

func (u *usage) kind() origin.EntryKind {
	kind, _ := u.kinds.top()
	return kind
}

func (u *usage) dependency() threadtime.Dependency {
	dependency, _ := u.parts.top()
	return dependency
}

func (u *usage) threadCount() int64 { return int64(len(u.threads.keys)) }

// meanCall is the mean of the recorded calls.
func (u *usage) meanCall() protocol.Nanos { return u.recorded / max(u.calls, 1) }

// isSlow reports whether most of the time went to slow calls.
func (u *usage) isSlow() bool { return 2*u.slow >= u.time }

// A grouping keeps a usage for each key.
type grouping[K comparable] struct {
	byKey map[K]*usage
	keys  []K
}

func (g *grouping[K]) at(p *rule.Probe, key K) *usage {
	if g.byKey == nil {
		g.byKey = map[K]*usage{}
	}
	if g.byKey[key] == nil {
		g.byKey[key], g.keys = newUsage(p), append(g.keys, key)
	}
	return g.byKey[key]
}

// largestFirst returns the keys by their time.
func (g *grouping[K]) largestFirst() []K {
	keys := slices.Clone(g.keys)
	slices.SortStableFunc(keys, func(a, b K) int { return cmp.Compare(g.byKey[b].time, g.byKey[a].time) })
	return keys
}
