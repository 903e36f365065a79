package findingtext

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// DirectionHeading names the part of a list that a change stands in.
func DirectionHeading(direction protocol.Direction) string {
	return [...]string{protocol.Worse: "Regressions", protocol.Better: "Improvements", protocol.Different: "Other differences"}[direction]
}

// RegressionVerdict is what a list says in place of a fault, and empty if it has one.
func RegressionVerdict(list *protocol.RegressionList) string {
	switch {
	case list.Worst() > protocol.Info:
		return ""
	case slices.ContainsFunc(list.Changes, func(c protocol.Change) bool { return c.Severity > protocol.Info }):
		return "No regression but those that the project file accepts."
	case slices.ContainsFunc(list.Changes, func(c protocol.Change) bool { return c.Direction == protocol.Worse }):
		return "No regression is large enough for a warning."
	case list.Sparse:
		return "No regression shows, but too little was recorded to rule one out."
	default:
		return "No regression stands out from the noise."
	}
}

// Factor words how an amount changed: "×3.1", "−40%", "new".
func Factor(a protocol.Amount) string {
	switch {
	case a.Before == 0:
		return "new"
	case a.Now == 0:
		return "gone"
	case a.Now >= 2*a.Before:
		return "×" + units.Number(a.Now/a.Before, protocol.Count)
	case a.Now >= a.Before:
		return units.Plus(units.Percent(a.Now/a.Before - 1))
	default:
		return "−" + units.Percent(1-a.Now/a.Before)
	}
}

// RegressionDocument words a list for a pull request or a terminal. The names say what the two sides are.
func RegressionDocument(name, baselineName string, list *protocol.RegressionList) document.Document {
	var d document.Document
	d.Heading(1, document.Text("What changed from "+baselineName+" to "+name))
	d.Paragraph(document.Muted(list.Basis))
	if verdict := RegressionVerdict(list); verdict != "" {
		d.Paragraph(document.Strong(verdict))
	}
	for i := range list.Changes {
		c := &list.Changes[i]
		if i == 0 || c.Direction != list.Changes[i-1].Direction {
			d.Heading(2, document.Text(DirectionHeading(c.Direction)))
		}
		addChange(&d, c)
	}
	if list.Notes != nil {
		d.Heading(2, document.Text("Limits of this comparison"))
		d.Add(bullets(list.Notes))
	}
	return d
}

func addChange(d *document.Document, c *protocol.Change) {
	if c.Direction == protocol.Worse {
		d.Heading(3, document.Badge(c.Severity), document.Text(c.Title))
	} else {
		d.Heading(3, document.Text(c.Title))
	}
	if c.Accepted {
		d.Paragraph(document.Muted(strings.TrimSuffix("Accepted: "+c.AcceptedReason, ": ")))
	}
	d.Paragraph(document.Text(c.Detail))
	if len(c.Amounts) > 1 {
		table := document.Table{Columns: []document.Column{
			{Label: "Amount"}, {Label: "Baseline", Numeric: true}, {Label: "Now", Numeric: true}, {Label: "Change", Numeric: true},
		}}
		for _, a := range c.Amounts {
			table.Rows = append(table.Rows, []string{a.Label, units.Number(a.Before, a.Unit), units.Number(a.Now, a.Unit), Factor(a)})
		}
		d.Add(table)
	}
	if c.Stack != nil && c.Severity > protocol.Info {
		var lines document.Stack
		for _, line := range c.Stack {
			lines = append(lines, StackLine(line, false))
		}
		d.Add(lines)
	}
	if c.Symptoms != nil {
		d.Paragraph(document.Text("It also shows as:"))
		d.Add(bullets(c.Symptoms))
	}
	if c.Advice != "" {
		d.Paragraph(document.Strong("Fix:"), document.Text(" "+c.Advice))
	}
}

func bullets(texts []string) (list document.List) {
	for _, text := range texts {
		list = append(list, document.Paragraph{document.Text(text)})
	}
	return list
}
