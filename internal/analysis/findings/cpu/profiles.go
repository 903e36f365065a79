package cpu

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	profiles "github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/numbering"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A profile is the weight of each distinct stack, in the order in which a scan met them.
type profile struct {
	kind    project.Profile
	stacks  []weighted
	cost                    // of all stacks
	sites   *sites          // nil until they are asked for
	numbers numbering.Table // of stacks, while they are added
}

type stackInState struct {
	stack store.StackID
	state threadtime.State
}

type weighted struct {
	stackInState
	cost
}

// A cost is what some stacks weigh together.
type cost struct {
	weight  int64 // nanoseconds of thread time, or bytes
	samples int64 // or recorded waits
	when    moments
}

func (c *cost) add(other cost) {
	c.weight, c.samples, c.when = c.weight+other.weight, c.samples+other.samples, c.when|other.when
}

// perSecond divides by the time in which the cost arose.
func (c *cost) perSecond(p *rule.Probe) float64 {
	return float64(c.weight) * 1e9 / float64(c.when.length(p))
}

func (f *profile) add(key stackInState, c cost) {
	i := f.numbers.Add(uint64(key.state)<<32 | uint64(key.stack))
	if i == len(f.stacks) {
		f.stacks = numbering.Append(f.stacks, weighted{stackInState: key})
	}
	f.stacks[i].add(c)
	f.cost.add(c)
}

func (f *profile) share(c cost) float64 { return rule.Ratio(c.weight, f.weight) }

func newProfile(kind project.Profile) *profile { return &profile{kind: kind} }

// moments has a bit for each of 64 equal parts of a probe's span.
type moments uint64

const momentCount = 64

func momentsOf(p *rule.Probe, from, to protocol.Nanos) moments {
	first, last := bucketAt(p, from, momentCount), bucketAt(p, to, momentCount)
	return moments(1)<<last<<1 - moments(1)<<first
}

func bucketAt(p *rule.Probe, at protocol.Nanos, buckets int) int {
	return min(max(int(float64(at-p.Span.From)/float64(p.Span.Length())*float64(buckets)), 0), buckets-1)
}

func (m moments) count() int { return bits.OnesCount64(uint64(m)) }

// length is how much of the span the moments cover.
func (m moments) length(p *rule.Probe) protocol.Nanos {
	return max(min(p.Span.Length()/momentCount*int64(m.count()), p.Recorded(p.Span)), 1)
}

// extent reaches from the first moment to the last.
func (m moments) extent(p *rule.Probe) protocol.Range {
	return p.Stretch(bits.TrailingZeros64(uint64(m)), bits.Len64(uint64(m)), momentCount)
}

// workload is what the working threads did.
type workload struct {
	cpu, time *profile       // neither has the JVM's pauses
	total     protocol.Nanos // which this has
	// The mean number of threads, in each of the span's seriesBuckets.
	running, waiting []float64
}

func seriesBuckets(p *rule.Probe) int { return min(p.BucketsOf(rule.Second), 600) }

var threadWork = rule.Shared(func(p *rule.Probe) workload {
	buckets := seriesBuckets(p)
	w := workload{cpu: newProfile(project.CPU), time: newProfile(project.Time), running: make([]float64, buckets), waiting: make([]float64, buckets)}
	working, latest := map[protocol.ThreadID]bool{}, protocol.NoThread
	p.Keep(threadtime.Working.Walk(p.Ctx, p.Rec, p.Selection, func(s *threadtime.Slice) {
		if s.Thread != latest {
			working[s.Thread], latest = true, s.Thread
		}
		w.total += s.Weight
		if s.State.IsPause() {
			return
		}
		key, c := stackInState{s.Stack, s.State}, cost{weight: s.Weight, samples: 1, when: momentsOf(p, s.From, s.To)}
		w.time.add(key, c)
		if s.State.OnCPU() {
			w.cpu.add(key, c)
			spread(p, w.running, s)
		} else if s.State != threadtime.OtherThreads {
			spread(p, w.waiting, s)
		}
	}))
	if sampled := cpuBesideWallClock(p, working); sampled.samples > 0 {
		w.cpu = sampled
	}
	w.cpu.numbers, w.time.numbers = numbering.Table{}, numbering.Table{}
	return w
})

// cpuBesideWallClock reads the CPU samples that a profiler took beside its wall clock, if it did.
// A wall clock takes a thread that waits for a processor for a running one.
func cpuBesideWallClock(p *rule.Probe, threads map[protocol.ThreadID]bool) *profile {
	f := newProfile(project.CPU)
	if p.ThreadTime().Sampler != threadtime.WallClock || profiles.SampledEvent(p.Settings) != "" {
		return f
	}
	interval := threadtime.ProfilerInterval(p.Settings, false)
	p.Keep(p.Source("cpu").Scan(func(b *store.Batch, weight func(int32) int64) error {
		for _, row := range b.Rows {
			if b.Chunk.Producer != store.JVM && threads[b.ThreadAt(row)] {
				at := b.Start[row]
				f.add(stackInState{b.StackAt(row), threadtime.Running}, cost{weight: weight(row) * interval, samples: 1, when: momentsOf(p, at, at)})
			}
		}
		return nil
	}))
	return f
}

// spread shares a slice's weight among the buckets that it lies in.
func spread(p *rule.Probe, series []float64, s *threadtime.Slice) {
	n := len(series)
	threads := float64(s.Weight) * float64(n) / float64(p.Span.Length())
	first, last := bucketAt(p, s.From, n), bucketAt(p, s.To, n)
	if first == last {
		series[first] += threads
		return
	}
	for i := first; i <= last; i++ {
		series[i] += threads * rule.Ratio(p.Stretch(i, i+1, n).Clip(s.From, s.To), s.To-s.From)
	}
}

// allocated is what was allocated on the heap.
type allocated struct {
	*profile
	perSecond []float64 // bytes, in each of the span's seriesBuckets
}

var allocations = rule.Shared(func(p *rule.Probe) allocated {
	buckets := seriesBuckets(p)
	a := allocated{profile: newProfile(project.Allocation), perSecond: make([]float64, buckets)}
	bucketsPerSecond := float64(buckets) * 1e9 / float64(p.Span.Length())
	p.Keep(p.Source("alloc").ScanFolded(func(b *store.Batch, weight func(int32) int64) error {
		for _, row := range b.Rows {
			at := b.Start[row]
			a.add(stackInState{stack: b.StackAt(row)}, cost{weight: weight(row), samples: b.Count(row), when: momentsOf(p, at, at)})
			a.perSecond[bucketAt(p, at, buckets)] += float64(weight(row)) * bucketsPerSecond
		}
		return nil
	}))
	a.numbers = numbering.Table{}
	return a
})

func profileOf(p *rule.Probe, kind project.Profile) *profile {
	switch kind {
	case project.Allocation:
		return allocations.Of(p).profile
	case project.Time:
		return threadWork.Of(p).time
	default:
		return threadWork.Of(p).cpu
	}
}
