package profile

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func (v *view) toolbar(searchError string) *ui.Node {
	titles := []string{"Flame", "Tree", "Methods", "Callers", "Heat map"}
	titles[methodsTab] = v.symbolNoun().plural
	if v.otherSide() != nil {
		titles[methodsTab] = "Changes"
		titles = append(titles, "Causes")
	}
	tabs := widget.Tabs("Tab", int(v.shown), func(chosen int) { v.chooseTab(tab(chosen)) }, titles...)
	kinds := widget.Select("Kind of profile", v.kind().ID, v.chooseKind, v.kindOptions()...)
	if v.shown == causesTab {
		return widget.Toolbar(kinds, tabs)
	}
	regexp := ui.Button("icon-button regexp", ".*", func() { v.Pattern.Regexp = !v.Pattern.Regexp }).
		Label("Regular expression").Tip("Search by regular expression").State("aria-pressed", v.Pattern.Regexp)
	return widget.Toolbar(kinds, tabs, widget.Spacer(), v.search.Render(v.app, "Search", &v.Pattern.Text).Add(regexp).Tip(searchError))
}

// chooseKind leaves the list of causes, which is of all kinds.
func (v *view) chooseKind(id string) {
	v.setKind(id)
	if v.shown == causesTab {
		v.Tab = graphTab
	}
}

type noun struct{ singular, plural string }

func (v *view) symbolNoun() noun {
	return [...]noun{{"Method", "Methods"}, {"Class", "Classes"}, {"Package", "Packages"}}[v.Granularity]
}

// kindOptions lists what was recorded first. The rest is there to say how to record it.
func (v *view) kindOptions() (options []widget.Option) {
	kinds := v.allKinds()
	if kinds == nil {
		return []widget.Option{{Value: v.kind().ID}}
	}
	if shown := v.kind(); shown.Events == 0 && !shown.BuiltIn {
		kinds = append(slices.Clip(kinds), shown)
	}
	for _, group := range [...]string{"Profiles", "The application’s events", "Other events", "Not recorded"} {
		for _, kind := range kinds {
			if groupOf(kind) == group {
				options = append(options, widget.Option{Value: kind.ID, Label: kind.Label, Group: group})
			}
		}
	}
	return options
}

func groupOf(kind protocol.ProfileKind) string {
	switch {
	case kind.Events == 0:
		return "Not recorded"
	case kind.BuiltIn:
		return "Profiles"
	case kind.Custom:
		return "The application’s events"
	default:
		return "Other events"
	}
}

// optionBar says what the kind measures, beside the controls that shape it.
func (v *view) optionBar(summary *protocol.ProfileSummary) *ui.Node {
	a, kind := v.app, v.kind()
	threads := ui.Button("button quiet", "Threads…", v.openThreads).Key("threads").Tip("Keep only one thread, or one pool")
	if v.shown == causesTab {
		return ui.Div("profile-options", ui.Div("profile-controls", threads, v.compareButton()),
			ui.Tag("p", "profile-measures", "What differs between the two sides, in all kinds of profile, in collections and in findings."))
	}
	controls := ui.Div("profile-controls", v.weightSelect(kind), widget.MyCodeSwitch(a, v.MyCode, v.flipMyCode).Key("my-code"))
	if kind.ID == timeKind {
		controls.Add(toggle("Idle time", v.Idle, func() { v.Idle = !v.Idle }).Key("idle").
			Tip("Also count threads that wait for something to do"))
	}
	if kind.Leaf != "" {
		controls.Add(toggle(capital(kind.Leaf), v.Leaf, func() { v.Leaf = !v.Leaf }).Key("leaf").
			Tip("End each stack with its " + kind.Leaf))
	}
	if v.shown != methodsTab && v.shown != callsTab {
		controls.Add(toggle("Inverted", v.Inverted, v.invert).Key("inverted").Tip("Start from the innermost calls, and branch out to their callers"))
	}
	controls.Add(
		widget.MenuButton(a, "button quiet", "Group", v.groupMenu).Key("group"),
		threads,
		ui.Button("button quiet", "During…", v.openDuring).Key("during").
			Tip("Keep only the time inside certain events, such as slow requests"),
		v.compareButton(),
		widget.MenuButton(a, "button quiet", "Display", v.displayMenu).Key("display"))
	measures := ui.El("p", "profile-measures", ui.Tag("strong", "", v.unitName(kind)), ui.Text(" "+kind.Measures))
	if summary != nil && summary.Time != nil && summary.Gathered > 0 {
		measures = basisLine(summary, v.Idle)
	}
	return ui.Div("profile-options", controls, measures)
}

