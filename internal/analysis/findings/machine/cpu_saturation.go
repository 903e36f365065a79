package machine

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// busy is the share of all processors at which threads begin to queue for them.
const busy = 0.9

// A cpuLoad has the load of the JVM and of the machine, over stretches of a few seconds, as shares of all the machine's processors.
type cpuLoad struct {
	jvm, machine []float64
	readings     int64
}

var loads = rule.Shared(func(p *rule.Probe) cpuLoad {
	// A JVM's first reading is all zeros.
	load := p.Run(rule.Ask{
		Events: rule.JDK("CPULoad"), Where: "machineTotal > 0", Buckets: p.BucketsOf(3 * rule.Second),
		Measures: rule.Measures(rule.Measure(protocol.OpMean, "jvmUser+jvmSystem"), rule.Measure(protocol.OpMean, "machineTotal")),
	}).All()
	return cpuLoad{backfilled(p, load.Buckets(0)), backfilled(p, load.Buckets(1)), load.Events}
})

const fewestReadings = 5

var tooFewReadings = rule.CannotTell("It takes five readings of jdk.CPULoad.", protocol.Need{Event: "jdk.CPULoad"})

// backfilled lets a reading stand for the time since the one before, which is
// what it measured. Otherwise readings that are far apart would break every run.
func backfilled(p *rule.Probe, series []float64) []float64 {
	first := slices.IndexFunc(series, func(v float64) bool { return !math.IsNaN(v) })
	for i := len(series) - 2; i > first; i-- {
		if math.IsNaN(series[i]) && p.Rec.Recorded(p.Selection.JVM, p.Stretch(i, i+1, len(series))) > 0 {
			series[i] = series[i+1]
		}
	}
	return series
}

// lasts reports whether a stretch is long enough to be more than a spike.
func lasts(p *rule.Probe, r protocol.Range) bool {
	return r.Length() >= rule.Minute || r.Length() >= 9*rule.Second && p.ShareOfTime(r.Length()) >= 0.1
}

func cpuSaturation(p *rule.Probe) rule.Outcome {
	load := loads.Of(p)
	if load.readings < fewestReadings {
		return tooFewReadings
	}
	// The load is a share of the host's processors, also where a container may use only some of them.
	jvm, whose := load.jvm, "the machine's CPU"
	own, all := p.Processors(), p.Latest("CPUInformation", "hwThreads").Int()
	scale := rule.Ratio(all, own)
	// A load well over what the JVM's processors could give is on their scale already.
	if peak, _ := p.Peak(jvm); scale > 1 && peak*scale <= 1.15 {
		jvm, whose = slices.Clone(jvm), "its "+units.Plural(own, "processor")
		for i := range jvm {
			jvm[i] = min(jvm[i]*scale, 1)
		}
	}
	from, to := p.LongestRun(len(jvm), func(i int) bool { return jvm[i] >= busy })
	when := p.Stretch(from, to, len(jvm))
	if !lasts(p, when) {
		return rule.RuledOut("The JVM used %s of %s.", units.Percent(rule.Mean(jvm)), whose)
	}
	used := units.Percent(rule.Mean(jvm[from:to]))
	o := rule.Found(protocol.Warning, p.During(when), "The JVM used %s of %s for %s", used, whose, units.Duration(when.Length())).
		Because("With no processor to spare, work waits for its turn.").WithChart(p.Level("CPU of the JVM", protocol.Fraction, jvm, 0))
	blame := p.Blame(p.Within(when).Weights("cpu"))
	if 4*blame.Weight >= blame.Total {
		o = o.Because("%s has %s of the samples in that time.", blame.Method(), rule.Roughly(blame.Weight, blame.Total))
	}
	if paused, _, _ := p.Within(when).PauseShare(); paused >= 0.25 {
		o = o.PartOf("gc-overhead")
	}
	return o.Try("Make the widest parts of the CPU profile cheaper, or add processors. A batch job may be meant to run like this.").
		See(rule.CPUProfile)
}
