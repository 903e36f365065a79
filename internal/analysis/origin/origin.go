// Package origin tells whose code a frame is: the runtime's, a library's or the
// application's. From that follow a stack's site, which gets the blame, and its
// entry point, which says what the thread was asked to do.
package origin

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/project"
)

// A Kind is one of the three sorts of code.
type Kind uint8

const (
	Runtime Kind = iota // the JDK, a language's standard library, native code and markers
	Library
	Application
)

// An Owner is whose code a class is.
type Owner struct {
	Kind Kind
	// Name is the library's, or else the root of its packages, such as "com.acme".
	// It is empty for a marker.
	Name string
	Role libraries.Role
}

// Code says whose the frames of one recording are.
type Code struct {
	// Packages lists the application's, the most used first. It is empty if no code of its own was seen.
	Packages []Package
	// Others lists the roots of the libraries that the catalogue lacks, the most used first.
	Others []string

	stacks    *store.Stacks
	catalog   libraries.Catalog
	corrected project.Packages
	branching map[Place]bool // lambdas that were seen to call more than one method of their own
	byClass   map[string]Owner
	byMethod  []*frame // by MethodID
	entries   store.RootMemo[entryAt]
}

// A Package is a root of the application's packages, and why it was taken for one.
type Package struct {
	Name   string // DefaultPackage for classes that have none
	Reason Reason
}

// DefaultPackage stands for the classes that are in no package.
const DefaultPackage = "(default package)"

// A Reason is the evidence that a package is the application's.
type Reason uint8

const (
	Declared   Reason = iota // the project file says so
	MainClass                // it holds the main class
	HandedOver               // a server or framework calls it
	Outermost                // threads begin in it
)

// String completes "It is the application's because…".
func (r Reason) String() string {
	return [...]string{
		Declared:   "the project file says so",
		MainClass:  "it holds the main class",
		HandedOver: "a server or framework hands its work to it",
		Outermost:  "the threads begin in it",
	}[r]
}

// frame is what is known about a method.
type frame struct {
	Owner
	class string // dotted
	// generated marks lambdas' classes, proxies and bridges, which only pass a call on.
	generated bool
}

// Of works out whose code is whose. The answer depends on the recording and the project file alone.
func Of(ctx context.Context, rec *store.Recording) (*Code, error) {
	type key struct{}
	return store.Remember(ctx, rec, key{}, func(ctx context.Context) (*Code, error) {
		code := &Code{stacks: &rec.Stacks, catalog: libraries.Default(), corrected: rec.Project.Packages, branching: map[Place]bool{}}
		code.forget()
		return code, code.findApplication(ctx, rec)
	})
}

func (c *Code) forget() {
	c.byClass, c.byMethod, c.entries = map[string]Owner{}, nil, store.RootMemo[entryAt]{}
}

// Owner returns whose a method is.
func (c *Code) Owner(method store.MethodID) Owner { return c.frame(method).Owner }

// Class returns the readable name of a method's class, or "" for native code and markers.
func (c *Code) Class(method store.MethodID) string { return c.frame(method).class }

// IsGenerated reports whether a method only passes a call on, as those of lambdas and proxies do.
func (c *Code) IsGenerated(method store.MethodID) bool { return c.frame(method).generated }

func (c *Code) frame(id store.MethodID) *frame {
	if int(id) < len(c.byMethod) && c.byMethod[id] != nil {
		return c.byMethod[id]
	}
	return c.newFrame(id)
}

func (c *Code) newFrame(id store.MethodID) *frame {
	c.byMethod = append(c.byMethod, make([]*frame, len(c.stacks.Methods)-len(c.byMethod))...)
	c.byMethod[id] = c.describe(id)
	return c.byMethod[id]
}

func (c *Code) describe(id store.MethodID) *frame {
	method := c.stacks.Methods[id]
	switch {
	case id.IsMarker():
		return &frame{}
	case javaname.IsLibrary(method.Class):
		return &frame{Owner: Owner{Kind: Runtime, Name: "native code", Role: libraries.Runtime}}
	}
	class := javaname.Class(method.Class)
	return &frame{Owner: c.OwnerOfClass(class), class: class, generated: isGenerated(class, method.Name)}
}

// OwnerOfClass returns whose a class is, given its readable name.
func (c *Code) OwnerOfClass(class string) Owner {
	owner, known := c.byClass[class]
	if !known {
		owner = c.classify(strings.TrimRight(class, "[]"))
		c.byClass[class] = owner
	}
	return owner
}

func (c *Code) classify(class string) Owner {
	root := rootOf(class)
	library, catalogued := c.catalog.Lookup(class)
	own, declared := c.corrected.Owns(class)
	if !declared {
		own = slices.ContainsFunc(c.Packages, func(p Package) bool { return c.claims(p, class, library) })
	}
	switch {
	case own:
		return Owner{Kind: Application, Name: root}
	case slices.Contains(primitives, class):
		return Owner{Kind: Runtime, Name: "JDK", Role: libraries.Runtime}
	case !catalogued:
		return Owner{Kind: Library, Name: root}
	case library.Role == libraries.Runtime || library.Role == libraries.Language:
		return Owner{Kind: Runtime, Name: library.Name, Role: library.Role}
	default:
		return Owner{Kind: Library, Name: library.Name, Role: library.Role}
	}
}

var primitives = []string{"boolean", "byte", "char", "short", "int", "long", "float", "double"}

// claims reports whether a class is the application's because of p. A library under
// p stays one, unless p itself lies within that library.
func (c *Code) claims(p Package, class string, library libraries.Library) bool {
	if p.Name == DefaultPackage {
		return !strings.Contains(class, ".") && !slices.Contains(primitives, class)
	}
	if !project.Package(p.Name).Holds(class) {
		return false
	}
	around, _ := c.catalog.Lookup(p.Name)
	return library.Name == around.Name
}
