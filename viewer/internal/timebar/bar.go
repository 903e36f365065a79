package timebar

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A Segment is one part of a bar.
type Segment struct {
	protocol.Spent
	Label string
	Color paint.Color
	Open  func() // on a click, if set
}

// Of returns the segment of a part.
func Of(part *protocol.TimePart, spent protocol.Spent) Segment {
	return Segment{Spent: spent, Label: part.Name, Color: Color(part)}
}

// Largest returns the largest segments of a total in their order, up to a number of them, and one for all the rest.
func Largest(segments []Segment, total protocol.Spent, most int) (kept []Segment) {
	const leastShare = 200 // one in this many
	rest, least := total, total.Time/leastShare
	if len(segments) > most {
		bySize := slices.SortedFunc(slices.Values(segments), func(a, b Segment) int { return cmp.Compare(b.Time, a.Time) })
		least = max(least, bySize[most-1].Time)
	}
	for _, segment := range segments {
		if len(kept) < most && segment.Time >= least {
			kept = append(kept, segment)
			rest.Time -= segment.Time
			rest.Measured -= segment.Measured
		}
	}
	if rest.Time > 0 {
		kept = append(kept, Segment{Spent: rest, Label: "other", Color: Rest})
	}
	return kept
}

func (s *Segment) tip(total protocol.Nanos) string {
	return s.Label + ": " + Amount(s.Spent) + " (" + units.Share(s.Time, total) + ")"
}

// Bar returns the segments of a total, side by side. A [Legend] or a table must say the same in words.
func Bar(segments []Segment, total protocol.Nanos) *ui.Node {
	bar := ui.Div("time-bar").State("aria-hidden", true)
	for _, segment := range segments {
		if segment.Time <= 0 {
			continue
		}
		share := strconv.FormatFloat(1000*float64(segment.Time)/float64(total), 'f', 2, 64)
		node := ui.Div("").Style("flex-grow", share).Style("background", string(segment.Color)).Tip(segment.tip(total))
		if segment.Open != nil {
			node.ClassIf(true, "opens").OnClick(segment.Open)
		}
		bar.Add(node)
	}
	return bar
}

// Legend lists the segments with their shares.
func Legend(segments []Segment, total protocol.Nanos) *ui.Node {
	legend := ui.El("ul", "legend time-legend")
	for _, segment := range segments {
		share := units.Share(segment.Time, total)
		if segment.IsEstimate() {
			share = "≈ " + roughShare(segment.Time, total)
		}
		item := ui.El("span", "time-part")
		if segment.Open != nil {
			item = ui.Button("time-part", "", segment.Open)
		}
		legend.Add(ui.El("li", "", item.Add(widget.Swatch(segment.Color, segment.Label+" "), ui.Span("time-share", share)).Tip(segment.tip(total))))
	}
	return legend
}

// Code marks a name from the recording for [widget.Prose].
func Code(name string) string { return "`" + strings.ReplaceAll(name, "`", "'") + "`" }

// Plain takes those marks out again.
func Plain(prose string) string { return strings.ReplaceAll(prose, "`", "") }

// Stacked returns series of threads as stacked bars, with one more for what they leave of a total.
func Stacked(series []widget.Series, total []float64) []widget.Series {
	rest := widget.Series{Label: "other", Color: Rest, Values: slices.Clone(total)}
	for _, s := range series {
		for i, threads := range s.Values {
			rest.Values[i] -= threads
		}
	}
	for i, threads := range rest.Values {
		if threads < total[i]*1e-6 { // rounding
			rest.Values[i] = 0
		}
	}
	if rest.Peak() > 0 {
		series = append(series, rest)
	}
	for i := range series {
		series[i].Shape, series[i].Stacked = widget.Bars, true
	}
	return series
}
