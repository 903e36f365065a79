package findings

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// busy is the share of all processors at which threads begin to queue for them.
const busy = 0.9

// cpuLoad returns the load of the JVM and of the machine, over stretches of a few seconds.
func (p *probe) cpuLoad() (jvm, machine []float64, lacking string) {
	// A JVM's first reading is all zeros.
	load := p.run(ask{Events: jdk("CPULoad"), Where: "machineTotal > 0", Buckets: p.bucketsOf(3 * second), Measures: measures(measure(protocol.OpMean, "jvmUser+jvmSystem"), measure(protocol.OpMean, "machineTotal"))}).total()
	if load.Events < 5 {
		lacking = "Needs five readings of jdk.CPULoad."
	}
	return p.backfilled(load.series(0)), p.backfilled(load.series(1)), lacking
}

// backfilled lets a reading stand for the time since the one before, which is
// what it measured. Otherwise readings that are far apart would break every run.
func (p *probe) backfilled(series []float64) []float64 {
	first := slices.IndexFunc(series, func(v float64) bool { return !math.IsNaN(v) })
	for i := len(series) - 2; i > first; i-- {
		if math.IsNaN(series[i]) && p.rec.Recorded(p.selection.JVM, p.stretch(i, i+1, len(series))) > 0 {
			series[i] = series[i+1]
		}
	}
	return series
}

// lasts reports whether a stretch is long enough to be more than a spike.
func (p *probe) lasts(r protocol.Range) bool {
	return r.Length() >= minute || r.Length() >= 9*second && p.shareOfTime(r.Length()) >= 0.1
}

func cpuSaturation(p *probe) outcome {
	jvm, _, lacking := p.cpuLoad()
	if lacking != "" {
		return notRun(lacking)
	}
	from, to := p.longestRun(len(jvm), func(i int) bool { return jvm[i] >= busy })
	when := p.stretch(from, to, len(jvm))
	if !p.lasts(when) {
		return passed(say("The JVM used %s of the machine's CPU.", units.Percent(mean(jvm))))
	}
	return found(protocol.Warning, p.during(when), "The JVM used %s of the machine's CPU for %s", units.Percent(mean(jvm[from:to])), units.Duration(when.Length())).
		because("With no processor to spare, work waits for its turn.").
		try("Make the widest parts of the CPU profile cheaper, or add processors. A batch job may be meant to run like this.").see(cpuProfile)
}
