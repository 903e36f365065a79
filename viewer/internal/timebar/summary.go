package timebar

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Summary returns the sentence, the bar and the legend of all working time. open is called with a part that is clicked.
func Summary(b *protocol.TimeBreakdown, open func(part string)) *ui.Node {
	const mostParts = 6
	segments := make([]Segment, len(b.Parts))
	for i := range b.Parts {
		part := &b.Parts[i]
		segments[i] = Of(&part.TimePart, part.Spent)
		segments[i].Open = func() { open(part.Name) }
	}
	segments = Largest(segments, b.Spent, mostParts)
	return ui.Div("time-summary", widget.Prose("time-sentence", Sentence(b)), Bar(segments, b.Time), Legend(segments, b.Time))
}

// Sentence says where most working time went, and how busy the threads were. It is [widget.Prose].
func Sentence(b *protocol.TimeBreakdown) string {
	if len(b.Parts) == 0 {
		return "No thread is known to have worked in this selection."
	}
	index := Leading(b.Parts, b.Recorded)
	lead := &b.Parts[index]
	doing := lead.Phrase
	if first := slices.IndexFunc(b.Cells, func(cell protocol.TimeCell) bool { return cell.Part == index }); first >= 0 {
		doing = Doing(lead, &b.Cells[first])
	}
	var forOthers protocol.Spent
	for _, part := range b.Parts[1:] {
		if part.State == protocol.OtherThreads {
			forOthers.Add(part.Spent)
		}
	}
	if forOthers.Time > lead.Time && lead.State != protocol.OtherThreads {
		doing += ", and " + Share(forOthers, b.Time) + " waiting for each other"
	}
	return "Working threads spent " + Share(lead.Spent, b.Time) + " of their time " + doing + ". On average, " + Working(b.Time, b.Recorded) + "."
}

// Leading returns the index of the part to name first. Waiting for other threads ranks below the
// work that it waits for, unless there is hardly any such work, as in a hang.
func Leading(parts []protocol.PartTime, recorded protocol.Nanos) int {
	forOthers := slices.IndexFunc(parts, func(part protocol.PartTime) bool { return part.State == protocol.OtherThreads })
	if forOthers > 0 && parts[0].Time < min(recorded, parts[forOthers].Time)/10 {
		return forOthers
	}
	return 0
}

// Working says how many threads some working time comes to.
func Working(time, over protocol.Nanos) string {
	if time < over/200 {
		return "hardly any thread was working"
	}
	return Threads(time, over) + " threads were working"
}

// Doing returns a part's phrase, with the site of one of its cells if that has most of its time.
func Doing(part *protocol.PartTime, cell *protocol.TimeCell) string {
	if cell.SiteTime <= part.Time/2 {
		return part.Phrase
	}
	return WithSite(part.Phrase, ", mostly at ", cell.Site)
}

// WithSite joins a site, if there is one, to a phrase, and does not name its method twice.
func WithSite(phrase, joint, site string) string {
	if site == "" {
		return phrase
	}
	method, _, _ := strings.Cut(site, ":")
	return strings.TrimSuffix(phrase, " in "+Code(method)) + joint + Code(site)
}

// Share writes an amount as a part of a total, for a sentence.
func Share(spent protocol.Spent, total protocol.Nanos) string {
	if spent.IsEstimate() && spent.Time < total {
		return "about " + roughShare(spent.Time, total)
	}
	return units.Share(spent.Time, total)
}

// roughShare has no more digits than an estimate can bear.
func roughShare(part, total protocol.Nanos) string {
	switch percent := 100 * float64(part) / float64(total); {
	case percent >= 0.95 && percent < 99.5:
		return strconv.FormatFloat(percent, 'f', 0, 64) + "%"
	case percent >= 0.05 && percent < 0.95:
		return strconv.FormatFloat(percent, 'f', 1, 64) + "%"
	default:
		return units.Share(part, total)
	}
}

// Caution returns the note that there is too little to go on, or nil.
func Caution(b *protocol.TimeBreakdown) *ui.Node {
	return ui.If(b.Caution != "", widget.Prose("time-caution", b.Caution).Role("note"))
}
