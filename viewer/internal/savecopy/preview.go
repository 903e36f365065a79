package savecopy

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// removals is what the user chose to remove.
type removals struct {
	scrub    protocol.Scrub
	patterns string
}

func (d *removals) chosen() protocol.Scrub {
	scrub := d.scrub
	for pattern := range strings.SplitSeq(d.patterns, ",") {
		pattern = strings.TrimSpace(pattern)
		if strings.Trim(pattern, "* ") != "" {
			scrub.Patterns = append(scrub.Patterns, pattern)
		}
	}
	return scrub
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (d *removals) render(preview *protocol.CopyPreview, mayKeepSecrets bool) *ui.Node {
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
			node.Add(ui.Span("copy-count", units.Distinct(found)+" removed"))
		default:
			node.Add(ui.Span("copy-count copy-kept", units.Distinct(found)+" kept"))
		}
		return node.Add(examples(found))
	}
	secrets := ui.Span("", "Secrets, always")
	if mayKeepSecrets {
		secrets = widget.Checkbox("Secrets", &d.scrub.Secrets)
	}
	list := ui.Div("", ui.Div("copy-row", secrets))
	for kind := range protocol.SensitivePasswords + 1 {
		list.Add(row(kind, ui.Span("copy-part", capitalised(kind.Title()))))
	}
	optional := func(kind protocol.Sensitive, on *bool) *ui.Node {
		return row(kind, widget.Checkbox(capitalised(kind.Title()), on))
	}
	list.Add(
		optional(protocol.SensitivePaths, &d.scrub.Paths),
		optional(protocol.SensitiveAddresses, &d.scrub.Addresses),
		optional(protocol.SensitiveMessages, &d.scrub.ExceptionMessages),
		optional(protocol.SensitiveDumps, &d.scrub.ThreadDumps),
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
			list.Add(ui.Div("copy-row copy-left", ui.Span("copy-line mono", left.Where).Tip(left.Where), ui.Span("copy-count", units.Distinct(left)), examples(left)).Key(left.Where))
		}
	}
	return list
}

// examples returns one line, which opens into a list.
func examples(texts protocol.Texts) *ui.Node {
	list := ui.El("ul", "mono")
	for _, example := range texts.Examples {
		list.Add(ui.Tag("li", "", example))
	}
	if len(texts.Examples) < texts.Distinct {
		list.Add(ui.Tag("li", "muted", "The first "+units.Count(int64(len(texts.Examples)))+" of "+units.Distinct(texts)))
	}
	return ui.El("details", "copy-examples", ui.Tag("summary", "copy-line mono muted", strings.Join(texts.Examples, ", ")), list)
}
