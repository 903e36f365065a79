//go:build js && wasm

package browser

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
)

// A folder with more entries than this was dropped by mistake.
const mostEntries = 500_000

// A folder is the files of a dropped one, by name only.
//
// There are two interfaces for that: every browser has entries, but Chromium denies
// them to a page that was opened from disk, and has handles instead.
type folder struct {
	name    string
	handles bool
	files   []folderFile
	entries int
	err     error
	pending sync.WaitGroup
}

type folderFile struct {
	path  string
	entry value // or handle
}

// list waits until all is listed. Subfolders are asked for side by side, as each answer takes a while.
func (f *folder) list(top value) error {
	f.visit("", top)
	f.pending.Wait()
	slices.SortFunc(f.files, func(a, b folderFile) int {
		return cmp.Or(cmp.Compare(path.Base(a.path), path.Base(b.path)), cmp.Compare(a.path, b.path))
	})
	return f.err
}

func (f *folder) visit(prefix string, directory value) {
	children, err := f.children(directory)
	f.entries += len(children)
	switch {
	case err != nil:
		f.err = cmp.Or(f.err, f.unreadable())
	case f.entries > mostEntries:
		f.err = errors.New("The folder " + f.name + " holds more than 500,000 files. Drop just the folder that has the recordings or the source.")
	}
	if f.err != nil {
		return
	}
	for _, child := range children {
		name := child.get("name").text()
		switch {
		case source.SkipsFolder(name):
		case f.handles && child.get("kind").text() == "directory" || !f.handles && child.get("isDirectory").truth():
			f.pending.Go(func() { f.visit(prefix+name+"/", child) })
		default:
			f.files = append(f.files, folderFile{prefix + name, child})
		}
	}
}

func (f *folder) unreadable() error {
	return errors.New("The browser could not read the folder " + f.name + ". Open it, select its files and drop those.")
}

func (f *folder) children(directory value) (children []value, err error) {
	if f.handles {
		return handlesIn(directory)
	}
	reader := directory.call("createReader")
	for {
		batch, err := await(reader, "readEntries")
		if err != nil || batch.get("length").number() == 0 {
			return children, err
		}
		children = append(children, batch.items()...)
	}
}

func handlesIn(directory value) (children []value, err error) {
	iterator, array := directory.call("values"), window.get("Array")
	if !array.get("fromAsync").absent() { // far faster, where the browser has it
		all, err := await(array.call("fromAsync", iterator), "then")
		if err != nil {
			return nil, err
		}
		return all.items(), nil
	}
	for {
		next, err := await(iterator.call("next"), "then")
		if err != nil || next.get("done").truth() {
			return children, err
		}
		children = append(children, next.get("value"))
	}
}

func (f *folder) open(file folderFile) (value, error) {
	if f.handles {
		return await(file.entry.call("getFile"), "then")
	}
	return await(file.entry, "file")
}

func (f *folder) asSource() source.Root {
	root := source.Root{Name: f.name}
	for _, file := range f.files {
		root.Add(sourceFile(file.path, func() (value, error) { return f.open(file) }))
	}
	return root
}

func (f *folder) asRecording(files []folderFile) (shell.Source, error) {
	recording := shell.Source{Name: f.name}
	for _, file := range files {
		opened, err := f.open(file)
		if err != nil {
			return recording, f.unreadable()
		}
		recording.Files = append(recording.Files, filesOf([]value{opened})...)
	}
	return recording, nil
}