func toggle(label string, on bool, flip func()) *ui.Node {
	return ui.Button("button quiet", label, flip).State("aria-pressed", on)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (v *view) unitName(kind protocol.ProfileKind) string {
	for _, weight := range kind.Weights {
		if weight.Name == v.Weight {
			return "By " + strings.ToLower(weight.Label) + "."
		}
	}
	switch {
	case kind.Measures == "":
		return ""
	case kind.Unit == protocol.Bytes:
		return "By bytes."
	case kind.Unit == protocol.Duration:
		return "By time."
	default:
		return "By " + kind.Noun + "s."
	}
}

func (v *view) weightSelect(kind protocol.ProfileKind) *ui.Node {
	if len(kind.Weights) == 0 {
		return nil
	}
	options := []widget.Option{{Label: "By count"}}
	for _, weight := range kind.Weights {
		options = append(options, widget.Option{Value: weight.Name, Label: "By " + strings.ToLower(weight.Label)})
	}
	return widget.Select("Weight", v.Weight, func(name string) { v.Kind, v.Weight = kind.ID, name }, options...)
}

func (v *view) displayMenu() []app.Command {
	return []app.Command{
		{Label: "Root at the top (icicle)", Checked: !v.Upward, Run: func() { v.Upward = false }},
		{Label: "Root at the bottom (flame)", Checked: v.Upward, Run: func() { v.Upward = true }},
		{},
		{Label: "Colour by package", Checked: !v.ByKind, Run: func() { v.ByKind = false }},
		{Label: "Colour by frame type", Checked: v.ByKind, Run: func() { v.ByKind = true }},
		{},
		{Label: "Show hidden frames and lambda addresses", Checked: v.Raw, Run: func() { v.Raw = !v.Raw }},
		{Label: "Put truncated stacks back under their callers", Checked: v.Restore, Run: func() { v.Restore = !v.Restore }},
		{Label: "Fold all recursion", Checked: v.hasStep(foldAllRecursion), Run: func() { v.toggleStep(foldAllRecursion) }},
	}
}

// chips shows all that makes the profile differ from the plain one, each with a way back.
func (v *view) chips() *ui.Node {
	chips, shaped := v.comparisonChips(), v.shown != causesTab
	if shaped {
		chips = append(chips, v.shapeChips()...)
	}
	if len(chips) == 0 {
		return nil
	}
	return ui.Div("profile-chips", chips...).Role("group").Label("Shape of the profile").
		Add(ui.If(shaped && len(v.Steps) > 1, ui.Button("link", "Undo all steps", func() { v.Steps = nil })))
}

func (v *view) shapeChips() (chips []*ui.Node) {
	if v.Group != protocol.Ungrouped {
		by := [...]string{"", "thread", "thread pool", "entry point", v.GroupBy}[v.Group]
		chips = append(chips, widget.Chip("Grouped by", by, func() { v.setGroup(protocol.Ungrouped) }))
	}
	if v.Granularity != protocol.Methods {
		chips = append(chips, widget.Chip("Frames are", strings.ToLower(v.symbolNoun().plural), func() { v.setGranularity(protocol.Methods) }))
	}
	if v.Restore {
		chips = append(chips, widget.Chip("Truncated stacks", "put back", func() { v.Restore = false }))
	}
	for _, step := range v.Steps {
		chips = append(chips, widget.Chip(stepNames[step.Transform.Op], step.label(), func() { v.toggleStep(step) }))
	}
	return chips
}
