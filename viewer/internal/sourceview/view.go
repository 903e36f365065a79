// Package sourceview shows a source file with the weight of each line, and the few lines that a finding is about.
package sourceview

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry is the Source view.
var Entry = app.Entry{ID: "source", Title: "Source", Group: app.Explore, New: newView, HasData: hasStacks}

func hasStacks(r *protocol.Recording) bool {
	return slices.ContainsFunc(r.Types, func(t protocol.EventType) bool { return t.HasStack && t.Count > 0 })
}

type view struct {
	app   *app.App
	state struct {
		Frame    source.Frame // zero for the hottest line
		Weighing weighing
		Search   string
	}
	kinds   app.Query[protocol.ProfileKindList]
	hottest app.Query[protocol.LineList]
	lines   app.Query[protocol.LineList]

	listing  listing
	finder   finder
	pane     widget.Pane
	fit      fit
	choosers [2]ui.Box // of a folder, and of archives
}

// A file is what one frame of the view shows.
type file struct {
	frame    source.Frame // its line is the selected one
	kind     protocol.ProfileKind
	compared bool
	found    *app.FoundSource
	text     *source.Text       // nil without source
	list     *protocol.LineList // nil until it has come
}

func newView(a *app.App) app.View {
	v := &view{app: a}
	a.Track(&v.state)
	return v
}

func (v *view) Follow(link app.Link) {
	to, isSource := link.(app.ShowSource)
	if !isSource {
		return
	}
	v.state.Frame, v.state.Search, v.listing.revealed = to.Frame, "", place{}
	if to.Profile.Kind != "" {
		v.state.Weighing = weighingOf(to.Profile)
	}
}

func (v *view) Render() *ui.Node {
	a := v.app
	kinds := v.kinds.Ask(a, protocol.ProfileKinds{JVM: a.Selection.JVM})
	if kinds == nil {
		return ui.Div("view source", v.kinds.Show(nil))
	}
	offered := slices.DeleteFunc(slices.Clone(kinds.Kinds), func(k protocol.ProfileKind) bool { return k.Events == 0 })
	if len(offered) == 0 {
		return ui.Div("view source", widget.Empty("This recording has no stacks", "Source is shown for the frames of a stack."))
	}
	f := file{frame: v.state.Frame}
	f.kind = offered[max(slices.IndexFunc(offered, func(k protocol.ProfileKind) bool { return k.ID == v.state.Weighing.Kind }), 0)]
	question := protocol.ClassLines{Spec: v.state.Weighing.spec(a, f.kind)}
	f.compared = question.Spec.Baseline != nil
	if f.frame.Class == "" {
		alone := question
		alone.Spec.Baseline = nil
		answer := v.hottest.Ask(a, alone)
		if answer == nil {
			return ui.Div("view source", v.toolbar(f, offered), v.hottest.Show(nil))
		}
		f.frame, _ = source.FrameOf(answer.Hottest.Method, answer.Hottest.Line)
	}
	if f.frame.Class == "" {
		advice := "None of your code is in this profile. Choose “Source” on any frame of a profile or a stack."
		return ui.Div("view source", v.toolbar(f, offered), widget.Empty("No method is chosen", advice))
	}
	v.read(&f, question)
	v.footer(f)
	return ui.Div("view source", v.toolbar(f, offered), v.notes(f), widget.Split(v.content(f), v.details(f)))
}

// read finds the file and its weights, and the line to select if the link named none.
func (v *view) read(f *file, question protocol.ClassLines) {
	a := v.app
	f.found = a.FindSource(f.frame.Class)
	f.text = f.found.Chosen
	question.Classes = []string{source.TopLevel(f.frame.Class)}
	if f.text != nil {
		question.Classes = f.text.Classes
	}
	if asked, ok := v.lines.Answered.(protocol.ClassLines); ok && !slices.Equal(asked.Classes, question.Classes) {
		v.lines.Forget() // they are another file's
	}
	if !f.found.Busy {
		f.list = v.lines.Ask(a, question)
	}
	f.compared = f.compared && f.list != nil && f.list.BaselineTotal > 0 && f.list.Total > 0
	if f.frame.Line > 0 || f.list == nil {
		return
	}
	var heaviest int64
	for _, line := range f.list.Lines {
		if line.Total > heaviest && (f.frame.Method == "" || slices.ContainsFunc(line.Methods, f.frame.IsIn)) {
			f.frame.Line, heaviest = line.Number, line.Total
		}
	}
	switch {
	case f.frame.Line > 0 && f.frame.Method == "":
		f.frame = f.frameAt(f.frame.Line)
	case f.frame.Line == 0 && f.text != nil:
		f.frame.Line = f.text.Declaration(f.frame.Method)
	}
}

// line returns what was recorded at a line, which is zero if nothing was.
func (f file) line(number int) protocol.Line {
	if f.list != nil {
		i, found := slices.BinarySearchFunc(f.list.Lines, number, func(l protocol.Line, n int) int { return l.Number - n })
		if found {
			return f.list.Lines[i]
		}
	}
	return protocol.Line{Number: number}
}

