//go:build js && wasm

package browser

import (
	"errors"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/frame"
)

// A folder with more entries than this was dropped by mistake.
const mostEntries = 20_000

func filesOf(files []value) []protocol.File {
	converted := make([]protocol.File, len(files))
	for i, file := range files {
		converted[i] = protocol.File{Name: file.get("name").text(), Handle: file.js}
	}
	return converted
}

func (h *host) acceptDrops() {
	on := func(name string, run func(transfer value, across float64)) {
		window.call("addEventListener", name, listener(func(event value) {
			if transfer := event.get("dataTransfer"); !transfer.absent() && transfer.get("types").call("includes", "Files").truth() {
				event.call("preventDefault")
				run(transfer, event.get("clientX").number()/window.get("innerWidth").number())
			}
		}))
	}
	depth := 0 // the pointer enters each element before it leaves the last
	on("dragenter", func(_ value, across float64) {
		depth++
		h.frame.DragOver(true, across)
	})
	on("dragover", func(transfer value, across float64) {
		transfer.set("dropEffect", "copy")
		h.frame.DragOver(true, across)
	})
	on("dragleave", func(_ value, across float64) {
		depth = max(depth-1, 0)
		h.frame.DragOver(depth > 0, across)
	})
	on("drop", func(transfer value, across float64) {
		depth = 0
		h.frame.DragOver(false, across)
		collect(transfer, func(sources []frame.Source, err error) { h.frame.Drop(sources, across, err) })
	})
}

// A walk gathers the files of dropped folders, which the browser lists in callbacks.
type walk struct {
	pending, entries int
	err              error
	finish           func()
}

func collect(transfer value, done func([]frame.Source, error)) {
	items := transfer.get("items").items()
	sources := make([]frame.Source, 0, len(items))
	w := &walk{pending: 1}
	w.finish = func() { done(sources, w.err) }
	for _, item := range items {
		if item.get("kind").text() != "file" {
			continue
		}
		if entry := item.call("webkitGetAsEntry"); !entry.absent() && entry.get("isDirectory").truth() {
			sources = append(sources, frame.Source{Name: entry.get("name").text()})
			w.list(entry, entry.call("createReader"), &sources[len(sources)-1])
		} else if file := item.call("getAsFile"); !file.absent() {
			sources = append(sources, frame.Sources(filesOf([]value{file}))...)
		}
	}
	w.step()
}

func (w *walk) step() {
	if w.pending--; w.pending == 0 {
		w.finish()
	}
}

// request calls a method of object that answers in a callback.
func (w *walk) request(entry, object value, method string, then func(value)) {
	w.pending++
	succeed, fail := either(func(result value, ok bool) {
		if !ok && w.err == nil {
			w.err = errors.New("The browser could not read " + entry.get("name").text() + ". Open the folder, select its files and drop those.")
		}
		if w.err == nil {
			then(result)
		}
		w.step()
	})
	object.call(method, succeed, fail)
}

func (w *walk) list(folder, reader value, source *frame.Source) {
	w.request(folder, reader, "readEntries", func(batch value) {
		entries := batch.items()
		if w.entries += len(entries); w.entries > mostEntries {
			w.err = errors.New("The folder " + source.Name + " holds more than 20,000 files. Drop just the folder that has the recordings.")
			return
		}
		if len(entries) > 0 {
			w.list(folder, reader, source) // entries come a batch at a time
		}
		for _, entry := range entries {
			switch {
			case strings.HasPrefix(entry.get("name").text(), "."):
			case entry.get("isDirectory").truth():
				w.list(entry, entry.call("createReader"), source)
			default:
				w.request(entry, entry, "file", func(file value) {
					found := filesOf([]value{file})[0]
					at := len(source.Files)
					for at > 0 && source.Files[at-1].Name > found.Name {
						at--
					}
					source.Files = slices.Insert(source.Files, at, found)
				})
			}
		}
	})
}
