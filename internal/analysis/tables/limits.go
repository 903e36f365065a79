package tables

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A limit is one way in which the recorder left out events. Exactly one field is set.
type limit struct {
	threshold protocol.Nanos
	throttle  string
	waiting   protocol.Nanos // async-profiler records a wait once so much waiting has added up
	sampled   bool           // by an agent, which does not say how
}

// limitsOf lists what hides some events of the types. The order is that of the types.
func (j *job) limitsOf(ctx context.Context, types []string) (limits []limit, err error) {
	settings, err := j.rec.Settings(ctx, j.selection)
	add := func(l limit) {
		if l != (limit{}) && !slices.Contains(limits, l) {
			limits = append(limits, l)
		}
	}
	for _, name := range types {
		switch name {
		case "jdk.JavaMonitorEnter", "jdk.ThreadPark":
			interval, _ := strconv.ParseInt(settings.Get("jdk.JavaMonitorEnter", "lock"), 10, 64)
			add(limit{waiting: max(interval, 0)})
		case "datadog.ExceptionSample":
			add(limit{sampled: true})
		}
		own := query.LimitsOf(settings, name)
		add(limit{threshold: own.Threshold})
		add(limit{throttle: own.Throttle})
	}
	return limits, err
}

// limits lists what makes a source's counts and sums lower bounds.
func (j *job) limits(ctx context.Context, s *source) ([]limit, error) {
	if !s.losesToLimits() {
		return nil, nil
	}
	return j.limitsOf(ctx, j.types(s))
}

func (s *source) losesToLimits() bool { return !s.estimated && !s.all && s.keep == protocol.InRange }

func wordLimits(limits []limit) string {
	var words []string
	for _, l := range limits {
		switch {
		case l.threshold > 0:
			words = append(words, "of at least "+roundDuration(l.threshold))
		case l.waiting > 0:
			words = append(words, "sampled every "+units.Duration(l.waiting)+" of waiting")
		case l.sampled:
			words = append(words, "sampled by the agent")
		default:
			words = append(words, "throttled to "+l.throttle)
		}
	}
	return strings.Join(words, ", ")
}

func roundDuration(d protocol.Nanos) string {
	return strings.NewReplacer(".00 ", " ", ".0 ", " ").Replace(units.Duration(d))
}
