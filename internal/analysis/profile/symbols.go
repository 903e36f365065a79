package profile

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type symbolID int32

const (
	allSymbol symbolID = 0 // the root's; no other node has it
	noSymbol  symbolID = -1
)

// symbols numbers what frames are called. A baseline borrows the table of the
// recording that it is compared with, so that equal names meet.
type symbols struct {
	list  []protocol.Symbol
	lower []string // signatures for searching, made as they are needed
	byKey map[string]symbolID
}

func symbolsOf(rec *store.Recording) *symbols {
	type key struct{}
	return store.Memo(rec, key{}, func() *symbols {
		return &symbols{list: []protocol.Symbol{{Name: "all", Class: protocol.Marker}}, byKey: map[string]symbolID{}}
	})
}

func (s *symbols) add(symbol protocol.Symbol) symbolID {
	id, ok := s.byKey[symbol.Key]
	if !ok {
		id = symbolID(len(s.list))
		s.list, s.byKey[symbol.Key] = append(s.list, symbol), id
	}
	return id
}

func (s *symbols) find(key string) symbolID {
	if id, ok := s.byKey[key]; ok {
		return id
	}
	return noSymbol
}

// Keys of what is not a method start with a word, so that no two classes of symbol meet.
func (s *symbols) named(prefix, name string, class protocol.SymbolClass) symbolID {
	return s.add(protocol.Symbol{Key: prefix + name, Name: name, Class: class})
}

func (s *symbols) marker(name string) symbolID { return s.named("marker ", name, protocol.Marker) }

func (s *symbols) wholePackage(name string, class protocol.SymbolClass) symbolID {
	return s.add(protocol.Symbol{Key: protocol.PackageKey + name, Name: cmp.Or(name, "(default package)"), Package: name, Class: class})
}

// A naming says how methods become symbols.
type naming struct {
	granularity protocol.Granularity
	raw         bool
	myCode      bool
	recorded    bool // the spelling of collapsed stacks, in which overloads meet
}

// A namer remembers the symbols of one recording's methods and stacks.
type namer struct {
	naming
	table    *symbols
	stacks   *store.Stacks
	runs     *runFolder // only for myCode
	byMethod []symbolID // zero until it is asked for; noSymbol for a frame to leave out

	// All the recording's stacks in symbols: several times fewer nodes, with no
	// lines to tell them apart. See insert.go.
	paths  trie
	pathOf []nodeID // by StackID
}

func namerOf(rec *store.Recording, table *symbols, how naming) *namer {
	type key struct {
		table *symbols
		how   naming
	}
	return store.Memo(rec, key{table, how}, func() *namer {
		return &namer{naming: how, table: table, stacks: &rec.Stacks, paths: newTrie(0), pathOf: []nodeID{root}}
	})
}

func (n *namer) symbolOf(id store.MethodID) symbolID {
	if int(id) >= len(n.byMethod) {
		n.byMethod = append(n.byMethod, make([]symbolID, len(n.stacks.Methods)-len(n.byMethod))...)
	}
	if n.byMethod[id] == allSymbol {
		n.byMethod[id] = n.name(id)
	}
	return n.byMethod[id]
}

func (n *namer) name(id store.MethodID) symbolID {
	method := n.stacks.Methods[id]
	switch {
	case id.IsMarker():
		return n.table.marker(method.Name)
	case n.recorded:
		name := strings.TrimPrefix(method.Class+"."+method.Name, ".")
		return n.table.named("recorded ", strings.ReplaceAll(name, "/", "."), protocol.ApplicationCode)
	case !n.raw && javaname.IsHidden(method.Class, method.Name):
		return noSymbol
	case javaname.IsLibrary(method.Class):
		library := javaname.Package(method.Class)
		if n.granularity != protocol.Methods {
			return n.table.wholePackage(library, protocol.NativeCode)
		}
		return n.table.add(protocol.Symbol{Key: "native " + method.Name, Name: method.Name, Package: library, Class: protocol.NativeCode})
	}
	symbol := protocol.Symbol{Name: javaname.Class(method.Class), Package: javaname.Package(method.Class)}
	if javaname.IsPlatform(symbol.Name) {
		symbol.Class = protocol.PlatformCode
	}
	if n.raw {
		symbol.Name = javaname.ExactClass(method.Class)
	}
	switch n.granularity {
	case protocol.Packages:
		return n.table.wholePackage(symbol.Package, symbol.Class)
	case protocol.Classes:
		symbol.Key = protocol.ClassKey + symbol.Name
	default:
		// A bridge method differs from its target only in its result, and merges with it.
		parameters := method.Descriptor[:strings.IndexByte(method.Descriptor, ')')+1]
		symbol.Key = symbol.Name + "." + method.Name + parameters
		symbol.Name, symbol.Parameters = symbol.Key[:len(symbol.Key)-len(parameters)], javaname.Parameters(method.Descriptor)
	}
	return n.table.add(symbol)
}
