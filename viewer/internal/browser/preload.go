//go:build js && wasm

package browser

import (
	"encoding/base64"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
)

// preload opens the files that the command serves with the page, if it does.
func (h *host) preload() {
	meta := h.document.call("querySelector", `meta[name="jfrscope-preload"]`)
	if meta.absent() {
		return
	}
	var preload protocol.Preload
	data, err := base64.StdEncoding.DecodeString(meta.get("content").text())
	if err == nil {
		err = protocol.Unmarshal(data, &preload)
	}
	if err != nil {
		h.shell.App.Fail(err)
		return
	}
	h.shell.Preload(preload.Project, servedSources(preload.Sources[protocol.Current]), servedSources(preload.Sources[protocol.Baseline]))
	if preload.Code != "" {
		h.shell.App.AddListedSource(func() ([]source.Root, error) { return servedSource(preload.Code) })
	}
}

func servedSources(source protocol.ServedSource) []shell.Source {
	var files []protocol.File
	for _, file := range source.Files {
		handle := construct("Object")
		handle.set("url", file.URL)
		handle.set("size", file.Size)
		files = append(files, protocol.File{Name: file.Name, Handle: handle.js, Served: true})
	}
	if source.Name != "" {
		return []shell.Source{{Name: source.Name, Files: files}}
	}
	return shell.Sources(files)
}
