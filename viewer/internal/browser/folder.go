//go:build js && wasm

package browser

import (
	"cmp"
	"errors"
	"path"
	"slices"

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
}

type folderFile struct {
	path  string
	entry value // or handle
}

// below returns a directory, whose files it notes as they are listed.
func (f *folder) below(name, prefix string, directory value) *source.Folder {
	return &source.Folder{Name: name, List: func() (files []source.File, folders []*source.Folder, err error) {
		if f.entries > mostEntries {
			return nil, nil, errors.New("The folder " + f.name + " holds more than 500,000 files. Drop just the folder that has the recordings or the source.")
		}
		children, err := f.children(directory)
		if err != nil {
			return nil, nil, f.unreadable()
		}
		f.entries += len(children)
		for _, child := range children {
			name := child.get("name").text()
			switch {
			case source.SkipsFolder(name):
			case f.handles && child.get("kind").text() == "directory" || !f.handles && child.get("isDirectory").truth():
				folders = append(folders, f.below(name, prefix+name+"/", child))
			default:
				file := folderFile{prefix + name, child}
				f.files = append(f.files, file)
				files = append(files, sourceFile(name, func() (value, error) { return f.open(file) }))
			}
		}
		return files, folders, nil
	}}
}

// list waits until all is listed, or until it is plain that this is a large project.
func (f *folder) list(top value) (source.Root, error) {
	root, err := source.StartWalk(f.below(f.name, "", top))
	if len(root.Files) > root.Recordings && f.entries <= mostEntries {
		return root, nil // a project may well have a subfolder that belongs to another user
	}
	return root, err
}

// FolderPicker returns nil where the browser has none. Unlike a file input, it does not speak of uploading, nor list all at once.
func (*host) FolderPicker() func() ([]source.Root, error) {
	if window.get("showDirectoryPicker").absent() {
		return nil
	}
	return func() ([]source.Root, error) {
		handle, err := await(window.call("showDirectoryPicker"), "then")
		switch {
		case err != nil && handle.get("name").text() == "AbortError":
			return nil, nil
		case err != nil:
			return nil, errors.New("The browser does not let this page choose a folder. Drop the folder on the page instead.")
		}
		picked := &folder{name: handle.get("name").text(), handles: true}
		root, err := picked.list(handle)
		if err != nil {
			return nil, err
		}
		return []source.Root{root}, nil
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

// mayHoldRecordings looks at names, and at the start of the first few files.
func (f *folder) mayHoldRecordings() bool {
	const mostOpened = 50
	for i, file := range f.files {
		if source.IsRecording(file.path) || slices.Contains(wrappers, path.Ext(file.path)) || i < mostOpened && f.startsWith(file, "FLR\x00") {
			return true
		}
	}
	return false
}

var wrappers = []string{".zip", ".gz", ".tgz", ".tar", ".zst", ".lz4"}

func (f *folder) startsWith(file folderFile, magic string) bool {
	opened, err := f.open(file)
	if err != nil {
		return false
	}
	start, _ := contentOf(opened.call("slice", 0, len(magic)))
	return string(start) == magic
}

func (f *folder) asRecording(files []folderFile) (shell.Source, error) {
	slices.SortFunc(files, func(a, b folderFile) int {
		return cmp.Or(cmp.Compare(path.Base(a.path), path.Base(b.path)), cmp.Compare(a.path, b.path))
	})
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
