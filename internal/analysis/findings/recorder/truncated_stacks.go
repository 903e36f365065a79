package recorder

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func truncatedStacks(p *rule.Probe) rule.Outcome {
	samples := p.Weighed("cpu", rule.Ask{Measures: rule.Measures(rule.CountOf("stackTrace.truncated = true"))}).All()
	share := rule.Ratio(samples.Int(1), samples.Events)
	if samples.Events < rule.FewSamples {
		return rule.CannotTell(rule.Say("Needs %s CPU samples, and has %s.", units.Count(rule.FewSamples), units.Count(samples.Events)))
	} else if share < 0.05 {
		return rule.RuledOut("%s of the CPU samples are truncated.", units.Percent(share))
	}
	return rule.Found(rule.Grade(share >= 0.25, false), protocol.Range{}, "%s of the CPU samples have truncated stacks", units.Percent(share)).
		Because("%s of %s lost their outer frames. Self times are right, but the totals of outer methods are too low.", units.Count(samples.Int(1)), units.Plural(samples.Events, "stack")).
		Try(deeperStacks(p)).See(rule.CPUProfile)
}

// deeperStacks advises a depth well above the one that cut the stacks.
func deeperStacks(p *rule.Probe) string {
	const deepest = 2048 // that HotSpot records
	depth := 0
	p.Keep(profile.Source(p.Ctx, p.Rec, protocol.ProfileSpec{Selection: p.Selection, Kind: "cpu"}).Scan(func(b *store.Batch, _ func(int32) int64) error {
		for i := 0; i < len(b.Rows) && depth == 0; i++ {
			if stack := b.StackAt(b.Rows[i]); p.Rec.Stacks.IsTruncated(stack) {
				depth = len(p.Rec.Stacks.Frames(stack)) - 1
			}
		}
		return nil
	}))
	if depth >= deepest {
		return "The JVM records no deeper stacks than these. Read the inverted graph, which truncation does not harm."
	}
	return rule.Say("Start the JVM with -XX:FlightRecorderOptions:stackdepth=%s.", strconv.Itoa(min(max(4*depth, 512), deepest)))
}
