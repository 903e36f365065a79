package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// takeProjectFiles opens the JSON files among what the user gave, and returns the rest.
func (s *Shell) takeProjectFiles(sources []Source) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(source Source) bool {
		isJSON := len(source.Files) == 1 && strings.EqualFold(path.Ext(source.Files[0].Name), ".json")
		if isJSON {
			s.readProject(source.Files[0])
		}
		return isJSON
	})
}

func (s *Shell) readProject(file protocol.File) {
	a := s.App
	a.Meanwhile(func() func() {
		var opened project.Project
		data, err := s.host.ReadFile(file, project.MaxSize+1)
		if err == nil {
			opened, err = project.Parse(file.Name, data)
		}
		switch {
		case err == nil:
			return func() { s.offerProject(file.Name, opened) }
		case !strings.Contains(strings.ToLower(file.Name), "jfrscope"):
			err = fmt.Errorf("jfrscope opens JSON only as a project file, never as a recording. %w", err)
		}
		return func() { a.Fail(err) }
	})
}

// offerProject asks before it replaces changes that are in no file.
func (s *Shell) offerProject(name string, opened project.Project) {
	a := s.App
	use := func() {
		a.OpenProject(opened)
		a.Notify("Using the project file " + name + ".")
	}
	if !a.ProjectChanged() || a.Project().Equal(opened) {
		use()
		return
	}
	s.askBeforeLosing("Replace the project?", "The project has changes that you have not saved. "+name+" would take their place.",
		app.Command{Label: "Save my changes first", Run: a.SaveProject}, app.Command{Label: "Replace", Run: use})
}

func (s *Shell) projectChooser() *ui.Node {
	return ui.El("input", "").Attr("type", "file").Attr("accept", ".json").Flag("hidden", true).In(&s.projectInput).
		Label("Project file").On(ui.Change, func(e *ui.Event) {
		if len(e.Files) > 0 {
			s.readProject(e.Files[0])
		}
	})
}

// projectButton is there once the project says anything, as it changes what the views show.
func (s *Shell) projectButton() *ui.Node {
	a := s.App
	changed := a.ProjectChanged()
	if !changed && a.Project().IsEmpty() {
		return nil
	}
	button := ui.Button("button quiet", "Project", s.openProject).Tip("What " + project.FileName + " tells jfrscope")
	if changed {
		button.Add(ui.Span("unsaved", ""), ui.Span("for-readers", "(not saved)")).Tip("The project has changes that are not saved")
	}
	return button
}

func (s *Shell) openProject() { s.App.OpenDialog("Project file", "project-dialog", s.renderProject) }

func (s *Shell) renderProject() *ui.Node {
	a := s.App
	entries := s.projectEntries()
	if len(entries) == 0 {
		entries = append(entries, ui.Tag("p", "project-empty muted",
			"Nothing yet. Say which packages are yours in the Profile view, accept a finding on its card, or save a question in the Events view."))
	}
	status := ""
	if a.ProjectChanged() {
		status = "Not saved. The page keeps nothing when it closes."
	}
	return ui.Div("",
		widget.Prose("muted", "`"+project.FileName+"` holds what your team tells jfrscope. Keep it with your source: "+
			"drop it on this page, and the command reads it from its working folder."),
		ui.Div("project-entries", entries...),
		ui.Div("dialog-actions", ui.Span("muted", status).Role("status"), widget.Spacer(),
			ui.Button("button", "Open a file", s.projectInput.Click), ui.Button("button primary", "Save", a.SaveProject)))
}

func (s *Shell) projectEntries() (nodes []*ui.Node) {
	p := s.App.Project()
	heading := ""
	add := func(title, name, detail string, without func() project.Project) {
		if title != heading {
			heading = title
			nodes = append(nodes, ui.Tag("h3", "", title))
		}
		remove := widget.IconButton(widget.CloseIcon, "Remove "+name, func() { s.App.SetProject(without()) })
		nodes = append(nodes, ui.Div("project-entry", ui.Span("mono", name), ui.Span("muted", detail), remove))
	}
	for _, name := range p.Packages.Own {
		add("Your packages", string(name), "", func() project.Project { return p.WithoutPackage(name) })
	}
	for _, name := range p.Packages.NotOwn {
		add("Packages that are not yours", string(name), "", func() project.Project { return p.WithoutPackage(name) })
	}
	for _, entry := range p.Accepted {
		add("Accepted findings", entry.ID, dotted(entry.Subject, entry.Reason), func() project.Project { return p.WithoutAccepted(entry.ID, entry.Subject) })
	}
	for i, mistake := range p.Mistakes {
		add("Known mistakes", mistake.ID, mistake.Title, func() project.Project {
			p.Mistakes = slices.Delete(slices.Clone(p.Mistakes), i, i+1)
			return p
		})
	}
	for _, question := range p.Questions {
		add("Saved questions", question.Name, question.Text, func() project.Project { return p.WithoutQuestion(question.Name) })
	}
	for i, folder := range p.Source.Folders {
		add("Source", folder, "Read by the command. Here, drop the folder itself", func() project.Project {
			p.Source.Folders = slices.Delete(slices.Clone(p.Source.Folders), i, i+1)
			return p
		})
	}
	if p.Source.Link != "" {
		add("Source", "link", string(p.Source.Link), func() project.Project {
			p.Source.Link = ""
			return p
		})
	}
	return nodes
}
