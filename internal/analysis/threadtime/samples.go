package threadtime

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	executionSample = "jdk.ExecutionSample"
	nativeSample    = "jdk.NativeMethodSample"
	cpuTimeSample   = "jdk.CPUTimeSample"
	wallSample      = "profiler.WallClockSample"
	datadogCPU      = "datadog.ExecutionSample"
	datadogWall     = "datadog.MethodSample"

	longestPeriod = 10 * second // bounds the weight of a damaged value
)

// A Sampler is what the time between recorded waits is estimated from.
type Sampler uint8

// Of these a window uses the last that it has.
const (
	NoSampler   Sampler = iota
	HotSpot             // its samples of Java and of native code
	ProfilerCPU         // a profiler's samples of CPU time
	CPUTime             // HotSpot's samples of CPU time, and those of native code for the waits
	WallClock           // a profiler's samples of every thread, running or not
)

func (b *builder) has(name string, producer store.Producer) bool {
	return slices.ContainsFunc(b.chunks, func(c *store.Chunk) bool { return c.Producer == producer && c.Count(name) > 0 })
}

func (b *builder) readSamples() {
	first := len(b.slices)
	use := func(sampler Sampler, read func()) {
		if len(b.slices) == first {
			b.sources.Sampler = sampler
			read()
		}
	}
	use(WallClock, func() { b.readProfiler(true, wallSample, executionSample) })
	use(CPUTime, func() {
		b.readCPUTime()
		if len(b.slices) > first {
			b.readHotSpot(nativeSample, func(s slice) bool { return b.shapeOf(&s).State.IsWait() })
		}
	})
	use(ProfilerCPU, func() { b.readProfiler(false, executionSample, datadogCPU) })
	use(HotSpot, func() {
		b.readHotSpot(executionSample, nil)
		b.readHotSpot(nativeSample, nil)
	})
	if b.sources.Sampler == ProfilerCPU && b.has(datadogWall, store.Datadog) {
		b.readProfiler(true, datadogWall)
	}
	if b.sources.Sampler != HotSpot {
		b.readHotSpotAround(b.slices[first:])
	}
	use(NoSampler, func() {})
	b.sources.Samples = int64(len(b.slices) - first)
}

// readHotSpotAround fills the time before and after a better sampler's, which may have been started late or stopped early.
func (b *builder) readHotSpotAround(better []slice) {
	from, to := b.span.To, b.span.From
	for _, s := range better {
		from, to = min(from, s.at-second), max(to, s.at+second)
	}
	if from > b.span.From || to < b.span.To {
		outside := func(s slice) bool { return s.at < from || s.at > to }
		b.readHotSpot(executionSample, outside)
		b.readHotSpot(nativeSample, outside)
	}
}

func (b *builder) addSample(batch *store.Batch, row int32, moment, weight protocol.Nanos, recorded State) {
	if weight > 0 && moment >= b.span.From && moment <= b.span.To && batch.ThreadAt(row) != protocol.NoThread {
		b.slices = append(b.slices, slice{
			from: moment, to: moment, at: moment, weight: weight, event: batch.Ref(row), thread: batch.Thread[row],
			activity: b.shapeFor(shapeKey{stack: batch.StackAt(row), recorded: recorded}), evidence: Sampled,
		})
	}
}

// onCPU tells Java from native code, for a sample that is known to have been running.
func (b *builder) onCPU(stack store.StackID) State {
	if stack != store.NoStack && b.rec.Stacks.Node(stack).Kind() >= protocol.Native {
		return busyNative
	}
	return Running
}

func (b *builder) readCPUTime() {
	b.scan(store.Scope{Types: []string{cpuTimeSample}, Stacks: true, Fields: []string{"samplingPeriod"}}, func(batch *store.Batch) error {
		periods := batch.Ints("samplingPeriod")
		for _, row := range batch.Rows {
			state := b.onCPU(batch.StackAt(row))
			// The samples of native code already count the time in calls that can block.
			if state == Running || !b.shapes[b.shapeFor(shapeKey{stack: batch.StackAt(row), recorded: Native})].State.IsWait() {
				b.addSample(batch, row, batch.Start[row], min(at(periods, row), longestPeriod), state)
			}
		}
		return nil
	})
}

