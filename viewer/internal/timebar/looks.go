// Package timebar shows where thread time went: the colours of states and parts, the bar
// that divides an amount among them, and the sentence that sums it up.
package timebar

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Looks has the look of each state, and of a span. A flame graph's leaves have the same.
var Looks = flamegraph.States

// Rest is the colour of what is too small to be named.
const Rest paint.Color = "var(--state-rest)"

// Color returns a part's colour: that of its state, in the part's own shade.
func Color(part *protocol.TimePart) paint.Color {
	color := Looks[part.State].Color
	if part.Shade == 0 {
		return color
	}
	tints := [...]struct {
		towards paint.Color
		share   float64
	}{{"var(--tint-deep)", 0.4}, {"var(--tint-pale)", 0.5}, {"var(--series-6)", 0.56}, {"var(--tint-warm)", 0.5}, {"var(--tint-deep)", 0.64}}
	tint := tints[(part.Shade-1)%len(tints)]
	return color.Mix(tint.towards, tint.share)
}

// Amount writes a time, with a mark if it is an estimate.
func Amount(spent protocol.Spent) string {
	if spent.IsEstimate() {
		return "≈ " + units.Duration(spent.Time)
	}
	return units.Duration(spent.Time)
}

// Threads writes how many threads some time comes to on average, over a length of the recording.
func Threads(time, over protocol.Nanos) string {
	mean := float64(time) / float64(over)
	switch {
	case over == 0:
		return units.Missing
	case mean > 0 && mean < 0.005:
		return "<0.01"
	case mean < 0.995:
		return strconv.FormatFloat(mean, 'f', 2, 64)
	case mean < 99.95:
		return strconv.FormatFloat(mean, 'f', 1, 64)
	default:
		return units.Count(int64(mean + 0.5))
	}
}

// Blank names the time of a thread in which nothing is drawn.
func Blank(selection protocol.Selection) string {
	if selection.During.IsSet() {
		return "Nothing in the selection"
	}
	return "Nothing recorded"
}
