package flamegraph

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Figures writes the weights of one profile.
type Figures struct{ *protocol.ProfileSummary }

// Compared reports whether the profile has a baseline.
func (f Figures) Compared() bool { return f.ScaledPer != "" }

// Weight writes a weight: "1,284" or "1.24 GiB".
func (f Figures) Weight(weight int64) string { return units.Format(protocol.IntValue(weight), f.Unit) }

// Amount is Weight with the noun of a count: "1,284 samples".
func (f Figures) Amount(weight int64) string {
	if f.Noun != "" {
		return units.Plural(weight, f.Noun)
	}
	return f.Weight(weight)
}

// WithShare writes a weight and its share of the profile: "38.5% · 494 samples".
func (f Figures) WithShare(weight int64) string {
	if weight == 0 {
		return "0"
	}
	return units.Share(weight, f.Total) + " · " + f.Amount(weight)
}

// Caution says if there are so few samples that their shares are mostly chance.
func (f Figures) Caution() string {
	const enough = 100 // a share's 95% interval is then within ±10 points
	if f.Noun != "sample" || f.Total >= enough || f.Compared() {
		return ""
	}
	return "Only " + units.Plural(f.Total, f.Noun) + ": shares are rough"
}

// Now returns a weight of the main side, made comparable.
func (f Figures) Now(weight int64) float64 { return float64(weight) * f.Scale }

// Before returns a weight of the baseline, made comparable.
func (f Figures) Before(weight int64) float64 { return float64(weight) * f.BaseScale }

// Scaled writes what Now or Before returned.
func (f Figures) Scaled(value float64) string { return units.Number(value, f.ScaledUnit) }

// Change writes the difference between two weights, with its sign. That of two
// shares is in percentage points.
func (f Figures) Change(now, before int64) string {
	change := f.Now(now) - f.Before(before)
	if math.Abs(change) <= 1e-12*f.Now(now) {
		return "0"
	}
	text := f.Scaled(math.Abs(change))
	if text[0] == '<' {
		return "≈0"
	}
	if f.ScaledUnit == protocol.Fraction {
		text = text[:len(text)-len("%")] + " pp"
	}
	if change < 0 {
		return "−" + text
	}
	return "+" + text
}

// Facts returns labels and values that describe a row, for widget.Facts.
func (f Figures) Facts(row protocol.MethodRow) []string {
	if !f.Compared() {
		return []string{"Total", f.WithShare(row.Total), "Self", f.WithShare(row.Self)}
	}
	side := func(scaled float64, weight int64) string {
		return f.Scaled(scaled) + " " + f.ScaledPer + " · " + f.Amount(weight)
	}
	change := f.Change(row.Total, row.BaseTotal)
	if !row.Significant && change != "0" {
		change += ", within noise"
	}
	return []string{
		"Baseline", side(f.Before(row.BaseTotal), row.BaseTotal), "Now", side(f.Now(row.Total), row.Total),
		"Change", change, "Change in self", f.Change(row.Self, row.BaseSelf),
	}
}
