package threads

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// notes says how running was sampled, and which waits could not have been recorded.
func (r *reader) notes() []string {
	if r.err != nil {
		return nil
	}
	settings, err := r.rec.Settings(r.ctx, r.selection)
	notes := []string{r.samplingNote()}
	if err != nil {
		r.err = err
	}
	thresholds := map[protocol.Nanos]string{} // with their spelling
	var off []string
	throttled := false
	for _, s := range waits {
		switch {
		case s.state == protocol.AllocationStall:
		case settings.Get(s.name, "enabled") == "false":
			off = append(off, strings.TrimPrefix(s.name, "jdk."))
		case settings.Get(s.name, "threshold") != "":
			thresholds[settings.Span(s.name, "threshold")] = units.Setting(settings.Get(s.name, "threshold"))
			throttled = throttled || strings.Contains(settings.Get(s.name, "throttle"), "/")
		}
	}
	var highest protocol.Nanos
	for threshold := range thresholds {
		highest = max(highest, threshold)
	}
	if highest > 0 && len(thresholds) == 1 {
		notes = append(notes, "waits under "+thresholds[highest]+" are not recorded")
	} else if highest > 0 {
		notes = append(notes, "waits under "+thresholds[highest]+" may be missing")
	}
	if throttled {
		notes = append(notes, "I/O events are throttled")
	}
	if off != nil {
		notes = append(notes, "turned off: "+strings.Join(off, ", "))
	}
	return notes
}

func (r *reader) samplingNote() string {
	for _, c := range r.rec.Chunks {
		sampler := runningSampler(c)
		if sampler == "" || sampler == nativeSample || !c.BelongsTo(r.selection.JVM) || !r.selection.Range.Overlaps(c.Span.From, c.Span.To) {
			continue
		}
		if sampler == cpuTimeSample {
			return "Running is estimated from CPU-time samples"
		}
		period, err := r.period(c, sampler)
		r.err = err
		return "Running is estimated from samples, at " + units.Duration(period) + " each"
	}
	return "No samples show when threads ran"
}
