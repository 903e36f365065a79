package profile

import (
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A libraryRun is frames in a row that are not the application's.
type libraryRun struct {
	// The library that was called, and the last one that it handed on to. The runtime
	// works for its caller, so it is named only in a run that has no library.
	first, last string
	runtime     bool
}

const nativeCode = "native code"

// A runFolder makes one frame of each libraryRun.
type runFolder struct {
	code     *origin.Code
	bySymbol map[symbolID]libraryRun
	byRun    map[libraryRun]symbolID
}

func newRunFolder(code *origin.Code) *runFolder {
	return &runFolder{code: code, bySymbol: map[symbolID]libraryRun{}, byRun: map[libraryRun]symbolID{}}
}

// fold returns the path that a frame goes on, and its symbol there, or noSymbol if it adds no frame.
func (f *runFolder) fold(n *namer, path nodeID, method store.MethodID, symbol symbolID) (nodeID, symbolID) {
	owner, top := f.code.Owner(method), n.paths.edges[path]
	run, inRun := f.bySymbol[top.symbol]
	switch {
	case method == store.TruncatedMethod:
		return path, symbol
	case method == store.UnknownMethod || owner.Kind == origin.Application && f.code.IsGenerated(method):
		return path, noSymbol
	case owner.Kind == origin.Application && run.first != run.last:
		// All ways back into the application meet, whichever libraries they passed through.
		run.last = run.first
		return n.paths.child(top.parent, f.symbolOf(n.table, run)), symbol
	case owner.Kind == origin.Application:
		return path, symbol
	}
	next := libraryRun{first: owner.Name, last: owner.Name, runtime: owner.Kind == origin.Runtime}
	switch {
	case !inRun:
		return path, f.symbolOf(n.table, next)
	case next.runtime && run.first != nativeCode:
		return path, noSymbol
	case !run.runtime:
		next.first = run.first
	}
	if next == run {
		return path, noSymbol
	}
	return top.parent, f.symbolOf(n.table, next)
}

func (f *runFolder) symbolOf(table *symbols, run libraryRun) symbolID {
	id, known := f.byRun[run]
	if !known {
		symbol := protocol.Symbol{Name: run.first, Package: run.last, Class: protocol.LibraryRun}
		if run.last != run.first {
			symbol.Name += " → " + run.last
		}
		symbol.Key = "library " + symbol.Name
		id = table.add(symbol)
		f.byRun[run], f.bySymbol[id] = id, run
	}
	return id
}
