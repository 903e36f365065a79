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

// cpuLoad returns the load of the JVM and of the machine, over stretches of a few seconds.
func cpuLoad(p *rule.Probe) (jvm, machine []float64, lacking string) {
	// A JVM's first reading is all zeros.
	load := p.Run(rule.Ask{Events: rule.JDK("CPULoad"), Where: "machineTotal > 0", Buckets: p.BucketsOf(3 * rule.Second), Measures: rule.Measures(rule.Measure(protocol.OpMean, "jvmUser+jvmSystem"), rule.Measure(protocol.OpMean, "machineTotal"))}).All()
	if load.Events < 5 {
		lacking = "Needs five readings of jdk.CPULoad."
	}
	return backfilled(p, load.Buckets(0)), backfilled(p, load.Buckets(1)), lacking
}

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
	jvm, _, lacking := cpuLoad(p)
	if lacking != "" {
		return rule.CannotTell(lacking)
	}
	from, to := p.LongestRun(len(jvm), func(i int) bool { return jvm[i] >= busy })
	when := p.Stretch(from, to, len(jvm))
	if !lasts(p, when) {
		return rule.RuledOut("The JVM used %s of the machine's CPU.", units.Percent(rule.Mean(jvm)))
	}
	return rule.Found(protocol.Warning, p.During(when), "The JVM used %s of the machine's CPU for %s", units.Percent(rule.Mean(jvm[from:to])), units.Duration(when.Length())).
		Because("With no processor to spare, work waits for its turn.").
		Try("Make the widest parts of the CPU profile cheaper, or add processors. A batch job may be meant to run like this.").See(rule.CPUProfile)
}
