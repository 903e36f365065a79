package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
)

// ShowSource leads to the source of a method, at a line or else at its heaviest.
type ShowSource struct {
	Narrow
	Frame source.Frame
	// Profile has the kind, the weight and the comparison of ranges that weigh the lines. Without a kind, those on show stay.
	Profile protocol.ProfileSpec
}

func (l ShowSource) target() (string, Narrow) { return "source", l.Narrow }

// sourceFiles is the source that the user gave. It outlives recordings, and never goes to the workers.
type sourceFiles struct {
	tree    *source.Tree
	found   map[string]*FoundSource // by top-level class
	reading int                     // counts what is being listed or read
}

// FoundSource is the files that declare a class.
type FoundSource struct {
	Texts  []*source.Text
	Chosen *source.Text // the only one, or the one that the user picked
	Err    error
	Busy   bool
}

// Source returns the source that the user gave, which is nil at first.
func (a *App) Source() *source.Tree { return a.source.tree }

// Meanwhile runs work that may block, such as reading a file, and then what it returns. The page is not idle until then.
func (a *App) Meanwhile(work func() (finish func())) {
	a.source.reading++
	a.Invalidate()
	a.host.Go(func() {
		finish := func() {}
		fault := a.guard(func() { finish = work() })
		a.source.reading--
		if fault != "" {
			a.Notify(fault)
		}
		a.guard(finish)
		a.Invalidate()
	})
}

// AddSource takes in a folder or an archive, or says why it is of no use.
func (a *App) AddSource(root source.Root) {
	if err := root.Check(); err != nil {
		a.Fail(err)
		return
	}
	a.source.tree, a.source.found = a.source.tree.With(root), map[string]*FoundSource{}
	if root.Walk == nil {
		a.Notify("Added " + units.Plural(int64(len(root.Files)), "source file") + " from " + root.Name + ".")
		return
	}
	a.Notify("Added the source in " + root.Name + ".")
	a.Meanwhile(func() func() {
		_, err := root.Walk.Wait()
		return func() {
			a.source.tree = a.source.tree.Finished(root.Walk)
			if err != nil {
				a.Notify("Part of " + root.Name + " could not be listed, so some classes may not be found.")
			}
		}
	})
}

// ChooseSourceFolder lets the user pick a folder, or else calls otherwise. Call it from a handler.
func (a *App) ChooseSourceFolder(otherwise func()) {
	pick := a.host.FolderPicker()
	if pick == nil {
		otherwise()
		return
	}
	a.AddListedSource(pick)
}

// AddChosenSource takes in what a file chooser gave: a folder's files, archives or single files.
func (a *App) AddChosenSource(files []protocol.File) {
	a.AddListedSource(func() ([]source.Root, error) { return a.host.ListSource(files) })
}

// AddListedSource takes in what a function lists, which may block.
func (a *App) AddListedSource(list func() ([]source.Root, error)) {
	a.Meanwhile(func() func() {
		roots, err := list()
		return func() {
			for _, root := range roots {
				a.AddSource(root)
			}
			if err != nil {
				a.Fail(err)
			}
		}
	})
}

// AddSourceFiles takes in the files that a report carries.
func (a *App) AddSourceFiles(files []protocol.SourceFile) {
	root := source.Root{Name: "report"}
	for _, file := range files {
		root.Add(source.InMemory(file.Path, file.Text))
	}
	if len(root.Files) > 0 {
		a.source.tree, a.source.found = a.source.tree.With(root), map[string]*FoundSource{}
	}
}

// OpenedSource returns the files that have been shown since source was last added, by their paths below a source root.
func (a *App) OpenedSource() (files []protocol.SourceFile) {
	for class, found := range a.source.found {
		if text := found.Chosen; text != nil {
			files = append(files, protocol.SourceFile{Path: source.Path(class, text.Name()), Text: strings.Join(text.Lines, "\n")})
		}
	}
	slices.SortFunc(files, func(a, b protocol.SourceFile) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}

// ForgetSource drops all source.
func (a *App) ForgetSource() { a.source.tree, a.source.found = nil, nil }

// FindSource, called from Render, returns what is known of a class's file so far.
func (a *App) FindSource(class string) *FoundSource {
	tree, class := a.source.tree, source.TopLevel(class)
	if tree == nil {
		return &FoundSource{}
	}
	found := a.source.found[class]
	if found != nil {
		return found
	}
	found = &FoundSource{Busy: true}
	a.source.found[class] = found
	a.Meanwhile(func() func() {
		texts, err := tree.Find(class)
		return func() {
			*found = FoundSource{Texts: texts, Err: err}
			if len(texts) == 1 {
				found.Chosen = texts[0]
			}
		}
	})
	return found
}

// SourceOf leads to a method such as "java.util.HashMap.put", or "java.util.HashMap.put:618". A native function has no source.
func SourceOf(method string, line int, profile protocol.ProfileSpec) (link ShowSource, isJava bool) {
	link.Frame, isJava = source.FrameOf(method, line)
	link.Profile = profile
	return link, isJava
}

// SourceOfSymbol leads to a profile's line, method or class.
func SourceOfSymbol(symbol protocol.Symbol, profile protocol.ProfileSpec) (link ShowSource, isJava bool) {
	switch {
	case !symbol.IsCode() || symbol.Class == protocol.NativeCode || strings.HasPrefix(symbol.Key, protocol.PackageKey):
		return link, false
	case strings.HasPrefix(symbol.Key, protocol.ClassKey):
		return ShowSource{Frame: source.Frame{Class: symbol.Name}, Profile: profile}, true
	}
	link, isJava = SourceOf(symbol.Name, 0, profile)
	link.Frame.Parameters = symbol.Parameters
	return link, isJava
}

// TraceLine writes a frame as IDEs make it clickable.
func (a *App) TraceLine(frame source.Frame) string { return frame.TraceLine(a.FileOf(frame.Class)) }

// FileOf returns the name of a class's file: the one that has been found, or else the likely one.
func (a *App) FileOf(class string) string {
	found := a.source.found[source.TopLevel(class)]
	if found != nil && found.Chosen != nil {
		return found.Chosen.Name()
	}
	return source.LikelyFile(class)
}
