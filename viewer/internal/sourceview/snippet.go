package sourceview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

const linesAround = 2

// LinkOf leads from a line of a finding's stack to its source, weighed by the finding's own profile and time.
func LinkOf(f *protocol.Finding, line protocol.StackLine) (app.ShowSource, bool) {
	frame, isJava := source.FrameOf(line.Method, line.Line)
	link := app.ShowSource{Frame: frame, Narrow: app.Narrow{Range: f.Range, Drop: app.FilterChip | app.DuringChip}}
	var events string
	for _, e := range f.Evidence {
		link.Profile.Kind, events = cmp.Or(link.Profile.Kind, e.Profile), cmp.Or(events, e.Events)
	}
	link.Profile.Kind = cmp.Or(link.Profile.Kind, events, "time")
	return link, isJava
}

// Snippets shows the few lines that findings are about. Its zero value is ready.
type Snippets struct {
	kinds  app.Query[protocol.ProfileKindList]
	byLine map[snippetKey]*snippet
}

type snippetKey struct {
	frame source.Frame
	kind  string
	span  protocol.Range
}

type snippet struct {
	lines app.Query[protocol.LineList]
	fit   fit
}

// Render returns the lines around the one that a finding blames, or nil if their file is not known.
func (s *Snippets) Render(a *app.App, finding *protocol.Finding) *ui.Node {
	blamed := slices.IndexFunc(finding.Stack, func(line protocol.StackLine) bool { return line.Own })
	if blamed < 0 {
		return nil
	}
	link, isJava := LinkOf(finding, finding.Stack[blamed])
	if !isJava || link.Frame.Line == 0 {
		return nil
	}
	found := a.FindSource(link.Frame.Class)
	f := file{frame: link.Frame, text: found.Chosen}
	switch {
	case f.text == nil && len(found.Texts) > 1:
		return ui.Div("snippet", a.Link("Choose the file of "+shortName(f.frame), link))
	case f.text == nil || f.frame.Line > len(f.text.Lines) && f.text.InlinesBeyond():
		return nil
	}
	fits := s.weigh(a, &f, link) && f.text.Misfits([]source.Sighting{{Method: f.frame.Method, Line: f.frame.Line}}) == nil
	head := a.Link(f.text.Name()+":"+strconv.Itoa(f.frame.Line), link)
	if f.list != nil {
		head.Add(ui.Span("muted", "shares of "+f.amount(f.list.Total)))
	}
	return ui.Div("snippet", head,
		ui.If(!fits, ui.Tag("p", "source-misfit", "This is probably another version of the source, so these may be the wrong lines.")),
		f.linesAround())
}

// weigh asks for the weights that the link leads to, and reports false if they show that the file is another version.
func (s *Snippets) weigh(a *app.App, f *file, link app.ShowSource) (fits bool) {
	kinds := s.kinds.Ask(a, protocol.ProfileKinds{JVM: a.Selection.JVM})
	if kinds == nil {
		return true
	}
	i := slices.IndexFunc(kinds.Kinds, func(k protocol.ProfileKind) bool { return k.ID == link.Profile.Kind && k.Events > 0 })
	if i < 0 {
		return true
	}
	f.kind = kinds.Kinds[i]
	key := snippetKey{f.frame, f.kind.ID, link.Range}
	if s.byLine == nil {
		s.byLine = map[snippetKey]*snippet{}
	}
	if s.byLine[key] == nil {
		s.byLine[key] = &snippet{}
		s.byLine[key].lines.Priority = app.Background
	}
	spec := protocol.ProfileSpec{Selection: a.Selection, Kind: f.kind.ID}
	spec.Selection.Range, spec.Selection.Where, spec.Selection.During = link.Range.Or(a.Selection.Range), "", protocol.During{}
	f.list = s.byLine[key].lines.Ask(a, protocol.ClassLines{Spec: spec, Classes: f.text.Classes})
	return f.list == nil || s.byLine[key].fit.of(*f) == ""
}

// linesAround leaves out the indent that all of them share.
func (f file) linesAround() *ui.Node {
	first, last := max(f.frame.Line-linesAround, 1), min(f.frame.Line+linesAround, len(f.text.Lines))
	indent := longestLine
	for number := first; number <= last; number++ {
		line := f.text.Lines[number-1]
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			indent = min(indent, len(line)-len(rest))
		}
	}
	rows, heaviest := ui.Div("snippet-lines"), f.heaviest()
	for number := first; number <= last; number++ {
		row := ui.Div("source-line", f.total(f.line(number), heaviest), ui.Span("source-number", strconv.Itoa(number)), code(f.text, number, indent))
		rows.Add(row.ClassIf(number == f.frame.Line, "blamed"))
	}
	return rows
}
