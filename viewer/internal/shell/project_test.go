package shell_test

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
)

const ownPackage = `{"version": 1, "packages": {"own": ["com.acme"]}}`

func (r *rig) drop(name, content string, others ...shell.Source) {
	dropped := append(shell.Sources([]protocol.File{{Name: name, Handle: []byte(content)}}), others...)
	r.Do(func() { r.shell.Drop(dropped, nil, 0, nil) })
}

func TestAProjectFileIsDroppedChangedAndSaved(t *testing.T) {
	r := start(t)
	var told project.Project
	r.Backend.OnProject = func(p project.Project) { told = p }
	r.drop("jfrscope (1).JSON", ownPackage, sources(t, fixture.Shop8)...)
	if own, _ := told.Packages.Owns("com.acme.Shop"); !own || r.App.Recording.Name != fixture.Shop8 || len(r.All(".unsaved")) > 0 {
		t.Fatalf("the workers were told %+v, and the page says %s", told, r.Text())
	}

	r.Do(func() { r.App.SetProject(told.WithAccepted(project.Accepted{ID: "gc-pause"})) })
	r.Find(".unsaved")
	r.drop("jfrscope.json", ownPackage)
	r.Find("Cancel").Click()
	if len(told.Accepted) != 1 {
		t.Fatal("a dropped file replaced changes without asking")
	}

	r.Find(".unsaved").Click()
	r.Find("Remove com.acme").Click()
	r.Find("Save").Click()
	saved, err := project.Parse("saved", r.Downloads[project.FileName])
	if err != nil || !saved.Equal(project.Project{}.WithAccepted(project.Accepted{ID: "gc-pause"})) || len(r.All(".unsaved")) > 0 {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

func TestABadProjectFileIsNamedAndChangesNothing(t *testing.T) {
	r := start(t)
	r.drop("jfrscope.json", ownPackage, sources(t, fixture.Shop8)...)
	for _, c := range []struct{ name, content, want string }{
		{"jfrscope.json", "{\"version\": 1,\n \"pakages\": {}}", `jfrscope.json, line 2, column 2: unknown key "pakages": did you mean "packages"?`},
		{"jfrscope.json", `{"version": 1,}`, "line 1, column 14: JSON allows no comma"},
		{"events.json", `{"recording": {"events": []}}`, "never as a recording"},
	} {
		r.drop(c.name, c.content)
		if got := r.Find(".notice").Text(); !strings.Contains(got, c.want) || strings.Contains(got, "?.") {
			t.Errorf("%s: %s", c.content, got)
		}
		if r.App.Project().IsEmpty() || r.App.Recording == nil {
			t.Errorf("%s undid the user's work", c.content)
		}
	}
}
