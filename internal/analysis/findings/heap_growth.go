package findings

import (
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func heapGrowth(p *probe) outcome {
	all, _ := p.collections()
	floor := vitals.HeapFloor(all)
	points := floor.Points
	if len(points) < 4 {
		return notRun("Needs four collections with jdk.GCHeapSummary.")
	}
	first, middle, last := points[0], points[len(points)/2], points[len(points)-1]
	growth := last.Bytes - first.Bytes
	slope := func(a, b vitals.FloorPoint) float64 { return ratio(b.Bytes-a.Bytes, b.At-a.At) }
	// A JVM that warms up levels off; a leak goes on.
	if growth < max(8*mebibyte, first.Bytes/10) || !(floor.PerHour > 0) || slope(first, middle) <= 0 || slope(middle, last) < slope(first, middle)/3 || slope(first, middle) < slope(middle, last)/5 {
		return passed(say("The heap after collections went from %s to %s, with no steady rise.", units.Bytes(first.Bytes), units.Bytes(last.Bytes)))
	}
	survivors := p.run(ask{Events: jdk("OldObjectSample"), Keep: protocol.LastBatch, Where: "stackTrace != missing", GroupBy: by("stackTrace.appFrame", "object"),
		Measures: measures(countOf(""), measure(protocol.OpMin, "allocationTime"), measure(protocol.OpMax, "allocationTime")), Limit: 1})
	suspect := survivors.top()
	steadySuspect := suspect.Events >= 5 && 3*suspect.Events >= survivors.Total.Events && suspect.int(2)-suspect.int(1) >= (last.At-first.At)/2
	limit := p.latest("GCHeapConfiguration", "maxSize").Int()
	hoursLeft := float64(limit-last.Bytes) / floor.PerHour
	leaks := (steadySuspect || floor.Proven && p.age(first.At) >= 5*minute && last.At-first.At >= minute) && hoursLeft < 48
	o := found(grade(leaks, leaks && floor.Proven && ratio(last.Bytes, limit) >= 0.9), protocol.Range{}, "The heap after collections grew by %s", units.Bytes(growth)).
		because("It rose steadily from %s to %s in %s, or %s an hour.", units.Bytes(first.Bytes), units.Bytes(last.Bytes), units.Duration(last.At-first.At), units.Bytes(int64(floor.PerHour)))
	if leaks && hoursLeft > 0 {
		o = o.because("At that rate it reaches its limit of %s in %s.", units.Bytes(limit), units.Duration(int64(hoursLeft*float64(time.Hour))))
	}
	if suspect.Events >= 2 {
		o = o.because("%s of the %s sampled objects that stayed alive are %s from %s.", units.Count(suspect.Events), units.Count(survivors.Total.Events), name(suspect.key(1)), method(suspect.key(0)))
	}
	if !floor.Proven {
		o = o.because("The old generation was hardly collected, so some of this may be garbage.")
	}
	return o.try("See what keeps these objects alive; a recording with path-to-gc-roots=true names the field. A cache that is still filling looks the same.").see(leaksView, flameGraph("leak"))
}
