package regressions

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var memoryView = protocol.Evidence{Label: "Memory and GC", View: "memory"}

func (s *side) collections() (all []javaheap.Collection) {
	for _, stretch := range s.stretches() {
		all = append(all, s.Within(stretch).Collections()...)
	}
	return all
}

func directionOf(change float64) protocol.Direction {
	if change < 0 {
		return protocol.Better
	}
	return protocol.Worse
}

func fromTo(a protocol.Amount) string {
	return "from " + units.Number(a.Before, a.Unit) + " to " + units.Number(a.Now, a.Unit)
}

// addPauses compares the share of the time in which the collector stopped the JVM.
func (c *comparison) addPauses() {
	const leastFactor, leastChange, warningChange = 1.5, 0.005, 0.05
	if !c.sides[now].Records("jdk.GarbageCollection") || !c.sides[before].Records("jdk.GarbageCollection") {
		return
	}
	var t tally
	for which, s := range c.sides {
		for _, collection := range s.collections() {
			bucket := s.bucketAt(collection.Start)
			t[which].spread(s.shareOf(collection.Paused), 1, bucket, bucket)
		}
	}
	change, scale := t.change(), c.sides[now].seconds()/c.sides[before].seconds()
	if math.Abs(change) < leastChange || !differ(t[now].weight, t[before].weight, leastFactor) || !t.exceedsNoise(1, scale) {
		return
	}
	a := protocol.Amount{Label: "GC pauses, of all time", Unit: protocol.Fraction, Before: t[before].weight, Now: t[now].weight}
	e := &entry{impact: protocol.Slows, cost: math.Abs(change), Change: protocol.Change{
		ID: "gc-time", Direction: directionOf(change), Amounts: []protocol.Amount{a}, Evidence: []protocol.Evidence{memoryView},
		Title: "The time in GC pauses went " + fromTo(a),
		Detail: rule.Say("There are %s here (%s), and %s in the baseline (%s).",
			units.Plural(t[now].events, "collection"), rule.Rate(float64(t[now].events)/c.sides[now].seconds()),
			units.Count(t[before].events), rule.Rate(float64(t[before].events)/c.sides[before].seconds())),
	}}
	if change >= warningChange {
		e.Severity = protocol.Warning
	}
	cause := c.causeOfPauses(e.Direction)
	if cause == nil {
		c.entries = append(c.entries, e)
		return
	}
	cause.Amounts, cause.cost, cause.Severity = append(cause.Amounts, a), cause.cost+e.cost, max(cause.Severity, e.Severity)
	cause.see(memoryView)
}

func (s *side) shareOf(time protocol.Nanos) float64 { return rule.Ratio(time, s.recorded) }

func differ(a, b, factor float64) bool { return max(a, b) >= factor*min(a, b) }

// causeOfPauses returns a finding on the heap or the collector, or else the method with most of the allocation, if they changed the same way.
func (c *comparison) causeOfPauses(direction protocol.Direction) *entry {
	onMemory := func(e *entry) bool {
		return e.causes == nil && slices.ContainsFunc(e.Evidence, func(v protocol.Evidence) bool { return v.View == memoryView.View })
	}
	allocatesMost := func(e *entry) bool {
		return slices.ContainsFunc(e.causes, func(found *cause) bool { return found.measure.quantity == allocation && found.share() >= 0.5 })
	}
	for _, explains := range []func(*entry) bool{onMemory, allocatesMost} {
		if i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.Direction == direction && explains(e) }); i >= 0 {
			return c.entries[i]
		}
	}
	return nil
}

// addHeap compares the least that a collection left, which is the nearest that a recording comes to the live objects.
func (c *comparison) addHeap() {
	const leastFactor, leastChange, leastCollections = 1.5, 32 * rule.MiB, 3
	var floors [2]float64
	for which, s := range c.sides {
		measured := slices.DeleteFunc(s.collections(), func(gc javaheap.Collection) bool { return !gc.After.IsNumber() })
		if len(measured) < leastCollections {
			return
		}
		floors[which] = slices.MinFunc(measured, func(a, b javaheap.Collection) int { return cmp.Compare(a.After.Int(), b.After.Int()) }).After.Float()
	}
	a := protocol.Amount{Label: "Least heap after a collection", Unit: protocol.Bytes, Before: floors[before], Now: floors[now]}
	if math.Abs(a.Now-a.Before) >= leastChange && differ(a.Now, a.Before, leastFactor) {
		c.entries = append(c.entries, &entry{Change: protocol.Change{
			ID: "heap-floor", Direction: directionOf(a.Now - a.Before), Amounts: []protocol.Amount{a}, Evidence: []protocol.Evidence{memoryView},
			Title:  "The heap that collections leave went " + fromTo(a),
			Detail: "That is the least of each side. It is an upper bound of what is alive, as a young collection leaves old garbage.",
		}})
	}
}

