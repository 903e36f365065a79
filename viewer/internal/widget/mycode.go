package widget

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// MyCodeSwitch returns the switch that folds the frames of libraries, and beside it the way to say whose code is whose.
func MyCodeSwitch(a *app.App, on bool, flip func()) *ui.Node {
	return ui.Div("my-code",
		ui.Button("button quiet", "My code", flip).State("aria-pressed", on).
			Tip("Fold each run of frames that are not the application’s into one, named after its library"),
		IconButton(DownIcon, "Which code is mine", func() { OpenOwnPackages(a) }))
}

// OpenOwnPackages opens the dialog that shows what was taken for the application's code, and corrects it.
func OpenOwnPackages(a *app.App) {
	d := &ownPackages{app: a}
	a.OpenDialog("Which code is mine", "own-packages-dialog", d.render)
}

// DeclarePackage says that a package is the application's, or that it is not. Call it from a handler.
func DeclarePackage(a *app.App, name string, own bool) error {
	checked := project.Package(name)
	if err := checked.Check(); err != nil {
		return err
	}
	a.SetProject(a.Project().WithPackage(checked, own))
	return nil
}

type ownPackages struct {
	app   *app.App
	query app.Query[protocol.CodePackageList]
	// places keeps a row where it is, under the pointer, when its box is ticked.
	places  []string
	typed   string
	problem error
}

func (d *ownPackages) render() *ui.Node {
	a := d.app
	var list *ui.Node
	if answer := d.query.Ask(a, protocol.CodePackages{}); answer != nil {
		list = d.list(answer.Packages)
	}
	field := Field("Another package, such as com.acme.shop", &d.typed).On(ui.KeyDown, func(e *ui.Event) {
		if e.Key == "Enter" {
			e.Consume()
			d.add()
		}
	})
	body := ui.Div("own-packages",
		ui.Tag("p", "muted", "Ticked packages are the application’s. Flame graphs, findings and requests put the blame on their frames."),
		ui.Div("own-packages-list", d.query.Show(list)),
		ui.Div("own-packages-add", field, ui.Button("button", "Add", d.add)))
	if d.problem != nil {
		body.Add(ui.Tag("p", "own-packages-problem", d.problem.Error()).Role("alert"))
	}
	save := ui.Button("button", "Save "+project.FileName, a.SaveProject).Tip("Drop that file on the page next time, or keep it where the command runs")
	return body.Add(ui.Div("dialog-actions", ui.If(!a.Project().IsEmpty(), save), ui.Button("button primary", "Done", a.CloseDialog)))
}

func (d *ownPackages) add() {
	d.problem = DeclarePackage(d.app, d.typed, true)
	if d.problem == nil {
		d.typed = ""
	}
}

func (d *ownPackages) list(packages []protocol.CodePackage) *ui.Node {
	if len(packages) == 0 {
		return ui.Tag("p", "muted", "The stacks show only the JDK and known libraries. Type the package of yours.")
	}
	byName := map[string]protocol.CodePackage{}
	for _, p := range packages {
		byName[p.Name] = p
		if !slices.Contains(d.places, p.Name) {
			d.places = append(d.places, p.Name)
		}
	}
	list := ui.El("ul", "").Label("Packages")
	for _, name := range d.places {
		if p, listed := byName[name]; listed {
			list.Add(d.row(p))
		}
	}
	return list
}

func (d *ownPackages) row(p protocol.CodePackage) *ui.Node {
	a := d.app
	box := ui.El("input", "").Attr("type", "checkbox").Checked(p.Own).Flag("disabled", p.Fixed).
		On(ui.Input, func(e *ui.Event) { d.problem = DeclarePackage(a, p.Name, e.Checked) })
	undo := ui.Button("link", "Undo", func() { a.SetProject(a.Project().WithoutPackage(project.Package(p.Name))) }).Label("Undo for " + p.Name)
	return ui.El("li", "", ui.El("label", "checkbox", box, ui.Span("mono", p.Name)), ui.Span("muted", p.Reason), ui.If(p.Declared, undo)).Key(p.Name)
}
