// Package warmup tells when a JVM was still starting, so that rules do not take that for its normal state.
//
// A JVM is starting for as long as it keeps loading new classes. The JIT is no guide, as it never quite stops.
package warmup

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	// A JVM that is older than this when its recording begins has started.
	oldest = 2 * rule.Minute
	// Nothing after this is looked at.
	longest = 10 * rule.Minute
	// A server that is ready waits for its first requests, which load more classes. A longer lull ends the warm-up.
	lullSeconds = 5
	// A second is busy if it loads this many classes, and this share of all so far.
	busyClasses, busyShare = 60, 0.015
)

// A Phase is the warm-up in a recording.
type Phase struct {
	Known      bool           // the recording has the JVM's start time and counts its classes
	Range      protocol.Range // from the recording's start; zero if it holds no warm-up
	Unfinished bool           // the recording ends first
	Classes    int64          // how many the JVM had loaded by its end
}

// Found reports whether the recording holds a warm-up.
func (w Phase) Found() bool { return w.Range.Length() > 0 }

var phase = rule.Shared(find)

// Of returns the warm-up of the probe's JVM, whatever is selected.
func Of(p *rule.Probe) Phase { return phase.Of(p.AllThreads().Within(protocol.Range{})) }

// After narrows a probe to what follows the warm-up. If too little follows, it returns the probe as it is, and false.
func After(p *rule.Probe) (*rule.Probe, bool) {
	w := Of(p)
	switch {
	case !w.Found() || p.Span.From >= w.Range.To:
		return p, true
	case w.Unfinished || p.Span.To-w.Range.To < rule.Shortest:
		return p, false
	default:
		return p.Within(protocol.Range{From: w.Range.To, To: p.Span.To}), true
	}
}

func find(p *rule.Probe) Phase {
	if p.JVM.Started == 0 || !p.Has("jdk.ClassLoadingStatistics") {
		return Phase{}
	}
	if p.Age(p.Span.From) > oldest {
		return Phase{Known: true}
	}
	early := p.Within(protocol.Range{From: p.Span.From, To: min(p.Span.To, p.Span.From+longest)})
	readings := readClassCounts(early)
	last := lastBusy(readings)
	if last < 0 {
		return Phase{Known: len(readings) > 1}
	}
	end := readings[last]
	return Phase{
		Known: true, Range: protocol.Range{From: p.Span.From, To: end.at}, Classes: int64(end.loaded),
		Unfinished: last == len(readings)-1,
	}
}

// A reading is the JVM's count of classes at a moment.
type reading struct {
	at, age          protocol.Nanos
	loaded, unloaded float64
}

func readClassCounts(p *rule.Probe) (readings []reading) {
	counts := p.Run(rule.Ask{Events: rule.JDK("ClassLoadingStatistics"), Buckets: p.BucketsOf(rule.Second / 5), Measures: rule.Measures(
		rule.Measure(protocol.OpMax, "loadedClassCount"), rule.Measure(protocol.OpMax, "unloadedClassCount"))}).All()
	loaded, unloaded := counts.Buckets(0), counts.Buckets(1)
	for i, count := range loaded {
		if count > 0 && !math.IsNaN(unloaded[i]) {
			at := p.Stretch(i, i+1, len(loaded)).To
			readings = append(readings, reading{at: at, age: p.Age(at), loaded: count, unloaded: unloaded[i]})
		}
	}
	return readings
}

// lastBusy returns the reading with which the warm-up ends, or -1.
func lastBusy(readings []reading) int {
	if len(readings) == 0 {
		return -1
	}
	rates := make([]float64, len(readings))
	for i := 1; i < len(readings); i++ {
		before, now := readings[i-1], readings[i]
		rates[i] = (now.loaded - before.loaded - (now.unloaded - before.unloaded)) * 1e9 / float64(now.at-before.at)
	}
	last, since := -1, readings[0].at
	if readings[0].age <= lullSeconds*rule.Second {
		last = 0 // all that was loaded by then is part of the start
	}
	usual := steadyRate(rates[1:])
	for i := 1; i < len(readings) && readings[i-1].at-since < lullSeconds*rule.Second; i++ {
		if rates[i] >= max(busyClasses, busyShare*readings[i].loaded, 2*usual) {
			last, since = i, readings[i].at
		}
	}
	return last
}

// steadyRate returns the rate at which a program makes classes for as long as it runs, as a script engine does, or zero.
// A start-up comes in bursts.
func steadyRate(rates []float64) float64 {
	const fewest = 4
	late := slices.Sorted(slices.Values(rates[len(rates)/2:]))
	if len(late) < fewest || late[len(late)/4] < late[len(late)*3/4]/2 {
		return 0
	}
	return late[len(late)/2]
}
