package query

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Limits is what the recorder's settings leave out of an event type. Equal limits
// compare as equal, however their settings were spelt. Zero is no limit.
type Limits struct {
	Threshold protocol.Nanos // shorter events were dropped
	Period    protocol.Nanos // between readings or samples
	Throttle  string         // a rate, such as "300/s"
}

// LimitsOf reads the limits of an event type.
func LimitsOf(settings store.Settings, eventType string) Limits {
	limits := Limits{Threshold: settings.Span(eventType, "threshold"), Period: settings.Span(eventType, "period")}
	if throttle := units.Setting(settings.Get(eventType, "throttle")); strings.Contains(throttle, "/") {
		limits.Throttle = throttle
	} else if limits.Period == 0 {
		limits.Period = settings.Span(eventType, "throttle") // the CPU-time sampler takes a period there
	}
	return limits
}

// DropEvents reports whether counts and sums of the type are only lower bounds.
func (l Limits) DropEvents() bool { return l.Threshold > 0 || l.Throttle != "" }
