package findings

import (
	"cmp"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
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
	if growth < max(8*mebibyte, first.Bytes/10) {
		return passed(say("The heap after collections went from %s to %s.", units.Bytes(first.Bytes), units.Bytes(last.Bytes)))
	}
	// A JVM that warms up levels off; a leak goes on.
	if early, late := slope(first, middle), slope(middle, last); !floor.Rising || early <= 0 || late < early/3 || early < late/5 {
		return passed(say("The heap after collections went from %s to %s, but not at an even rate.", units.Bytes(first.Bytes), units.Bytes(last.Bytes)))
	}
	survivors := p.weighed("leak", ask{GroupBy: by("stackTrace.appFrame", "object|objectClass"), Limit: 1,
		Measures: measures(measure(protocol.OpMin, "allocationTime"), measure(protocol.OpMax, "allocationTime"))})
	suspect := survivors.top()
	if suspect.key(0).Kind == protocol.Missing { // without stacks, objects of one class need have nothing in common
		suspect = row{}
	}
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
	advice := "See what keeps these objects alive; a recording with path-to-gc-roots=true names the field."
	field, held, searched := p.holdingField(suspect.Where)
	if reachable := held >= 2 && 2*held >= survivors.Total.Events; !floor.Proven && !reachable {
		o = o.because("The old generation was hardly collected, so some of this may be garbage.")
	}
	if held >= 2 {
		o = o.because("%s keeps %s of the sampled objects alive.", quoted(field), units.Count(held))
		advice = say("Put a bound on %s, or remove what is no longer needed from it.", shortMethod(protocol.TextValue(field)))
	} else if searched {
		advice = "See what keeps these objects alive: select one under Leaks for its path to the GC root."
	}
	return o.try(advice+" A cache that is still filling looks the same.").see(leaksView, flameGraph("leak"))
}

// holdingField returns the field that keeps most of some leak candidates alive,
// and how many. It also reports whether the JVM searched for paths to GC roots.
func (p *probe) holdingField(where string) (field string, held int64, searched bool) {
	candidates, err := filter.Parse(p.rec, where)
	p.keep(err)
	counts := map[string]int64{}
	p.keep(profile.Source(p.ctx, p.rec, protocol.ProfileSpec{Selection: p.selection, Kind: "leak"}).Scan(func(b *store.Batch, _ func(int32) int64) error {
		events, err := b.Events()
		err = cmp.Or(err, candidates.Keep(b))
		if err != nil {
			return err
		}
		for _, row := range b.Rows {
			sample := events.At(int(row))
			searched = searched || sample.Field("root").Kind() == parser.Struct
			if holder := vitals.HoldingField(sample); holder != "" {
				counts[holder]++
				if counts[holder] > held {
					field, held = holder, counts[holder]
				}
			}
		}
		return nil
	}))
	return field, held, searched
}
