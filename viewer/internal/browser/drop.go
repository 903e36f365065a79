//go:build js && wasm

package browser

import (
	"errors"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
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
		h.shell.DragOver(true, across)
	})
	on("dragover", func(transfer value, across float64) {
		transfer.set("dropEffect", "copy")
		h.shell.DragOver(true, across)
	})
	on("dragleave", func(_ value, across float64) {
		depth = max(depth-1, 0)
		h.shell.DragOver(depth > 0, across)
	})
	on("drop", func(transfer value, across float64) {
		depth = 0
		h.shell.DragOver(false, across)
		collect(transfer, func(sources []shell.Source, err error) { h.shell.Drop(sources, across, err) })
	})
}

// A walk gathers the files of dropped folders, which the browser lists bit by bit.
// There are two interfaces for that: every browser has entries, but Chromium denies
// them to a page that was opened from disk, and has handles instead.
type walk struct {
	pending, entries int
	err              error
	finish           func()
}

func collect(transfer value, done func([]shell.Source, error)) {
	items := transfer.get("items").items()
	sources := make([]shell.Source, 0, len(items))
	w := &walk{pending: 1}
	w.finish = func() { done(sources, w.err) }
	for _, item := range items {
		if item.get("kind").text() != "file" {
			continue
		}
		entry := item.call("webkitGetAsEntry")
		if entry.absent() || !entry.get("isDirectory").truth() {
			if file := item.call("getAsFile"); !file.absent() {
				sources = append(sources, shell.Sources(filesOf([]value{file}))...)
			}
			continue
		}
		sources = append(sources, shell.Source{Name: entry.get("name").text()})
		source := &sources[len(sources)-1]
		if window.get("location").get("protocol").text() == "file:" && !item.get("getAsFileSystemHandle").absent() {
			w.await(source, item.call("getAsFileSystemHandle"), "then", func(handle value) { w.visitHandle(source, handle) })
		} else {
			w.visitEntry(source, entry)
		}
	}
	w.step()
}

func (w *walk) step() {
	w.pending--
	if w.pending == 0 {
		w.finish()
	}
}

// await calls a method that takes a callback for its result and one for its failure.
func (w *walk) await(source *shell.Source, object value, method string, then func(value)) {
	w.pending++
	succeed, fail := either(func(result value, ok bool) {
		if (!ok || result.absent()) && w.err == nil {
			w.err = errors.New("The browser could not read the folder " + source.Name + ". Open it, select its files and drop those.")
		}
		if w.err == nil {
			then(result)
		}
		w.step()
	})
	object.call(method, succeed, fail)
}

// wants counts an entry or handle in a folder, and reports whether to visit it.
func (w *walk) wants(source *shell.Source, child value) bool {
	w.entries++
	if w.entries > mostEntries {
		w.err = errors.New("The folder " + source.Name + " holds more than 20,000 files. Drop just the folder that has the recordings.")
	}
	return w.err == nil && !strings.HasPrefix(child.get("name").text(), ".")
}

func (w *walk) visitEntry(source *shell.Source, entry value) {
	if !entry.get("isDirectory").truth() {
		w.await(source, entry, "file", func(file value) { add(source, file) })
		return
	}
	reader := entry.call("createReader")
	var next func(value)
	next = func(batch value) {
		children := batch.items()
		for _, child := range children {
			if w.wants(source, child) {
				w.visitEntry(source, child)
			}
		}
		if len(children) > 0 {
			w.await(source, reader, "readEntries", next)
		}
	}
	w.await(source, reader, "readEntries", next)
}

func (w *walk) visitHandle(source *shell.Source, handle value) {
	if handle.get("kind").text() == "file" {
		w.await(source, handle.call("getFile"), "then", func(file value) { add(source, file) })
		return
	}
	children := handle.call("values")
	var next func(value)
	next = func(result value) {
		if result.get("done").truth() {
			return
		}
		if child := result.get("value"); w.wants(source, child) {
			w.visitHandle(source, child)
		}
		w.await(source, children.call("next"), "then", next)
	}
	w.await(source, children.call("next"), "then", next)
}

// add keeps a source's files in the order of their names, whichever the browser gives first.
func add(source *shell.Source, file value) {
	found, at := filesOf([]value{file})[0], len(source.Files)
	for at > 0 && source.Files[at-1].Name > found.Name {
		at--
	}
	source.Files = slices.Insert(source.Files, at, found)
}
