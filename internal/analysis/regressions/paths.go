package regressions

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
)

const (
	// Of a longer path, the middle is left out.
	innerMethods, outerMethods = 24, 8
	// Once there are this many paths, a new one keeps only its innermost method.
	mostPaths = 20_000
)

type (
	methodID int32
	pathID   int32
)

// A path is what stacks have in common in every run: the methods that can take the blame, with no
// lines. They are the application's or, in a stack without any, its libraries', or else the runtime's.
type path struct {
	methods   []methodID   // each once, the innermost first
	call      origin.Place // what the innermost one called, if it is the application's
	library   string       // whose code that is, or else the innermost library
	own       bool
	truncated bool
}

// paths numbers the paths of both sides.
type paths struct {
	list    []path
	methods []origin.Place
	coarse  bool // mostPaths was reached

	byKey    map[string]pathID
	byPlace  map[origin.Place]methodID
	byStack  [2]map[store.StackID]pathID
	byMethod [2]map[store.MethodID]methodID
	key      []byte
}

func newPaths() *paths {
	return &paths{
		byKey: map[string]pathID{}, byPlace: map[origin.Place]methodID{},
		byStack: [2]map[store.StackID]pathID{{}, {}}, byMethod: [2]map[store.MethodID]methodID{{}, {}},
	}
}

func (p *paths) of(which int, s *side, stack store.StackID) pathID {
	id, known := p.byStack[which][stack]
	if !known {
		id = p.add(p.describe(which, s, stack))
		p.byStack[which][stack] = id
	}
	return id
}

func (p *paths) describe(which int, s *side, stack store.StackID) path {
	tree, site := &s.Rec.Stacks, s.code.Site(stack)
	found := path{own: site.Own, truncated: s.Rec.Stacks.IsTruncated(stack)}
	blamed := s.code.Owner(tree.Node(site.Frame).Method)
	found.library = blamed.Name
	if site.Own {
		found.call, found.library = s.code.Place(site.Call).AnyLine(), s.code.Owner(tree.Node(site.Call).Method).Name
	}
	for id := site.Frame; id != store.NoStack; id = tree.Node(id).Parent {
		method := tree.Node(id).Method
		if method.IsMarker() || s.code.Owner(method).Kind != blamed.Kind || s.code.IsGenerated(method) {
			continue
		}
		if named := p.methodAt(which, s, id); !slices.Contains(found.methods, named) {
			found.methods = append(found.methods, named)
		}
		if len(found.methods) > innerMethods+outerMethods {
			found.methods = slices.Delete(found.methods, innerMethods, innerMethods+1)
		}
	}
	return found
}

func (p *paths) methodAt(which int, s *side, frame store.StackID) methodID {
	method := s.Rec.Stacks.Node(frame).Method
	id, known := p.byMethod[which][method]
	if known {
		return id
	}
	place := s.code.Place(frame).AnyLine()
	place.Method = enclosingMethod(place.Method)
	id, known = p.byPlace[place]
	if !known {
		id = methodID(len(p.methods))
		p.methods, p.byPlace[place] = append(p.methods, place), id
	}
	p.byMethod[which][method] = id
	return id
}

// enclosingMethod takes a lambda's body for the method that it is written in, as compilers number them anew in each build.
func enclosingMethod(name string) string {
	parts := strings.Split(name, "$")
	switch {
	case len(parts) > 2 && parts[0] == "lambda" && parts[1] != "null": // javac
		return parts[1]
	case len(parts) > 3 && parts[1] == "anonfun": // Scala
		return parts[2]
	case len(parts) > 1 && parts[0] != "" && strings.HasPrefix(parts[1], "lambda"): // Kotlin
		return parts[0]
	default:
		return name
	}
}

func (p *paths) add(found path) pathID {
	id, known := p.byKey[string(p.keyOf(&found))]
	if !known && len(p.list) >= mostPaths {
		p.coarse, found.methods, found.call = true, found.methods[:min(len(found.methods), 1)], origin.Place{}
		id, known = p.byKey[string(p.keyOf(&found))]
	}
	if !known {
		id = pathID(len(p.list))
		p.list, p.byKey[string(p.key)] = append(p.list, found), id
	}
	return id
}

func (p *paths) keyOf(found *path) []byte {
	p.key = append(append(p.key[:0], found.call.Name()...), 0)
	if found.truncated {
		p.key = append(p.key, 1)
	}
	for _, method := range found.methods {
		p.key = binary.LittleEndian.AppendUint32(p.key, uint32(method))
	}
	return p.key
}
