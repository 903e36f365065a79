// Package apicheck compares the public Go API with that of the last release, which testdata
// describes. It is a module of its own, to keep its tools out of the product's dependencies.
//
// After a release, describe it with: go test -released PATH-OF-ITS-SOURCE
package apicheck

import (
	"errors"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

var released = flag.String("released", "", "write testdata from the source in this folder")

const module = "github.com/jfrscope/jfrscope/"

var publicPackages = []string{module + "parser", module + "parser/unpack"}

// loaded has the public packages, and those of the standard library that their API names, by path.
type loaded map[string]*types.Package

func load(t *testing.T, folder string) loaded {
	config := &packages.Config{Dir: folder, Mode: packages.NeedName | packages.NeedTypes, Context: t.Context()}
	found, err := packages.Load(config, append([]string{"io", "iter", "time"}, publicPackages...)...)
	if err != nil || packages.PrintErrors(found) > 0 {
		t.Fatalf("cannot load %v from %s: %v", publicPackages, folder, err)
	}
	all := loaded{}
	for _, p := range found {
		all[p.PkgPath] = p.Types
	}
	return all
}

func (l loaded) Import(path string) (*types.Package, error) {
	if l[path] == nil {
		return nil, errors.New("add it to the packages that load names")
	}
	return l[path], nil
}

func descriptionFile(p *types.Package) string { return filepath.Join("testdata", p.Name()+".api") }

// breaks returns what a program that was written for the description would trip over.
func (l loaded) breaks(t *testing.T, description string, present *types.Package) (messages []string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, present.Name(), description, 0)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: l, IgnoreFuncBodies: true}
	old, err := config.Check(present.Path(), files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range apidiff.Changes(old, present).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

func TestProgramsWrittenForTheReleaseStillCompile(t *testing.T) {
	if *released != "" {
		old := load(t, *released)
		for _, path := range publicPackages {
			p := old[path]
			if err := os.WriteFile(descriptionFile(p), describe(t, p), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	present := load(t, "..")
	for _, path := range publicPackages {
		p := present[path]
		description, err := os.ReadFile(descriptionFile(p))
		if err != nil {
			t.Fatal(err)
		}
		for _, message := range present.breaks(t, string(description), p) {
			t.Errorf("%s: %s", p.Name(), message)
		}
		// The check itself must notice a name that has gone, and a signature that has changed.
		altered := strings.Replace(string(description), "Error() string", "Error() []byte", 1) + "\nfunc Gone()\n"
		if got := present.breaks(t, altered, p); len(got) < 2 {
			t.Errorf("%s: two breaking changes gave %q", p.Name(), got)
		}
	}
}
