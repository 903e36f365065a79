package app

import "github.com/jfrscope/jfrscope/internal/project"

// projectFile outlives recordings. It is never put in the browser's storage, as it names the team's code.
type projectFile struct {
	now    project.Project
	onDisk project.Project // as it was last opened or saved
}

// Project returns the project file's content, with the changes that were made in the page.
func (a *App) Project() project.Project { return a.project.now }

// SetProject changes the project, and has every question asked again. Call it from a handler.
func (a *App) SetProject(p project.Project) {
	a.project.now = p
	a.backend.SetProject(p)
	a.generation++
	a.Invalidate()
}

// OpenProject is [App.SetProject] for what comes from a file, and so needs no saving.
func (a *App) OpenProject(p project.Project) {
	a.project.onDisk = p
	a.SetProject(p)
}

// ProjectChanged reports whether the project has changes that are in no file.
func (a *App) ProjectChanged() bool { return !a.project.now.Equal(a.project.onDisk) }

// SaveProject downloads the project file.
func (a *App) SaveProject() {
	a.project.onDisk = a.project.now
	a.SaveAs(project.FileName, "application/json", a.project.now.Format())
}
