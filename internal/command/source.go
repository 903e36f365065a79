package command

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
)

// listSource lists what --source names, or else the project file's folders. One of those that
// this machine lacks is only worth a word, as the file is shared and the recording matters more.
func (run *invocation) listSource(f serveFlags, settings project.Project) (roots []source.Root, err error) {
	for _, path := range f.source {
		root, err := sourceAt(path)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	if len(f.source) > 0 {
		return roots, nil
	}
	for _, folder := range settings.Source.Folders {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(filepath.Dir(f.config), folder)
		}
		root, err := sourceAt(folder)
		if err != nil {
			fmt.Fprintln(run.Stderr, "jfrscope: the project file's source is left out:", err)
			continue
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// sourceAt lists a folder or an archive. An archive stays open for as long as the command serves it.
func sourceAt(path string) (root source.Root, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return root, cannotRead(path, err)
	}
	name := filepath.ToSlash(filepath.Clean(path))
	switch {
	case info.IsDir():
		root, err = source.FromFolder(name, os.DirFS(path))
		if err != nil {
			return root, cannotRead(path, err)
		}
	case source.IsSource(path):
		root.Name = name
		root.Add(source.File{Path: info.Name(), Open: func() (io.ReadCloser, error) { return os.Open(path) }})
	default:
		archive, err := os.Open(path)
		if err != nil {
			return root, cannotRead(path, err)
		}
		root, err = source.FromZip(name, archive, info.Size())
		if err != nil {
			return root, err
		}
	}
	return root, root.Check()
}

func (s *sharedFiles) serveSourceList(w http.ResponseWriter, _ *http.Request) {
	list := make([]protocol.ServedRoot, len(s.code))
	for i, root := range s.code {
		list[i].Name = root.Name
		for _, file := range root.Files {
			list[i].Paths = append(list[i].Paths, file.Path)
		}
	}
	_, _ = w.Write(protocol.Marshal(list)) // a page that has gone away needs no answer
}

func (s *sharedFiles) serveSourceFile(w http.ResponseWriter, r *http.Request) {
	root, rootErr := strconv.ParseUint(r.PathValue("root"), 10, 31)
	number, numberErr := strconv.ParseUint(r.PathValue("number"), 10, 31)
	if rootErr != nil || numberErr != nil || int(root) >= len(s.code) || int(number) >= len(s.code[root].Files) {
		http.NotFound(w, r)
		return
	}
	content, err := s.code[root].Files[number].Open()
	if err != nil {
		http.Error(w, "it is no longer there", http.StatusGone)
		return
	}
	defer content.Close()
	_, _ = io.CopyN(w, content, source.LargestFile+1) // enough for the page to say that it is too large
}
