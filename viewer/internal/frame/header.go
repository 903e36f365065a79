package frame

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const alertIcon widget.Icon = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01"

func (f *Frame) header() *ui.Node {
	a := f.App
	facts := f.facts()
	header := ui.El("header", "header",
		ui.Div("brand", logo(), ui.Span("", "jfrscope")),
		ui.Tag("h1", "file-name", a.Recording.Name).Tip(a.Recording.Name+", "+units.Bytes(a.Recording.Bytes)),
		f.jvmChoice(),
		ui.Span("file-facts", facts).Tip(facts))
	for slot, l := range f.loads {
		if l != nil && !l.read {
			label := [...]string{"Partial", "Baseline"}[slot]
			return header.Add(ui.Span("pill", label), ui.Span("header-status", l.status()), f.cancel(protocol.Slot(slot)), l.bar())
		}
	}
	if f.hideWarnings && len(f.warnings()) > 0 {
		header.Add(widget.IconButton(alertIcon, "Show what could not be read", func() { f.hideWarnings = false }))
	}
	compare := ui.Button("button quiet", "Compare", f.choosers[protocol.Baseline].Click).Tip("Open another recording as the baseline")
	if a.Baseline != nil {
		compare = widget.Chip("Baseline", a.Baseline.Name, func() { f.close(protocol.Baseline) })
	}
	return header.Add(
		ui.Button("find", "", f.openPalette).Label("Go to anything").
			Add(widget.SearchIcon.Render(), ui.Span("", "Go to…"), ui.Tag("kbd", "", f.modifier+" K")),
		compare,
		widget.MenuButton(a, "button quiet", "Export", f.exportMenu),
		ui.Button("button quiet", "Open", f.choosers[protocol.Current].Click).Tip("Open another recording"))
}

func (f *Frame) exportMenu() (items []app.Command) {
	for i, export := range f.App.Exports {
		if i > 0 && i == f.App.OwnExports {
			items = append(items, app.Command{})
		}
		items = append(items, export)
	}
	return items
}

func (f *Frame) facts() string {
	a := f.App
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

func (f *Frame) jvmName(id protocol.JVMID) string {
	jvm := f.App.Recording.JVMs[id-1]
	pid := ""
	if jvm.PID != 0 {
		pid = "pid " + strconv.FormatInt(jvm.PID, 10)
	}
	return dotted("JVM "+strconv.Itoa(int(id)), jvm.Name, pid)
}

func (f *Frame) jvmChoice() *ui.Node {
	a := f.App
	count := len(a.Recording.JVMs)
	if count < 2 {
		return nil
	}
	options := []widget.Option{{Value: "0", Label: "All " + strconv.Itoa(count) + " JVMs"}}
	for id := 1; id <= count; id++ {
		options = append(options, widget.Option{Value: strconv.Itoa(id), Label: f.jvmName(protocol.JVMID(id))})
	}
	return widget.Select("JVM", strconv.Itoa(int(a.Selection.JVM)), func(value string) {
		id, _ := strconv.Atoi(value)
		a.SelectJVM(protocol.JVMID(id))
		if r, whole := a.Selection.Range, a.Whole(); whole.Clip(r.From, r.To) == 0 {
			a.SelectRange(protocol.Range{})
		}
	}, options...)
}

func (f *Frame) warnings() (all []string) {
	all = append(all, f.App.Recording.Warnings...)
	if baseline := f.App.Baseline; baseline != nil {
		for _, warning := range baseline.Warnings {
			all = append(all, "Baseline: "+warning)
		}
	}
	return all
}

func (f *Frame) warningBanner() *ui.Node {
	warnings := f.warnings()
	if f.hideWarnings || len(warnings) == 0 {
		return nil
	}
	showAll := ui.Button("link", "Show all "+strconv.Itoa(len(warnings)), func() {
		f.App.OpenDialog("What could not be read", "", func() *ui.Node {
			list := ui.El("ul", "warnings")
			for _, warning := range warnings {
				list.Add(ui.Tag("li", "", warning))
			}
			return list
		})
	})
	return ui.Div("banner damage", alertIcon.Render(), ui.Tag("p", "", warnings[0]), ui.If(len(warnings) > 1, showAll),
		widget.IconButton(widget.CloseIcon, "Hide this message", func() { f.hideWarnings = true })).Role("status")
}

func (f *Frame) compareBanner() *ui.Node {
	if f.twoJVMs == nil {
		return nil
	}
	first, second := f.twoJVMs[0], f.twoJVMs[1]
	return ui.Div("banner", ui.Tag("p", "", "These recordings come from different JVMs. Compare them, or merge them?"),
		widget.Actions(ui.Button("button", "Compare, with "+first.Name+" as baseline", func() { f.compare(first, second) }),
			ui.Button("button", "Compare, with "+second.Name+" as baseline", func() { f.compare(second, first) }),
			ui.Button("button", "Merge", func() { f.twoJVMs = nil }))).Key("compare").Role("status")
}