// readProfiler reads the wall-clock samples, or else the CPU samples, of async-profiler and of Datadog's offshoot of it.
func (b *builder) readProfiler(wall bool, types ...string) {
	interval := ProfilerInterval(b.settings, wall)
	event := b.settings.Get("jdk.ActiveRecording", "event")
	if !wall && event != "" && !containsAny(event, "cpu timer clock") {
		return // a hardware counter or a method: its interval is no time
	}
	scope := store.Scope{Types: types, Stacks: true, Fields: []string{"samples", "timeSpan", "weight"}, Labels: []string{"state"}}
	scope.Skip = func(c *store.Chunk, _ string) bool { return c.Producer == store.JVM }
	b.scan(scope, func(batch *store.Batch) error {
		name := batch.Type.ModernName
		for _, row := range batch.Rows {
			state := b.rec.Labels.Text(at(batch.Labels("state"), row))
			// From version 3 on, only CPU samples have the default state. Before that, a recording has one kind.
			byWallClock := batch.Chunk.HasDefaultState && state != store.DefaultState || !batch.Chunk.HasDefaultState && event == "wall"
			if name == executionSample && wall != byWallClock {
				continue
			}
			running := !wall || strings.HasSuffix(state, "RUNNABLE")
			switch {
			case name == datadogWall && running: // its CPU samples have that time
			case running && (!wall || !b.isInBlockingCall(batch.StackAt(row))):
				b.addBatch(batch, row, interval, b.onCPU(batch.StackAt(row)))
			default:
				b.addBatch(batch, row, interval, NativeWait)
			}
		}
		return nil
	})
}

// isInBlockingCall is true of a thread that has been woken, but has not yet left its wait.
func (b *builder) isInBlockingCall(stack store.StackID) bool {
	state := b.shapes[b.shapeFor(shapeKey{stack: stack, recorded: NativeWait})].State
	return b.onCPU(stack) != Running && state != NativeWait
}

// addBatch adds an event that can stand for many equal samples, spread evenly from its start on.
func (b *builder) addBatch(batch *store.Batch, row int32, interval protocol.Nanos, recorded State) {
	const mostPieces = 64
	samples := min(max(at(batch.Ints("samples"), row), 1), 1<<20)
	weight := interval * samples * min(max(at(batch.Ints("weight"), row), 1), 1<<10)
	spread := min(at(batch.Ints("timeSpan"), row), b.span.Length())
	if spread <= 0 {
		spread = min(interval*(samples-1), b.span.Length())
	}
	pieces := min(samples, mostPieces)
	for i := range pieces {
		b.addSample(batch, row, min(batch.Start[row]+spread/max(pieces-1, 1)*i, b.span.To), weight/pieces, recorded)
	}
}

// ProfilerInterval returns the time between async-profiler's samples of CPU time or of the wall clock.
func ProfilerInterval(settings store.Settings, wall bool) protocol.Nanos {
	name, standard := "interval", 10*millisecond
	if wall {
		standard = 50 * millisecond
		if settings.Get("jdk.ActiveRecording", "event") != "wall" {
			name = "wall"
		}
	}
	for _, eventType := range []string{executionSample, "jdk.ActiveRecording"} {
		nanos, err := strconv.ParseInt(settings.Get(eventType, name), 10, 64)
		if err == nil && nanos > 0 {
			return min(nanos, longestPeriod)
		}
	}
	return standard
}

// placeSamples gives each sample the stretch around it, as far as its neighbours leave room.
func (b *builder) placeSamples() {
	b.eachThread(func(_ protocol.ThreadID, own []slice) {
		reached := b.span.From
		for i := range own {
			s := &own[i]
			if s.to == s.from {
				limit := b.span.To
				if i+1 < len(own) {
					limit = own[i+1].from
				}
				if i+1 < len(own) && own[i+1].to == own[i+1].from {
					limit = s.at + share(limit-s.at, s.weight, max(s.weight+own[i+1].weight, 1))
				}
				s.from = max(reached, min(s.at-s.weight/2, limit-s.weight))
				s.to = max(s.from, min(s.from+s.weight, limit))
			}
			reached = s.to
		}
	})
}
