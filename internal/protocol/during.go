package protocol

import "strconv"

// During keeps the time that threads spent inside matching events. The zero
// During keeps everything.
type During struct {
	Event   string // a type's name
	Where   string
	Slowest float64 // if not zero, only this fraction of the matches, longest first
}

// IsSet reports whether d leaves anything out.
func (d During) IsSet() bool { return d != During{} }

// String spells d as it stands after "during" in a question, such as `slowest 10% of shop.Order where endpoint = "/cart"`.
func (d During) String() string {
	text := spellName(d.Event)
	if d.Slowest > 0 {
		text = "slowest " + strconv.FormatFloat(100*d.Slowest, 'g', 10, 64) + "% of " + text
	}
	if d.Where != "" {
		text += " where " + asCondition(d.Where)
	}
	return text
}
