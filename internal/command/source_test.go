package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jfrscope/jfrscope/internal/project"
)

func TestSourceIsListedFromFlagsOrElseFromTheProjectFile(t *testing.T) {
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{"src/a/A.java": {}, "src/.git/B.java": {}, "docs/notes.txt": {}, "cut.jar": {Data: []byte("PK")}})
	if err != nil {
		t.Fatal(err)
	}
	var messages strings.Builder
	run := &invocation{Program: Program{Stderr: &messages}}
	settings := project.Project{Source: project.Source{Folders: []string{"gone", "src"}}}
	roots, err := run.listSource(serveFlags{config: filepath.Join(folder, "jfrscope.json")}, settings)
	if err != nil || len(roots) != 1 || len(roots[0].Files) != 1 || !strings.Contains(messages.String(), "gone") {
		t.Errorf("the project file gives %+v, %v and says %q", roots, err, messages.String())
	}
	for name, want := range map[string]string{"docs": "holds no Java", "cut.jar": "may be cut short", "gone": "gone"} {
		_, err := run.listSource(serveFlags{source: []string{filepath.Join(folder, name)}}, settings)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--source %s gives %v, want %q", name, err, want)
		}
	}
}
