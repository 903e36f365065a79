//go:build js && wasm

package browser

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
)

// A folder with more files than this, and no source, was dropped by mistake.
const mostRecordingFiles = 20_000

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
		items := itemsOf(transfer)
		hasRecording := h.shell.HoldsRecording()
		h.shell.App.Meanwhile(func() func() {
			dropped := drop{keepsRecording: hasRecording}
			err := dropped.sort(items)
			return func() { h.shell.Drop(dropped.recordings, dropped.code, across, err) }
		})
	})
}

// An item is a dropped file or folder.
type item struct {
	file   value // or a folder's entry, or the promise of its handle
	folder *folder
}

// itemsOf takes hold of what was dropped, which the browser allows only during the event.
func itemsOf(transfer value) (items []item) {
	fromDisk := window.get("location").get("protocol").text() == "file:"
	for _, given := range transfer.get("items").items() {
		if given.get("kind").text() != "file" {
			continue
		}
		entry := given.call("webkitGetAsEntry")
		switch {
		case entry.absent() || !entry.get("isDirectory").truth():
			items = append(items, item{file: given.call("getAsFile")})
		case fromDisk && !given.get("getAsFileSystemHandle").absent():
			items = append(items, item{given.call("getAsFileSystemHandle"), &folder{name: entry.get("name").text(), handles: true}})
		default:
			items = append(items, item{entry, &folder{name: entry.get("name").text()}})
		}
	}
	return slices.DeleteFunc(items, func(i item) bool { return i.file.absent() })
}

// A drop is what was dropped, sorted into recordings and source.
type drop struct {
	keepsRecording bool // one is open, which a wrong folder should not close
	recordings     []shell.Source
	code           []source.Root
	amongCode      []shell.Source // recordings in a project's folder, which are opened only if there is no other
}

func (d *drop) sort(items []item) (err error) {
	for _, i := range items {
		if i.folder == nil {
			err = d.addFile(i.file)
		} else {
			err = d.addFolder(i.folder, i.file)
		}
		if err != nil {
			return err
		}
	}
	if !d.keepsRecording && d.recordings == nil {
		d.recordings = d.amongCode
	}
	return nil
}

// addFile looks into a zip, which may hold either. One that has no directory may be a recording that was cut short.
func (d *drop) addFile(file value) error {
	name := file.get("name").text()
	extension := strings.ToLower(path.Ext(name))
	recording := shell.Sources(filesOf([]value{file}))
	if extension != ".jar" && extension != ".zip" && !source.IsSource(name) {
		d.recordings = append(d.recordings, recording...)
		return nil
	}
	root, err := rootOf(name, file)
	switch {
	case err != nil && extension == ".jar":
		return err
	case !root.IsMostlyCode() && (root.Recordings > 0 || extension == ".zip"):
		d.recordings = append(d.recordings, recording...)
		return nil
	case root.Recordings > 0:
		d.amongCode = append(d.amongCode, recording...)
	}
	d.code = append(d.code, root)
	return nil
}

func (d *drop) addFolder(f *folder, top value) (err error) {
	if f.handles {
		top, err = await(top, "then")
		if err != nil {
			return f.unreadable()
		}
	}
	root, err := f.list(top)
	if err != nil {
		return err
	}
	switch {
	case root.IsMostlyCode():
		d.code = append(d.code, root)
		recordings := slices.DeleteFunc(slices.Clone(f.files), func(file folderFile) bool { return !source.IsRecording(file.path) })
		if len(recordings) == 0 || d.keepsRecording || root.Walk != nil {
			return nil
		}
		recording, err := f.asRecording(recordings)
		d.amongCode = append(d.amongCode, recording)
		return err
	case d.keepsRecording && len(f.files) > 0 && !f.mayHoldRecordings():
		return errors.New("The folder " + f.name + " holds no .jfr files, and no Java, Kotlin, Scala or Groovy source.")
	case len(f.files) > mostRecordingFiles:
		return errors.New("The folder " + f.name + " holds more than 20,000 files. Drop just the folder that has the recordings.")
	}
	recording, err := f.asRecording(f.files)
	d.recordings = append(d.recordings, recording)
	return err
}
