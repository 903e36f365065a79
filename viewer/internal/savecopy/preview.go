package savecopy

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

var secretTitles = [...]string{
	protocol.SensitiveEnvironment: "Environment variables",
	protocol.SensitiveProperties:  "System and security properties",
	protocol.SensitiveArguments:   "JVM and program arguments",
	protocol.SensitiveProcesses:   "Processes",
	protocol.SensitiveNames:       "User and host names",
	protocol.SensitivePasswords:   "Passwords in other text",
}

func (d *dialog) renderRemovals(preview *protocol.CopyPreview) *ui.Node {
	row := func(kind protocol.Sensitive, title *ui.Node) *ui.Node {
		node := ui.Div("copy-row", title)
		if preview == nil {
			return node
		}
		found := preview.Found[kind]
		switch {
		case found.Distinct == 0 && kind == protocol.SensitivePatterns && d.patterns == "":
			return node.Add(ui.Span("copy-hint muted", "Parted by commas; * matches up to a space"))
		case found.Distinct == 0:
			return node.Add(ui.Span("copy-hint muted", "None found"))
		case kind == protocol.SensitivePatterns || d.scrub.Removes(kind):
			node.Add(ui.Span("copy-count", count(found)+" removed"))
		default:
			node.Add(ui.Span("copy-count copy-kept", count(found)+" kept"))
		}
		return node.Add(examples(found))
	}
	list := ui.Div("", ui.Div("copy-row", widget.Checkbox("Secrets", &d.scrub.Secrets)))
	for kind, title := range secretTitles {
		list.Add(row(protocol.Sensitive(kind), ui.Span("copy-part", title)))
	}
	list.Add(
		row(protocol.SensitivePaths, widget.Checkbox("File paths", &d.scrub.Paths)),
		row(protocol.SensitiveAddresses, widget.Checkbox("IP addresses, URLs and e-mail", &d.scrub.Addresses)),
		row(protocol.SensitiveMessages, widget.Checkbox("Exception messages", &d.scrub.ExceptionMessages)),
		row(protocol.SensitiveDumps, widget.Checkbox("Thread dumps", &d.scrub.ThreadDumps)),
		row(protocol.SensitivePatterns, widget.Field("Your own text: acme, cust-*", &d.patterns)))
	if preview != nil && len(preview.InTypes) > 0 {
		list.Add(ui.Tag("p", "copy-note copy-kept", "Your text stays in the names and descriptions of these event types: "+firstFew(preview.InTypes)))
	}
	return list
}

func firstFew(names []string) string {
	const few = 4
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:few], ", ") + " and " + units.Count(int64(len(names)-few)) + " more"
}

func renderRemains(preview *protocol.CopyPreview) *ui.Node {
	list := ui.Div("", ui.Tag("p", "copy-note muted",
		"The copy keeps all numbers and times, the names of classes, methods and event types, and this text:"))
	if preview != nil {
		for _, left := range preview.Remaining {
			list.Add(ui.Div("copy-row copy-left", ui.Span("copy-line mono", left.Where).Tip(left.Where), ui.Span("copy-count", count(left)), examples(left)).Key(left.Where))
		}
	}
	return list
}

func count(texts protocol.Texts) string {
	if texts.More {
		return units.Count(int64(texts.Distinct)) + "+"
	}
	return units.Count(int64(texts.Distinct))
}

// examples returns one line, which opens into a list.
func examples(texts protocol.Texts) *ui.Node {
	list := ui.El("ul", "mono")
	for _, example := range texts.Examples {
		list.Add(ui.Tag("li", "", example))
	}
	if len(texts.Examples) < texts.Distinct {
		list.Add(ui.Tag("li", "muted", "The first "+units.Count(int64(len(texts.Examples)))+" of "+count(texts)))
	}
	return ui.El("details", "copy-examples", ui.Tag("summary", "copy-line mono muted", strings.Join(texts.Examples, ", ")), list)
}
