package threadtime

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// manyProcessors stands in for a count that was not recorded. A load is then an upper bound, which can still show a thread idle.
const manyProcessors = 32

// threadFacts is what events other than waits and samples say about a platform thread.
type threadFacts struct {
	life    protocol.Range
	started bool // within the window
	// readings are in the order of time. The first can reach back to the thread's start.
	readings []reading
}

// A reading is how busy a thread was since the one before, in processors.
type reading struct {
	at   protocol.Nanos
	load float64
}

func (b *builder) facts(thread protocol.ThreadID) *threadFacts {
	if b.threads[thread] == nil {
		b.threads[thread] = &threadFacts{life: b.span}
	}
	return b.threads[thread]
}

func (b *builder) readThreadFacts() {
	b.eachEvent("jdk.ThreadStart", func(batch *store.Batch, events store.Events, row int32) {
		facts := b.facts(events.ThreadOf(events.At(int(row)).Field("thread")))
		facts.life.From, facts.started = min(max(batch.Start[row], b.span.From), b.span.To), true
	})
	b.eachEvent("jdk.ThreadEnd", func(batch *store.Batch, events store.Events, row int32) {
		b.facts(events.ThreadOf(events.At(int(row)).Field("thread"))).life.To = min(max(batch.Start[row], b.span.From), b.span.To)
	})
	// The machine's load is a fraction of its processors, and a thread's of those that the JVM may use.
	var machine, usable float64
	b.eachEvent("jdk.CPUInformation", func(_ *store.Batch, events store.Events, row int32) {
		machine = float64(events.At(int(row)).Field("hwThreads").Int())
		usable = machine
	})
	b.eachEvent("jdk.ContainerConfiguration", func(_ *store.Batch, events store.Events, row int32) {
		if count := events.At(int(row)).Field("effectiveCpuCount").Int(); count > 0 {
			usable = float64(count)
		}
	})
	b.knowsProcessors = machine > 0
	if usable <= 0 {
		usable = manyProcessors
	}
	b.eachEvent("jdk.ThreadCPULoad", func(batch *store.Batch, events store.Events, row int32) {
		event, facts := events.At(int(row)), b.facts(batch.ThreadAt(row))
		facts.readings = append(facts.readings, reading{batch.Start[row], usable * (event.Field("user").Float() + event.Field("system").Float())})
		b.lastReading = max(b.lastReading, batch.Start[row])
	})
	var readings float64
	b.eachEvent("jdk.CPULoad", func(_ *store.Batch, events store.Events, row int32) {
		event := events.At(int(row))
		readings++
		b.processLoad += (machine*(event.Field("jvmUser").Float()+event.Field("jvmSystem").Float()) - b.processLoad) / readings
	})
}

func (b *builder) eachEvent(name string, visit func(*store.Batch, store.Events, int32)) {
	b.scan(store.Scope{Types: []string{name}}, func(batch *store.Batch) error {
		events, err := batch.Events()
		if err != nil {
			return err
		}
		for _, row := range batch.Rows {
			visit(batch, events, row)
		}
		return nil
	})
}

// lifeOf returns the time in which a thread with these slices existed. Virtual threads seldom say.
func (b *builder) lifeOf(own []slice) protocol.Range {
	seen := protocol.Range{From: own[0].from, To: own[len(own)-1].to}
	facts := b.threads[own[0].thread]
	switch {
	case b.rec.Threads.IsVirtual(own[0].thread) || b.settings.Get("jdk.ThreadEnd", "enabled") != "true":
		return seen
	case facts == nil:
		return b.span
	default:
		return protocol.Range{From: min(facts.life.From, seen.From), To: max(facts.life.To, seen.To)}
	}
}

// cpuLoad returns how busy a thread was within a time, if whole readings fall into it.
// The JVM writes no reading for a thread that used under a millisecond.
func (b *builder) cpuLoad(thread protocol.ThreadID, within protocol.Range) (load float64, over protocol.Range, known bool) {
	period := b.settings.Span("jdk.ThreadCPULoad", "period")
	if period <= 0 || b.lastReading == 0 || b.rec.Threads.IsVirtual(thread) {
		return 0, over, false
	}
	facts := b.facts(thread)
	previous, knowsPrevious := facts.life.From, facts.started
	var used float64
	for _, r := range facts.readings {
		if knowsPrevious && previous >= within.From && r.at <= within.To {
			if !known {
				over.From, known = previous, true
			}
			over.To, used = r.at, used+r.load*float64(r.at-previous)
		}
		previous, knowsPrevious = r.at, true
	}
	if known && over.Length() > 0 {
		return used / float64(over.Length()), over, true
	}
	silent := protocol.Range{From: max(within.From, previous), To: min(within.To, b.lastReading)}
	return 0, silent, silent.Length() >= period-period/20
}

// PoolName returns the name that a thread shares with the others of its pool, or "" if its name suggests none.
func PoolName(thread store.Thread) string {
	name := thread.Name
	if _, rest, tagged := strings.Cut(name, "] "); tagged && name[0] == '[' {
		name = rest // some servers put a worker's state in front
	}
	stem := strings.TrimRight(name, "0123456789")
	switch {
	case thread.Virtual:
		return "virtual threads"
	case strings.HasPrefix(name, "Thread-"), javaname.Pool(name) == name:
		return ""
	case stem != name && (endsWithAny(strings.ToLower(stem), "thread- exec- worker-") || strings.Contains(stem, "EventLoopGroup-")):
		return stem + "*" // its other numbers tell the pools apart
	default:
		return javaname.Pool(name)
	}
}

// A pool has the slices of each of its threads. A thread that is in none is a pool of one.
type pool [][]slice

func (b *builder) pools() (all []pool) {
	byName := map[string]int{}
	b.eachThread(func(thread protocol.ThreadID, own []slice) {
		name := PoolName(b.rec.Threads.At(thread))
		index, known := byName[name]
		if !known || name == "" {
			index = len(all)
			byName[name] = index
			all = append(all, nil)
		}
		all[index] = append(all[index], own)
	})
	return all
}

// each visits the slices of all of a pool's threads.
func (p pool) each(visit func(*slice)) {
	for _, own := range p {
		for i := range own {
			visit(&own[i])
		}
	}
}

// didWork reports whether a pool ran the program's work. The time of carriers counts for their virtual threads.
func (b *builder) didWork(p pool) bool {
	for _, own := range p {
		for i := range own {
			shape := b.shapeOf(&own[i])
			if !shape.Idle && shape.Owner.Role != libraries.Runtime {
				return true
			}
		}
	}
	return false
}
