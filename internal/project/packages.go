package project

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
)

// Packages corrects the guess at which code is the application's.
type Packages struct {
	Own    []Package `json:"own,omitempty"`
	NotOwn []Package `json:"notOwn,omitempty"`
}

// A Package is a dotted name. It stands for the classes in that package and in those
// below it, or for one class with its nested classes.
type Package string

// Owns says whether a class, given by its dotted name, is the team's. The longest name
// that holds the class decides. If none does, said is false.
func (p Packages) Owns(class string) (own, said bool) {
	ours, theirs := longestHolder(p.Own, class), longestHolder(p.NotOwn, class)
	return ours > theirs, ours+theirs > 0
}

func longestHolder(packages []Package, class string) (length int) {
	for _, name := range packages {
		if name.Holds(class) {
			length = max(length, len(name))
		}
	}
	return length
}

// Holds reports whether the class or package with this dotted name is within p.
func (p Package) Holds(name string) bool {
	rest, found := strings.CutPrefix(name, string(p))
	return found && (rest == "" || rest[0] == '.' || rest[0] == '$')
}

// WithPackage declares that a package is the team's own, or that it is not.
func (p Project) WithPackage(name Package, own bool) Project {
	p = p.WithoutPackage(name)
	if own {
		p.Packages.Own = append(p.Packages.Own, name)
	} else {
		p.Packages.NotOwn = append(p.Packages.NotOwn, name)
	}
	return p
}

// WithoutPackage leaves a package to the guess again.
func (p Project) WithoutPackage(name Package) Project {
	same := func(old Package) bool { return old == name }
	p.Packages = Packages{Own: without(p.Packages.Own, same), NotOwn: without(p.Packages.NotOwn, same)}
	return p
}

var dottedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pM\pN_$-]+(\.[\pL\pM\pN_$-]+)*$`) })

// Check also takes a name as an import or a folder spells it: com.acme.* and com/acme/.
func (p *Package) Check() error {
	name := strings.TrimRight(strings.ReplaceAll(strings.TrimSpace(string(*p)), "/", "."), ".*")
	if !dottedName().MatchString(name) {
		return fmt.Errorf(`%q is not the name of a package: write one such as "com.acme.shop"`, string(*p))
	}
	*p = Package(name)
	return nil
}

func (p *Packages) Check() error {
	for _, name := range p.Own {
		if slices.Contains(p.NotOwn, name) {
			return jsonfile.At("notOwn", fmt.Errorf(`%q is under both "own" and "notOwn": take it out of one`, name))
		}
	}
	return nil
}
