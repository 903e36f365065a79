package shell

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	alertIcon widget.Icon = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01"
	swapIcon  widget.Icon = "M2.5 5h11M10.5 2l3 3-3 3M13.5 11h-11M5.5 8l-3 3 3 3"
)

func (s *Shell) header() *ui.Node {
	a := s.App
	facts := s.facts()
	header := ui.El("header", "header",
		ui.Div("brand", logo(), ui.Span("", "jfrscope")),
		ui.Tag("h1", "file-name", a.Recording.Name).Tip(a.Recording.Name+", "+units.Bytes(a.Recording.Bytes)),
		s.jvmChoice(),
		ui.Span("file-facts", facts).Tip(facts))
	for slot, l := range s.loads {
		if l != nil && !l.read {
			label := "Partial"
			if l.replaces || protocol.Slot(slot) == protocol.Baseline {
				label = "Opening " + l.name
			}
			return header.Add(ui.Span("pill", label), ui.Span("header-status", l.status()), s.cancel(protocol.Slot(slot)), l.bar())
		}
	}
	if s.hideWarnings && len(s.warnings()) > 0 {
		header.Add(widget.IconButton(alertIcon, "Show what could not be read", func() { s.hideWarnings = false }))
	}
	compare := ui.Button("button quiet", "Compare", s.choosers[protocol.Baseline].Click).Tip("Open another recording to compare with")
	var swap *ui.Node
	if a.Baseline != nil {
		compare = widget.Chip("Baseline", a.Baseline.Name, s.closeBaseline)
		swap = widget.IconButton(swapIcon, "Swap the recording and its baseline", s.swap)
	}
	return header.Add(
		ui.Button("find", "", s.openPalette).Label("Go to anything").
			Add(widget.SearchIcon.Render(), ui.Span("", "Go to…"), ui.Tag("kbd", "", s.modifier+" K")),
		swap, compare, s.projectButton(),
		widget.MenuButton(a, "button quiet", "Export", s.exportMenu),
		ui.If(a.Share != nil, ui.Button("button quiet", "Share", a.Share).Tip("Save one HTML file with the viewer, the recording and your notes")),
		ui.Button("button quiet", "Open", s.choosers[protocol.Current].Click).Tip("Open another recording"))
}

func (s *Shell) exportMenu() (items []app.Command) {
	for i, export := range s.App.Exports {
		if i > 0 && i == s.App.OwnExports {
			items = append(items, app.Command{})
		}
		items = append(items, export)
	}
	return items
}

func (s *Shell) facts() string {
	a := s.App
	var facts []string
	events := a.Recording.Events
	if jvms := a.Recording.JVMs; len(jvms) == 1 {
		facts = append(facts, jvms[0].Name, jvms[0].Collector)
	} else if id := a.Selection.JVM; id != protocol.AllJVMs {
		facts, events = append(facts, jvms[id-1].Collector), jvms[id-1].Events
	}
	whole := a.Whole()
	return dotted(append(facts, units.Duration(whole.Length()), units.Plural(events, "event"), a.Clock.Date(whole.From))...)
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) (text string) {
	for _, part := range parts {
		if part != "" {
			text += " · " + part
		}
	}
	return strings.TrimPrefix(text, " · ")
}

func (s *Shell) jvmName(id protocol.JVMID) string {
	jvm := s.App.Recording.JVMs[id-1]
	pid := ""
	if jvm.PID != 0 {
		pid = "pid " + strconv.FormatInt(jvm.PID, 10)
	}
	return dotted("JVM "+strconv.Itoa(int(id)), jvm.Name, pid)
}

func (s *Shell) jvmChoice() *ui.Node {
	a := s.App
	count := len(a.Recording.JVMs)
	if count < 2 {
		return nil
	}
	options := []widget.Option{{Value: "0", Label: "All " + strconv.Itoa(count) + " JVMs"}}
	for id := 1; id <= count; id++ {
		options = append(options, widget.Option{Value: strconv.Itoa(id), Label: s.jvmName(protocol.JVMID(id))})
	}
	return widget.Select("JVM", strconv.Itoa(int(a.Selection.JVM)), func(value string) {
		id, _ := strconv.Atoi(value)
		a.SelectJVM(protocol.JVMID(id))
		if r, whole := a.Selection.Range, a.Whole(); whole.Clip(r.From, r.To) == 0 {
			a.SelectRange(protocol.Range{})
		}
	}, options...)
}

func (s *Shell) warnings() (all []string) {
	all = append(all, s.App.Recording.Warnings...)
	if baseline := s.App.Baseline; baseline != nil {
		for _, warning := range baseline.Warnings {
			all = append(all, "Baseline: "+warning)
		}
	}
	return all
}

func (s *Shell) warningBanner() *ui.Node {
	warnings := s.warnings()
	if s.hideWarnings || len(warnings) == 0 {
		return nil
	}
	showAll := ui.Button("link", "Show all "+strconv.Itoa(len(warnings)), func() {
		s.App.OpenDialog("What could not be read", "", func() *ui.Node {
			list := ui.El("ul", "warnings")
			for _, warning := range warnings {
				list.Add(ui.Tag("li", "", warning))
			}
			return list
		})
	})
	return ui.Div("banner damage", alertIcon.Render(), ui.Tag("p", "", warnings[0]), ui.If(len(warnings) > 1, showAll),
		widget.IconButton(widget.CloseIcon, "Hide this message", func() { s.hideWarnings = true })).Role("status")
}

func (s *Shell) compareBanner() *ui.Node {
	if s.twoJVMs == nil {
		return nil
	}
	first, second := s.twoJVMs[0], s.twoJVMs[1]
	return ui.Div("banner", ui.Tag("p", "", "These recordings come from different JVMs. Compare them, or merge them?"),
		widget.Actions(ui.Button("button", "Compare, with the older as baseline", func() { s.compare(first, second) }),
			ui.Button("button", "Merge", func() { s.twoJVMs = nil }))).Key("compare").Role("status")
}
