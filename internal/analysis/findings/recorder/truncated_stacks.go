package recorder

import (
	"cmp"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// deepest is the most frames that HotSpot records, and what async-profiler records unless told otherwise.
const deepest = 2048

func truncatedStacks(p *rule.Probe) rule.Outcome {
	samples := p.Sampled("cpu")
	all := samples.Total()
	if all < rule.FewSamples {
		return rule.CannotTell(rule.Say("It takes %s CPU samples, and there are %s.", units.Count(rule.FewSamples), units.Count(all)))
	}
	// async-profiler never marks a stack as truncated, so one that has all the frames it may have counts.
	profiler := p.Settings.Get("jdk.ActiveRecording", "engine") != "" || p.Settings.Get("jdk.ActiveRecording", "event") != ""
	limit, _ := strconv.Atoi(p.Settings.Get("jdk.ActiveRecording", "jstackdepth"))
	if profiler && limit == 0 {
		return rule.CannotTell("async-profiler does not mark truncated stacks, and this version does not record their limit.")
	}
	depth := 0
	truncated := samples.Only(func(stack store.StackID) bool {
		frames := depthOf(p.Rec, stack)
		cut := p.Rec.Stacks.IsTruncated(stack) || profiler && frames >= limit
		if cut {
			depth = cmp.Or(depth, frames)
		}
		return cut
	}).Total()
	share := rule.Ratio(truncated, all)
	if share < 0.05 {
		return rule.RuledOut("%s of the CPU samples are truncated.", units.Percent(share))
	}
	o := rule.Found(rule.Grade(share >= 0.25, false), protocol.Range{}, "%s of the CPU samples have truncated stacks", units.Percent(share)).
		Because("%s of %s lost their outer frames.", units.Count(truncated), units.Plural(all, "stack")).
		Because("Self times are right, but the totals of outer methods are too low, and findings may miss the application's code.").
		See(rule.CPUProfile).Remark()
	switch {
	case profiler:
		return o.Try("Give async-profiler -j %s.", strconv.Itoa(4*limit))
	case depth >= deepest:
		return o.Try("The JVM records no deeper stacks than these. Read the inverted graph, which truncation does not harm.")
	}
	option := "-XX:FlightRecorderOptions=stackdepth=" + strconv.Itoa(min(max(4*depth, 512), deepest))
	return o.Try("Start the JVM with %s.", option).Needing(protocol.Need{JVMOption: option})
}

func depthOf(rec *store.Recording, stack store.StackID) (depth int) {
	for ; stack != store.NoStack; stack = rec.Stacks.Node(stack).Parent {
		if rec.Stacks.Node(stack).Method != store.TruncatedMethod {
			depth++
		}
	}
	return depth
}
