package profile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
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

// with returns the run that is one frame longer. The zero run has no frames.
func (r libraryRun) with(owner origin.Owner) libraryRun {
	next := libraryRun{first: owner.Name, last: owner.Name, runtime: owner.Kind == origin.Runtime}
	switch {
	case r == libraryRun{}:
	case next.runtime && r.first != nativeCode:
		return r
	case !r.runtime:
		next.first = r.first
	}
	return next
}

// callingBack returns a run that ends in a call of the application. All such meet,
// whichever libraries they passed through.
func (r libraryRun) callingBack() libraryRun {
	r.last = r.first
	return r
}

func (r libraryRun) name() string {
	if r.last == r.first {
		return r.first
	}
	return r.first + " → " + r.last
}

// A runFolder makes one frame of each libraryRun.
type runFolder struct {
	code     *origin.Code
	bySymbol map[symbolID]libraryRun
	byRun    map[libraryRun]symbolID
}

func newRunFolder(code *origin.Code) *runFolder {
	return &runFolder{code: code, bySymbol: map[symbolID]libraryRun{}, byRun: map[libraryRun]symbolID{}}
}

// fold is namer.step for a frame that has a symbol.
func (f *runFolder) fold(table *symbols, top symbolID, method store.MethodID, symbol symbolID) (renamed, added symbolID) {
	owner := f.code.Owner(method)
	run, inRun := f.bySymbol[top]
	switch {
	case method == store.TruncatedMethod:
		return top, symbol
	case method == store.UnknownMethod || owner.Kind == origin.Application && f.code.IsGenerated(method):
		return top, noSymbol
	case owner.Kind == origin.Application && run != run.callingBack():
		return f.symbolOf(table, run.callingBack()), symbol
	case owner.Kind == origin.Application:
		return top, symbol
	case !inRun:
		return top, f.symbolOf(table, run.with(owner))
	case run.with(owner) == run:
		return top, noSymbol
	default:
		return f.symbolOf(table, run.with(owner)), noSymbol
	}
}

func (f *runFolder) symbolOf(table *symbols, run libraryRun) symbolID {
	id, known := f.byRun[run]
	if !known {
		id = table.add(protocol.Symbol{Key: "library " + run.name(), Name: run.name(), Class: protocol.LibraryRun})
		f.byRun[run], f.bySymbol[id] = id, run
	}
	return id
}

func codeOf(ctx context.Context, open store.Slots) (*store.Recording, *origin.Code, error) {
	rec, err := open.Get(protocol.Current)
	if err != nil {
		return nil, nil, err
	}
	code, err := origin.Of(ctx, rec)
	return rec, code, err
}

// FoldStack names the runs of a stack trace as a profile does.
func FoldStack(ctx context.Context, open store.Slots, q protocol.FoldStack) (folded protocol.FoldedStack, err error) {
	_, code, err := codeOf(ctx, open)
	if err != nil {
		return folded, err
	}
	var run libraryRun
	end := len(q.Classes)
	endRun := func(first int, run libraryRun) {
		if first < end {
			folded.Runs = append(folded.Runs, protocol.FrameRun{First: first, End: end, Name: run.name()})
		}
	}
	for i, class := range slices.Backward(q.Classes) {
		owner := origin.Owner{Kind: origin.Runtime, Name: nativeCode}
		if !javaname.IsLibrary(class) {
			owner = code.OwnerOfClass(javaname.Class(class))
		}
		if owner.Kind == origin.Application {
			endRun(i+1, run.callingBack())
			run, end = libraryRun{}, i
		} else {
			run = run.with(owner)
		}
	}
	endRun(0, run)
	slices.Reverse(folded.Runs)
	return folded, nil
}

// Packages answers with what was taken for the application's code, and what else might be.
func Packages(ctx context.Context, open store.Slots, _ protocol.CodePackages) (list protocol.CodePackageList, err error) {
	rec, code, err := codeOf(ctx, open)
	if err != nil {
		return list, err
	}
	add := func(p protocol.CodePackage) {
		if !slices.ContainsFunc(list.Packages, func(other protocol.CodePackage) bool { return other.Name == p.Name }) {
			p.Fixed = p.Name == origin.DefaultPackage
			list.Packages = append(list.Packages, p)
		}
	}
	for _, p := range code.Packages {
		add(protocol.CodePackage{Name: p.Name, Own: true, Declared: p.Reason == origin.Declared, Reason: p.Reason.String()})
	}
	for _, name := range rec.Project.Packages.NotOwn {
		add(protocol.CodePackage{Name: string(name), Declared: true, Reason: origin.Declared.String()})
	}
	for _, name := range code.Others {
		add(protocol.CodePackage{Name: name, Reason: "taken for a library that jfrscope does not know"})
	}
	return list, nil
}
