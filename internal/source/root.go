package source

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// A File is a source file that has not been read.
type File struct {
	Path string // with slashes, below its root
	// Open may block, so the page calls it away from its event loop.
	Open func() (io.ReadCloser, error)
}

// A Root is a folder or an archive.
type Root struct {
	Name       string
	Files      []File
	Classes    int   // how many compiled classes it holds
	Recordings int   // and how many files that are named like recordings
	Walk       *Walk // in place of all those, while it is still being listed
}

var extensions = []string{".java", ".kt", ".scala", ".groovy"} // by language

// IsSource reports whether a file's name is that of source for the JVM.
func IsSource(name string) bool { return slices.Contains(extensions, path.Ext(name)) }

// IsRecording reports whether a file is named like a recording, packed or not.
func IsRecording(name string) bool { return strings.Contains(strings.ToLower(path.Base(name)), ".jfr") }

// SkipsFolder reports whether a folder holds nothing that a user wrote.
func SkipsFolder(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__MACOSX"
}

// Add takes note of a file, and keeps it if it is source.
func (r *Root) Add(file File) {
	switch {
	case strings.HasPrefix(path.Base(file.Path), "."):
	case IsSource(file.Path):
		r.Files = append(r.Files, file)
	case strings.HasSuffix(file.Path, ".class"):
		r.Classes++
	case IsRecording(file.Path):
		r.Recordings++
	}
}

// IsMostlyCode tells a project or a library from a folder or an archive of recordings.
func (r *Root) IsMostlyCode() bool {
	return r.Walk != nil || len(r.Files) > r.Recordings || r.Recordings == 0 && r.Classes > 0
}

// Check says why a root is of no use, if it has no source.
func (r *Root) Check() error {
	switch {
	case len(r.Files) > 0 || r.Walk != nil:
		return nil
	case r.Classes > 0:
		return fmt.Errorf("%s holds compiled classes, but no source. Use the library's -sources.jar, or the project's folder.", r.Name)
	default:
		return fmt.Errorf("%s holds no Java, Kotlin, Scala or Groovy files. Use the folder that has your source.", r.Name)
	}
}

// resembles reports whether two roots have most paths in common.
func (r *Root) resembles(other Root) bool {
	paths := map[string]bool{}
	for _, file := range r.Files {
		paths[file.Path] = true
	}
	common := 0
	for _, file := range other.Files {
		if paths[file.Path] {
			common++
		}
	}
	return 2*common > max(len(r.Files), len(other.Files))
}

// InMemory returns a file that has been read already.
func InMemory(name, text string) File {
	return File{Path: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}

// FromZip lists a zip or a jar. It reads only the directory at its end.
func FromZip(name string, data io.ReaderAt, size int64) (Root, error) {
	archive, err := zip.NewReader(data, size)
	if archive == nil { // an odd path is reported beside a good reader, and harms nothing that is never unpacked
		return Root{}, fmt.Errorf("%s cannot be read as a zip or a jar (%w). It may be cut short: copy it again.", name, err)
	}
	root := Root{Name: name}
	for _, entry := range archive.File {
		root.Add(File{Path: strings.ReplaceAll(entry.Name, `\`, "/"), Open: entry.Open})
	}
	return root, nil
}

// FromFolder lists a folder, without the subfolders that it may not read.
func FromFolder(name string, folder fs.FS) (Root, error) {
	root := Root{Name: name}
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && file == ".":
			return err
		case err != nil: // such as a container's data, which belongs to another user
			return fs.SkipDir
		case entry.IsDir() && file != "." && SkipsFolder(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			root.Add(File{Path: file, Open: func() (io.ReadCloser, error) { return folder.Open(file) }})
		}
		return nil
	})
	return root, err
}
