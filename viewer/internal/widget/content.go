package widget

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Prose returns a paragraph in which what stands between backquotes is code.
func Prose(class, text string) *ui.Node {
	paragraph := ui.El("p", class)
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			paragraph.Add(ui.Tag("code", "", part))
		} else if part != "" {
			paragraph.Add(ui.Text(part))
		}
	}
	return paragraph
}

// Empty stands where there is nothing to show. advice is [Prose] that says why, or
// which setting records the data.
func Empty(title, advice string, actions ...*ui.Node) *ui.Node {
	return ui.Div("empty", ui.Tag("p", "empty-title", title), ui.If(advice != "", Prose("", advice)),
		ui.If(len(actions) > 0, Actions(actions...)))
}

// Actions returns a wrapping row of links or buttons.
func Actions(actions ...*ui.Node) *ui.Node { return ui.Div("actions", actions...) }

// Heading returns a title with controls at its far end.
func Heading(title string, controls ...*ui.Node) *ui.Node {
	return ui.Div("heading", ui.Tag("h2", "", title), Spacer()).Add(controls...)
}

// Section returns content under a [Heading].
func Section(title string, content ...*ui.Node) *ui.Node {
	return ui.El("section", "section", Heading(title)).Add(content...)
}

// Facts lists labels and values, given in turns. It leaves out a label without a value.
func Facts(labelsAndValues ...string) *ui.Node {
	list := ui.El("dl", "facts")
	for i := 0; i+1 < len(labelsAndValues); i += 2 {
		if value := labelsAndValues[i+1]; value != "" {
			list.Add(ui.Tag("dt", "", labelsAndValues[i]), ui.Tag("dd", "", value))
		}
	}
	return list
}

// Tip returns content for [app.Declared.Tooltip]: a title over [Facts].
func Tip(title string, labelsAndValues ...string) *ui.Node {
	return ui.Div("tip", ui.Tag("div", "tip-title", title), Facts(labelsAndValues...))
}

// Swatch returns a label after a square of colour, for a div of the class "legend".
func Swatch(color paint.Color, label string) *ui.Node {
	return ui.Span("swatch", label).Style("--swatch", string(color))
}

// Name returns a Java name or a path on one line. Its package or folder is dimmed,
// and gives way first when room is short; a method's own name gives way last.
func Name(name string) *ui.Node {
	cut := strings.LastIndexByte(name, '/') + 1
	if cut == 0 || strings.Contains(name, "$$Lambda") {
		cut = 0
		for i := 0; i < len(name) && !strings.ContainsRune(" ($:", rune(name[i])); i++ {
			if name[i] >= 'A' && name[i] <= 'Z' && (i == 0 || name[i-1] == '.') {
				cut = i
				break
			}
		}
	}
	rest := ui.El("span", "name-rest")
	qualified, _, _ := strings.Cut(name[cut:], "(")
	last := cut + max(strings.LastIndexByte(qualified, '.'), 0)
	rest.Add(ui.If(last > cut, ui.Span("name-middle", name[cut:last])), ui.Span("name-last", name[last:]))
	return ui.El("span", "name", ui.If(cut > 0, ui.Span("name-prefix", name[:cut])), rest)
}

// CodeBlock returns preformatted text with a button that copies it.
func CodeBlock(a *app.App, label, text string) *ui.Node {
	return ui.Div("code-block", ui.Tag("pre", "", text), IconButton(CopyIcon, "Copy "+label, func() { a.Copy(text) }))
}
