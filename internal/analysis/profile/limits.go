package profile

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// limits is how the events of a source were picked. Only sides with equal limits compare.
type limits struct {
	query.Limits
	sampledEvent string
}

// limits returns the distinct limits of a kind's events.
func (w *weigher) limits(ctx context.Context, k *kind) (all []limits, err error) {
	if k.ofThreads { // samples make up for what the thresholds leave out
		return nil, nil
	}
	for _, p := range k.parts(w.rec, w.spec.Selection.JVM) {
		settings, err := w.rec.Settings(ctx, protocol.Selection{JVM: p.jvm, Range: w.spec.Selection.Range})
		if err != nil {
			return nil, err
		}
		found := limitsOf(settings, p.source)
		if found != (limits{}) && !slices.Contains(all, found) {
			all = append(all, found)
		}
	}
	return all, nil
}

// HowRecorded says which of a built-in kind's event types were being recorded, and within which limits.
// It is empty if none was. Counts compare only where it is equal.
func HowRecorded(rec *store.Recording, settings store.Settings, jvm protocol.JVMID, kind string) string {
	var words []string
	for _, s := range slices.Concat(builtIn(kind).families...) {
		if rec.Count(jvm, s.event) > 0 || settings.Get(s.event, "enabled") == "true" {
			words = append(words, strings.TrimSpace(s.event+" "+spell([]limits{limitsOf(settings, s)})))
		}
	}
	return strings.Join(words, ", ")
}

func limitsOf(settings store.Settings, s source) limits {
	switch event := SampledEvent(settings); {
	case s.rule == cpuEngine && event != "":
		return limits{sampledEvent: event}
	case byProfiler(settings) && (s.rule == cpuEngine || s.rule == wallEngine || s.rule == batched):
		return limits{Limits: query.Limits{Period: threadtime.ProfilerInterval(settings, s.rule != cpuEngine)}}
	default:
		return limits{Limits: query.LimitsOf(settings, s.event)}
	}
}

// words returns what follows "1,284 samples".
func (l limits) words() (words []string) {
	add := func(applies bool, text string) {
		if applies {
			words = append(words, text)
		}
	}
	span := func(nanos protocol.Nanos) string { return units.Setting(strconv.FormatInt(nanos, 10) + " ns") }
	add(l.sampledEvent != "", "of the event "+l.sampledEvent)
	add(l.Period > 0, "every "+span(l.Period))
	add(l.Threshold > 0, "of at least "+span(l.Threshold))
	add(l.Throttle != "", "throttled to "+l.Throttle)
	return words
}

func spell(all []limits) string {
	var words []string
	for _, l := range all {
		for _, word := range l.words() {
			if !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return strings.Join(words, ", ")
}

// byProfiler reports whether async-profiler made a recording.
func byProfiler(settings store.Settings) bool {
	return settings.Get("jdk.ActiveRecording", "version") != ""
}

// SampledEvent returns what async-profiler's execution samples count, if that is not time:
// "page-faults", "cache-misses" or the name of a method. Otherwise it returns "".
func SampledEvent(settings store.Settings) string {
	event := settings.Get("jdk.ActiveRecording", "event")
	if !byProfiler(settings) || slices.Contains([]string{"cpu", "itimer", "ctimer", "cpu-clock", "wall"}, event) {
		return ""
	}
	return event
}
