package memory

import (
	"cmp"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

func heapGrowth(p *rule.Probe) rule.Outcome {
	all := p.Collections()
	floor := javaheap.HeapFloor(all)
	points := floor.Points
	if len(points) < 4 {
		return rule.CannotTell("Needs four collections with jdk.GCHeapSummary.")
	}
	first, middle, last := points[0], points[len(points)/2], points[len(points)-1]
	growth := last.Bytes - first.Bytes
	slope := func(a, b javaheap.FloorPoint) float64 { return rule.Ratio(b.Bytes-a.Bytes, b.At-a.At) }
	if growth < max(8*rule.MiB, first.Bytes/10) {
		return rule.RuledOut("The heap after collections went from %s to %s.", units.Bytes(first.Bytes), units.Bytes(last.Bytes))
	}
	// A JVM that warms up levels off; a leak goes on.
	if early, late := slope(first, middle), slope(middle, last); !floor.Rising || early <= 0 || late < early/3 || early < late/5 {
		return rule.RuledOut("The heap after collections went from %s to %s, but not at an even rate.", units.Bytes(first.Bytes), units.Bytes(last.Bytes))
	}
	survivors := p.Weighed("leak", rule.Ask{GroupBy: rule.By("stackTrace.appFrame", "object|objectClass"), Limit: 1,
		Measures: rule.Measures(rule.Measure(protocol.OpMin, "allocationTime"), rule.Measure(protocol.OpMax, "allocationTime"))})
	suspect := survivors.Top()
	if suspect.Key(0).Kind == protocol.Missing { // without stacks, objects of one class need have nothing in common
		suspect = rule.Row{}
	}
	steadySuspect := suspect.Events >= 5 && 3*suspect.Events >= survivors.Total.Events && suspect.Int(2)-suspect.Int(1) >= (last.At-first.At)/2
	limit := p.Latest("GCHeapConfiguration", "maxSize").Int()
	hoursLeft := float64(limit-last.Bytes) / floor.PerHour
	leaks := (steadySuspect || floor.Proven && p.Age(first.At) >= 5*rule.Minute && last.At-first.At >= rule.Minute) && hoursLeft < 48
	o := rule.Found(rule.Grade(leaks, leaks && floor.Proven && rule.Ratio(last.Bytes, limit) >= 0.9), protocol.Range{}, "The heap after collections grew by %s", units.Bytes(growth)).
		Because("It rose steadily from %s to %s in %s, or %s an hour.", units.Bytes(first.Bytes), units.Bytes(last.Bytes), units.Duration(last.At-first.At), units.Bytes(int64(floor.PerHour)))
	if leaks && hoursLeft > 0 {
		o = o.Because("At that rate it reaches its limit of %s in %s.", units.Bytes(limit), units.Duration(int64(hoursLeft*float64(time.Hour))))
	}
	if suspect.Events >= 2 {
		o = o.Because("%s of the %s sampled objects that stayed alive are %s from %s.", units.Count(suspect.Events), units.Count(survivors.Total.Events), rule.Name(suspect.Key(1)), rule.Method(suspect.Key(0)))
	}
	advice := "See what keeps these objects alive; a recording with path-to-gc-roots=true names the field."
	field, held, searched := holdingField(p, suspect.Where)
	if reachable := held >= 2 && 2*held >= survivors.Total.Events; !floor.Proven && !reachable {
		o = o.Because("The old generation was hardly collected, so some of this may be garbage.")
	}
	if held >= 2 {
		o = o.Because("%s keeps %s of the sampled objects alive.", rule.Quoted(field), units.Count(held))
		advice = rule.Say("Put a bound on %s, or remove what is no longer needed from it.", rule.ShortMethod(protocol.TextValue(field)))
	} else if searched {
		advice = "See what keeps these objects alive: select one under Leaks for its path to the GC root."
	}
	return o.Try(advice+" A cache that is still filling looks the same.").See(rule.LeaksView, rule.FlameGraph("leak"))
}

// holdingField returns the field that keeps most of some leak candidates alive,
// and how many. It also reports whether the JVM searched for paths to GC roots.
func holdingField(p *rule.Probe, where string) (field string, held int64, searched bool) {
	candidates, err := filter.Parse(p.Rec, where)
	p.Keep(err)
	counts := map[string]int64{}
	p.Keep(profile.Source(p.Ctx, p.Rec, protocol.ProfileSpec{Selection: p.Selection, Kind: "leak"}).Scan(func(b *store.Batch, _ func(int32) int64) error {
		events, err := b.Events()
		err = cmp.Or(err, candidates.Keep(b))
		if err != nil {
			return err
		}
		for _, row := range b.Rows {
			sample := events.At(int(row))
			searched = searched || sample.Field("root").Kind() == parser.Struct
			if holder := javaheap.HoldingField(sample); holder != "" {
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