// addWarmUp compares how long the JVMs took to start, if both recordings hold that.
func (c *comparison) addWarmUp() {
	const leastFactor, leastChange = 1.5, 3 * rule.Second
	var lengths [2]float64
	for which, s := range c.sides {
		phase := warmup.Of(s.Probe)
		if !phase.Found() {
			return
		}
		lengths[which] = float64(s.Age(phase.Range.To))
	}
	a := protocol.Amount{Label: "Warm-up", Unit: protocol.Duration, Before: lengths[before], Now: lengths[now]}
	if math.Abs(a.Now-a.Before) >= float64(leastChange) && differ(a.Now, a.Before, leastFactor) {
		c.entries = append(c.entries, &entry{Change: protocol.Change{
			ID: "warm-up", Direction: directionOf(a.Now - a.Before), Amounts: []protocol.Amount{a},
			Evidence: []protocol.Evidence{{Label: "JIT and VM", View: "vm"}}, Title: "The JVM's warm-up went " + fromTo(a),
			Detail: "That is the time from its start until it stopped loading many classes. Select it in both recordings to compare it.",
		}})
	}
}

// addConfiguration lists what differs in the JVM, its resources and the flags that someone set.
func (c *comparison) addConfiguration() {
	const mostNamed = 6
	ours, theirs := c.sides[now].configuration(), c.sides[before].configuration()
	var names, differences []string
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		is, was := ours[name], theirs[name]
		if was.value != "" && is.value != was.value && (is.chosen || was.chosen) {
			names, differences = append(names, name), append(differences, name+" from "+was.value+" to "+is.value)
		}
	}
	if names == nil {
		return
	}
	if more := len(names) - mostNamed; more > 0 {
		names, differences = append(names[:mostNamed], "more"), append(differences[:mostNamed], units.Plural(int64(more), "other"))
	}
	c.entries = append(c.entries, &entry{cost: 1, Change: protocol.Change{
		ID: "configuration", Direction: protocol.Different, Title: "The configuration changed: " + strings.Join(names, ", "),
		Detail:   strings.Join(differences, "; ") + ".",
		Evidence: []protocol.Evidence{{Label: "Environment", View: "environment"}},
	}})
}

type setting struct {
	value  string
	chosen bool // it is not the JVM's own choice, which follows from the others
}

func (s *side) configuration() map[string]setting {
	settings := map[string]setting{}
	set := func(name string, value protocol.Value, unit protocol.Unit, chosen bool) {
		if value.Kind != protocol.Missing && units.Format(value, unit) != "" {
			settings[rule.Quoted(name)] = setting{rule.Quoted(units.Format(value, unit)), chosen}
		}
	}
	set("JVM", protocol.TextValue(s.JVM.Name), protocol.Count, true)
	set("Collector", protocol.TextValue(s.JVM.Collector), protocol.Count, true)
	set("Heap limit", s.Latest("GCHeapConfiguration", "maxSize"), protocol.Bytes, true)
	set("Processors", s.Latest("CPUInformation", "hwThreads"), protocol.Count, true)
	set("Container processors", s.Latest("ContainerConfiguration", "effectiveCpuCount"), protocol.Count, true)
	for _, event := range rule.JDK("BooleanFlag", "IntFlag", "UnsignedIntFlag", "LongFlag", "UnsignedLongFlag", "DoubleFlag") {
		flags := s.AllThreads().Run(rule.Ask{Events: []string{event}, Keep: protocol.Latest, GroupBy: rule.By("name"),
			Measures: rule.Measures(rule.Measure(protocol.OpLast, "value"), rule.Measure(protocol.OpLast, "origin"))})
		for i := range flags.Rows {
			name, value, source := flags.Row(i).Key(0).Text, flags.Row(i).Value(0), flags.Row(i).Value(1).Text
			if name != "MaxHeapSize" && name != "FlightRecorder" {
				set("-XX:"+name, protocol.TextValue(units.Exact(value, protocol.Count)), protocol.Count, source != "Default" && source != "Ergonomic")
			}
		}
	}
	return settings
}
