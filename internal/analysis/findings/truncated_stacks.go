package findings

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func truncatedStacks(p *probe) outcome {
	samples := p.weighed("cpu", ask{Measures: measures(countOf("stackTrace.truncated = true"))}).total()
	share := ratio(samples.int(1), samples.Events)
	if samples.Events < fewSamples {
		return notRun(say("Needs %s CPU samples, and has %s.", units.Count(fewSamples), units.Count(samples.Events)))
	} else if share < 0.05 {
		return passed(say("%s of the CPU samples are truncated.", units.Percent(share)))
	}
	return found(grade(share >= 0.25, false), protocol.Range{}, "%s of the CPU samples have truncated stacks", units.Percent(share)).
		because("%s of %s lost their outer frames. Self times are right, but the totals of outer methods are too low.", units.Count(samples.int(1)), units.Plural(samples.Events, "stack")).
		try(p.deeperStacks()).see(cpuProfile)
}

// deeperStacks advises a depth well above the one that cut the stacks.
func (p *probe) deeperStacks() string {
	const deepest = 2048 // that HotSpot records
	depth := 0
	p.keep(profile.Source(p.ctx, p.rec, protocol.ProfileSpec{Selection: p.selection, Kind: "cpu"}).Scan(func(b *store.Batch, _ func(int32) int64) error {
		for i := 0; i < len(b.Rows) && depth == 0; i++ {
			if stack := b.StackAt(b.Rows[i]); p.rec.Stacks.IsTruncated(stack) {
				depth = len(p.rec.Stacks.Frames(stack)) - 1
			}
		}
		return nil
	}))
	if depth >= deepest {
		return "The JVM records no deeper stacks than these. Read the inverted graph, which truncation does not harm."
	}
	return say("Start the JVM with -XX:FlightRecorderOptions:stackdepth=%s.", strconv.Itoa(min(max(4*depth, 512), deepest)))
}
