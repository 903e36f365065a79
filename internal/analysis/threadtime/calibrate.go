package threadtime

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The samples' weights are fitted to what else is known, a pool at a time, since one thread has too few.
const (
	fewestSamples = 20
	// Before JDK 25 the sampler silently drops the stacks that it cannot walk, at worst most of them.
	mostDropped = 4.0
	// A small gap between the samples and a measured total is taken for chance, and closed.
	chance = 1.25
)

func (b *builder) calibrate() {
	spareCPU := b.processLoad * float64(b.span.Length()) // what the process used, less what the samples explain
	for i := range b.slices {
		if b.shapeOf(&b.slices[i]).State.OnCPU() {
			spareCPU -= float64(b.slices[i].weight)
		}
	}
	for _, p := range b.pools() {
		if b.sources.Sampler == HotSpot && !b.fitToTasks(p, &spareCPU) && b.knowsProcessors {
			b.fitToCPULoad(p)
		}
		b.fitToLife(p)
	}
}

// sums are the weights of some samples.
type sums struct {
	running, other float64
	count          int
}

func (b *builder) addTo(sum *sums, s *slice) {
	if s.evidence != Sampled {
		return
	}
	sum.count++
	if b.shapeOf(s).State == Running {
		sum.running += float64(s.weight)
	} else {
		sum.other += float64(s.weight)
	}
}

func (b *builder) scale(p pool, running, other float64) {
	p.each(func(s *slice) {
		switch {
		case s.evidence != Sampled:
		case b.shapeOf(s).State == Running:
			s.weight = protocol.Nanos(float64(s.weight) * running)
		default:
			s.weight = protocol.Nanos(float64(s.weight) * other)
		}
	})
}

// fitToTasks uses the time between two waits for a task, in which a worker was working throughout.
// That holds only if few such waits were too short to be recorded.
func (b *builder) fitToTasks(p pool, spareCPU *float64) bool {
	threshold := b.settings.Span("jdk.ThreadPark", "threshold")
	var inTasks, all sums
	var rest float64
	var idleWaits, nearThreshold int
	for _, own := range p {
		start := -1
		for i := range own {
			b.addTo(&all, &own[i])
			if own[i].evidence != Measured || !b.shapeOf(&own[i]).BetweenTasks {
				continue
			}
			idleWaits++
			if own[i].weight < 2*threshold {
				nearThreshold++
			}
			for k := start + 1; start >= 0 && k <= i; k++ {
				b.addTo(&inTasks, &own[k])
				rest += float64(b.restBefore(own, k))
			}
			start = i
		}
	}
	if inTasks.count < fewestSamples || 2*inTasks.count < all.count || 5*nearThreshold > idleWaits {
		return false
	}
	running := 1.0
	if inTasks.running > 0 {
		running = min(max((rest-inTasks.other)/inTasks.running, 1), mostDropped, 1+max(*spareCPU, 0)/all.running)
		*spareCPU -= (running - 1) * all.running
	}
	both := min(max(rest/(running*inTasks.running+inTasks.other), 1/chance), chance)
	b.scale(p, running*both, both)
	return true
}

// restBefore returns the time between a slice and the one before it, less the JVM's pauses.
func (b *builder) restBefore(own []slice, i int) protocol.Nanos {
	from, to := own[i-1].to, own[i].from
	if b.sources.Sampler == WallClock {
		return to - from
	}
	return to - from - b.pauses.within(from, to)
}

// fitToCPULoad makes up for dropped samples where the threads are known to have used more CPU time.
func (b *builder) fitToCPULoad(p pool) {
	var sampled sums
	var used float64
	for _, own := range p {
		load, over, known := b.cpuLoad(own[0].thread, b.span)
		if !known {
			continue
		}
		used += load * float64(over.Length())
		for i := range own {
			if over.Overlaps(own[i].at, own[i].at) {
				b.addTo(&sampled, &own[i])
			}
		}
	}
	// Time in native code may all have been busy, so only what exceeds it must have been Java's.
	if sampled.count >= fewestSamples && sampled.running > 0 {
		b.scale(p, min(max((used-sampled.other)/sampled.running, 1), mostDropped), 1)
	}
}

// fitToLife keeps the samples within the time that the waits leave. A wall clock sees all of that time.
func (b *builder) fitToLife(p pool) {
	var sampled sums
	var room float64
	for _, own := range p {
		life, first, last := b.lifeOf(own), &own[0], &own[len(own)-1]
		room += float64(max(first.from-life.From, b.ownRoom(first)) + max(life.To-last.to, b.ownRoom(last)))
		for i := range own {
			b.addTo(&sampled, &own[i])
			if i > 0 {
				room += float64(b.restBefore(own, i))
			}
		}
	}
	factor := room / (sampled.running + sampled.other)
	if sampled.count > 0 && (factor < 1 || b.sources.Sampler == WallClock && factor < mostDropped) {
		b.scale(p, factor, factor)
	}
}

// ownRoom is the time that a sample at either end of a thread's slices takes on its outer side.
func (b *builder) ownRoom(s *slice) protocol.Nanos {
	if s.evidence == Sampled {
		return min(s.weight/2, b.span.Length()/2)
	}
	return 0
}
