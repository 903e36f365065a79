package profile

import (
	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A figure is a column of the table of methods or of the call tree.
type figure uint8

const (
	selfShare figure = iota
	selfWeight
	totalShare
	totalWeight
	totalBefore
	totalNow
	totalChange
	selfChange
	verdict
)

type description struct {
	label, tip string
	order      protocol.MethodOrder
}

const (
	selfTip  = "The stacks that end here"
	totalTip = "The stacks that pass through here, each once however often it recurses"
)

func (f figure) describe() description {
	return [...]description{
		selfShare:   {"Self %", selfTip, protocol.BySelf},
		selfWeight:  {"Self", selfTip, protocol.BySelf},
		totalShare:  {"Total %", totalTip, protocol.ByTotalWeight},
		totalWeight: {"Total", totalTip, protocol.ByTotalWeight},
		totalBefore: {"Baseline", "The total in what this is compared with", protocol.ByTotalWeight},
		totalNow:    {"Now", totalTip, protocol.ByTotalWeight},
		totalChange: {"Change", "Of the total; pp are percentage points", protocol.ByTotalChange},
		selfChange:  {"Change in self", selfTip, protocol.BySelfChange},
		verdict:     {"Significance", "Whether the change in the total is more than sampling noise", protocol.ByLargestChange},
	}[f]
}

func columns(figures []figure, weights flamegraph.Figures) (all []widget.Column) {
	for _, f := range figures {
		column := widget.Column{Label: f.describe().label, Tip: f.describe().tip, Unit: weights.ScaledUnit}
		switch f {
		case selfShare, totalShare:
			column.Unit, column.Bar = protocol.Fraction, 1
		case selfWeight, totalWeight:
			column.Unit = weights.Unit
		case totalChange:
			column.Width = 104
		case verdict:
			column.Unit, column.Width = protocol.Plain, 120
		default:
			column.Unsorted = f == totalBefore
		}
		all = append(all, column)
	}
	return all
}

func values(figures []figure, weights flamegraph.Figures, row *protocol.MethodRow) (all []protocol.Value) {
	for _, f := range figures {
		all = append(all, f.value(weights, row))
	}
	return all
}

func (f figure) value(weights flamegraph.Figures, row *protocol.MethodRow) protocol.Value {
	switch f {
	case selfShare:
		return protocol.FloatValue(float64(row.Self) / float64(weights.Total))
	case selfWeight:
		return protocol.IntValue(row.Self)
	case totalShare:
		return protocol.FloatValue(float64(row.Total) / float64(weights.Total))
	case totalWeight:
		return protocol.IntValue(row.Total)
	case totalBefore:
		return protocol.FloatValue(weights.Before(row.BaseTotal))
	case totalNow:
		return protocol.FloatValue(weights.Now(row.Total))
	case totalChange:
		return protocol.FloatValue(weights.Now(row.Total) - weights.Before(row.BaseTotal))
	case selfChange:
		return protocol.FloatValue(weights.Now(row.Self) - weights.Before(row.BaseSelf))
	default:
		if row.Significant {
			return protocol.TextValue("significant")
		}
		return protocol.TextValue("within noise")
	}
}

// cell returns nil for a figure that is written as any number is.
func (f figure) cell(weights flamegraph.Figures, row *protocol.MethodRow) *ui.Node {
	switch {
	case f == totalChange:
		return change(weights, row.Total, row.BaseTotal, row.Significant)
	case f == selfChange:
		return change(weights, row.Self, row.BaseSelf, row.SelfSignificant)
	case f == verdict && !row.Significant:
		return ui.Span("muted", "within noise")
	case f <= totalWeight && f.value(weights, row).Float() == 0:
		return ui.Span("muted", "0")
	default:
		return nil
	}
}

// change writes a difference, in the flame graph's colours unless it may be noise.
func change(weights flamegraph.Figures, now, before int64, significant bool) *ui.Node {
	text := weights.Change(now, before)
	switch {
	case !significant:
		return ui.Span("change", text).Tip("Within sampling noise")
	case weights.Now(now) > weights.Before(before):
		return ui.Span("change more", text)
	default:
		return ui.Span("change less", text)
	}
}