// frameAt returns the frame of another line of the file. A line at which nothing was recorded keeps the class, but has no method.
func (f file) frameAt(number int) source.Frame {
	methods := f.line(number).Methods
	if len(methods) > 0 {
		frame, _ := source.FrameOf(methods[0], number)
		return frame
	}
	return source.Frame{Class: source.TopLevel(f.frame.Class), Line: number}
}

func (v *view) toolbar(f file, kinds []protocol.ProfileKind) *ui.Node {
	a := v.app
	options := make([]widget.Option, len(kinds))
	for i, kind := range kinds {
		options[i] = widget.Option{Value: kind.ID, Label: kind.Label}
		if !kind.BuiltIn {
			options[i].Group = "Events"
		}
	}
	name, whole := source.TopLevel(f.frame.Class), ""
	if f.text != nil {
		name, whole = f.text.Name(), f.text.Place()
	}
	return widget.Toolbar(
		widget.Select("Weigh lines by", f.kind.ID, func(id string) { v.state.Weighing.Kind, v.state.Weighing.Weight = id, "" }, options...),
		ui.If(name != "", ui.Tag("h2", "source-name", name)),
		ui.Span("source-path muted", whole).Tip(whole),
		ui.If(f.text != nil && len(f.found.Texts) > 1, ui.Button("link", "Choose another", func() { f.found.Chosen = nil })),
		v.state.Weighing.chip(a, f.kind),
		v.finder.render(v, f),
		widget.MenuButton(a, "button", "Add source", v.sourceMenu),
		v.chooser(0, "Source folder").Flag("webkitdirectory", true),
		v.chooser(1, "Source archives").Attr("accept", ".jar,.zip,.java,.kt,.scala,.groovy").Flag("multiple", true))
}

func (v *view) chooseFolder() { v.app.ChooseSourceFolder(v.choosers[0].Click) }

func (v *view) sourceMenu() []app.Command {
	commands := []app.Command{
		{Label: "A folder…", Run: v.chooseFolder},
		{Label: "A -sources.jar or src.zip…", Run: v.choosers[1].Click},
	}
	tree := v.app.Source()
	if tree == nil {
		return commands
	}
	commands = append(commands, app.Command{})
	for _, root := range tree.Roots {
		count := units.Plural(int64(len(root.Files)), "file")
		if root.Walk != nil {
			count = "being listed"
		}
		commands = append(commands, app.Command{Label: root.Name, Hint: count, Checked: true})
	}
	return append(commands, app.Command{Label: "Forget all source", Run: v.app.ForgetSource})
}

func (v *view) chooser(which int, label string) *ui.Node {
	return ui.El("input", "").Attr("type", "file").Flag("hidden", true).Label(label).In(&v.choosers[which]).On(ui.Change, func(e *ui.Event) {
		if len(e.Files) > 0 {
			v.app.AddChosenSource(e.Files)
		}
	})
}

func (v *view) footer(f file) {
	a := v.app
	if f.list != nil {
		a.Footer("Shares of all " + f.amount(f.list.Total) + " in the selection")
	}
	switch {
	case f.compared:
		a.Footer("changes are in percentage points, and grey within sampling noise")
	case f.list != nil && a.Baseline != nil && f.list.BaselineTotal == 0:
		a.Footer("the baseline has nothing of this profile to compare with")
	}
	switch {
	case a.Source().IsListing():
		a.Footer("source files are still being listed")
	case a.Source() != nil:
		a.Footer(units.Plural(int64(a.Source().Len()), "source file") + ", read in this tab")
	}
}

func (f file) amount(weight int64) string {
	if f.list.Unit == protocol.Count && f.kind.Noun != "" {
		return units.Plural(weight, f.kind.Noun)
	}
	return units.Number(float64(weight), f.list.Unit)
}

// content is the listing, or else why there is none.
func (v *view) content(f file) *ui.Node {
	class := source.TopLevel(f.frame.Class)
	choose := []*ui.Node{ui.Button("button", "Choose a folder", v.chooseFolder), ui.Button("button", "Choose an archive", v.choosers[1].Click)}
	switch {
	case f.text != nil:
		return v.listing.render(v, f)
	case f.found.Busy && v.app.Source().IsListing():
		return widget.Empty("Looking for "+source.LikelyFile(class), "The browser is still listing the folder.")
	case f.found.Busy:
		return ui.Div("placeholder").Flag("aria-busy", true)
	case f.found.Err != nil:
		return app.Problem(f.found.Err.Error())
	case len(f.found.Texts) > 1:
		files := ui.Div("source-choices")
		for _, text := range f.found.Texts {
			files.Add(ui.Button("button mono", text.Place(), func() { f.found.Chosen = text }))
		}
		return widget.Empty(units.Plural(int64(len(f.found.Texts)), "file")+" declare "+class, "Choose the one that was running.", files)
	case v.app.Source() == nil:
		advice := "Drop your project’s folder, a `-sources.jar` or the JDK’s `src.zip` on this page. It is read here, and stays on this machine."
		return widget.Empty("Add source to see "+source.LikelyFile(class), advice, choose...)
	default:
		advice := "If it is a library’s class, add that library’s `-sources.jar`. The JDK’s source is in `lib/src.zip` of its folder."
		return widget.Empty("No file declares "+class, advice, choose...)
	}
}
