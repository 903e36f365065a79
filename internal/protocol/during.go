package protocol

import (
	"strconv"
	"strings"
)

// During keeps the time that threads spent inside matching events, or else in an entry
// point or one part of their work. The zero During keeps everything.
type During struct {
	Event   string // a type's name
	Where   string
	Slowest float64 // if not zero, only this fraction of the matches, longest first

	// In place of an event. Either may be empty.
	Entry string // an entry point, as the Requests view names it
	Part  string // own code, a library or a dependency, as the Requests view names it
}

// IsSet reports whether d leaves anything out.
func (d During) IsSet() bool { return d != During{} }

// String spells d as it stands after "during" in a question, such as `slowest 10% of shop.Order where endpoint = "/cart"`.
func (d During) String() string {
	var words []string
	add := func(given bool, text string) {
		if given {
			words = append(words, text)
		}
	}
	add(d.Slowest > 0, "slowest "+strconv.FormatFloat(100*d.Slowest, 'g', 10, 64)+"% of")
	add(d.Event != "", spellName(d.Event))
	add(d.Entry != "", "entry "+spellName(d.Entry))
	add(d.Part != "", "part "+spellName(d.Part))
	add(d.Where != "", "where "+asCondition(d.Where))
	return strings.Join(words, " ")
}
