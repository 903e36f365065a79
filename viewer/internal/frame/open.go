package frame

import (
	"errors"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

var (
	errCancelled   = errors.New("Opening was cancelled.")
	errReplaced    = errors.New("Another recording was opened before this one was ready.")
	errNoRecording = errors.New("No recording is open. Open one first.")
	errNotReady    = errors.New("The recording is still being read. Try again when it is open.")
)

// A Source is one thing that the user dropped or chose: a file, or a folder's files.
type Source struct {
	Name  string
	Files []protocol.File
}

// Sources makes each file a Source.
func Sources(files []protocol.File) []Source {
	sources := make([]Source, len(files))
	for i, file := range files {
		sources[i] = Source{file.Name, files[i : i+1]}
	}
	return sources
}

type opening struct {
	loads   [2]*load // by slot
	opened  int      // counts the recordings
	refusal error    // why the start screen is back
	dropOn  bool
	dropTo  protocol.Slot
}

// A load lasts until its recording is read and painted.
type load struct {
	name string
	protocol.Progress
	since, left protocol.Nanos
	read        bool
	done        func(protocol.Recording, error)
}

// Open reads sources as one recording. done, if not nil, is called once all is read
// and the first picture is painted, or with the error that the user sees.
func (f *Frame) Open(slot protocol.Slot, sources []Source, done func(protocol.Recording, error)) {
	a := f.App
	if slot == protocol.Baseline && a.Recording == nil && f.loads[protocol.Current] == nil {
		f.loads[slot] = &load{done: done}
		f.fail(slot, errNoRecording)
		return
	}
	var files []protocol.File
	for _, source := range sources {
		files = append(files, source.Files...)
	}
	l := &load{name: units.Plural(int64(len(files)), "file"), since: f.host.Now(), done: done}
	if len(sources) == 1 {
		l.name = sources[0].Name
	}
	f.forget(slot, errReplaced)
	f.loads[slot] = l
	if len(files) == 0 {
		f.backend.Close(slot)
		f.fail(slot, errors.New("The folder holds no files. Drop a .jfr file, or a folder that has some."))
		return
	}
	f.backend.Open(slot, files, func(progress protocol.Progress) {
		if f.loads[slot] == l {
			f.advance(slot, l, progress)
		}
	}, func(recording protocol.Recording, err error) {
		switch {
		case f.loads[slot] != l:
		case err != nil:
			f.fail(slot, err)
		case slot == protocol.Baseline:
			a.SetBaseline(&recording)
			f.hideWarnings = f.hideWarnings && len(recording.Warnings) == 0
			f.finish(slot, recording, nil)
		default:
			f.show(l, recording, sources)
		}
	})
}

func (f *Frame) show(l *load, recording protocol.Recording, sources []Source) {
	a := f.App
	l.read = true
	if len(sources) == 2 && len(recording.JVMs) > 1 {
		f.twoJVMs = sources
	}
	a.SetRecording(&recording, false)
	a.AfterFirstPicture(func() { f.finish(protocol.Current, recording, nil) })
	a.Prepare()
}

func (f *Frame) advance(slot protocol.Slot, l *load, progress protocol.Progress) {
	const settled = 500e6 // an earlier estimate would be mostly start-up
	now := f.host.Now()
	if l.Unpacking && !progress.Unpacking {
		l.since = now
	}
	l.Progress, l.left = progress, 0
	if now-l.since > settled && progress.Done > 0 {
		l.left = protocol.Nanos(float64(now-l.since) * float64(progress.Total-progress.Done) / float64(progress.Done))
	}
	if slot == protocol.Current && progress.Partial != nil {
		f.App.SetRecording(progress.Partial, true)
		f.App.Prepare()
	}
	f.App.Invalidate()
}

func (f *Frame) finish(slot protocol.Slot, recording protocol.Recording, err error) {
	l := f.loads[slot]
	f.loads[slot] = nil
	if l != nil && l.done != nil {
		l.done(recording, err)
	}
	f.App.Invalidate()
}

// forget drops what the page holds of a slot, and ends its load with an error.
// The baseline goes with the current recording.
func (f *Frame) forget(slot protocol.Slot, why error) {
	f.App.SetBaseline(nil)
	f.finish(protocol.Baseline, protocol.Recording{}, why)
	if slot == protocol.Current {
		f.App.SetRecording(nil, false)
		f.shown, f.palette, f.refusal = shown{}, palette{}, nil
		f.opened++
		f.finish(slot, protocol.Recording{}, why)
	}
}

func (f *Frame) fail(slot protocol.Slot, err error) {
	f.forget(slot, err)
	if slot == protocol.Current {
		f.refusal = err
	} else {
		f.App.Fail(err)
	}
}

func (f *Frame) crashed(err error) { f.fail(protocol.Current, err) }

// close cancels a load or closes a recording.
func (f *Frame) close(slot protocol.Slot) {
	f.forget(slot, errCancelled)
	f.backend.Close(slot)
}

// Export has the workers write a file from the whole of an open recording.
func (f *Frame) Export(export protocol.Export, done func(protocol.Handle, error)) {
	switch l := f.loads[protocol.Current]; {
	case l != nil && !l.read:
		done(nil, errNotReady)
	case f.App.Recording == nil:
		done(nil, errNoRecording)
	default:
		f.backend.Export(export, done)
	}
}

// HoldsRecording reports whether leaving the page would lose a recording. Back is
// the page's undo, so one press too many is easy, and nothing can reopen the file.
func (f *Frame) HoldsRecording() bool {
	return f.App.Recording != nil || f.loads[protocol.Current] != nil
}

// openByHand opens what the user gave, and shows the comparison if it is a baseline.
func (f *Frame) openByHand(slot protocol.Slot, sources []Source) {
	f.Open(slot, sources, func(_ protocol.Recording, err error) {
		if view := f.App.Current(); err == nil && slot == protocol.Baseline && view != nil && view.ID != "profile" {
			f.App.Go(app.ShowView{ID: "changes"})
		}
	})
}

func (f *Frame) compare(baseline, current Source) {
	f.Open(protocol.Current, []Source{current}, func(_ protocol.Recording, err error) {
		if err == nil {
			f.openByHand(protocol.Baseline, []Source{baseline})
		}
	})
}

func (f *Frame) openExample() {
	f.openByHand(protocol.Current, Sources([]protocol.File{f.host.Example("example.jfr")}))
}

func (f *Frame) chooser(slot protocol.Slot) *ui.Node {
	return ui.El("input", "").Attr("type", "file").Flag("multiple", true).Flag("hidden", true).In(&f.choosers[slot]).
		Label([...]string{"Recording", "Baseline"}[slot]).On(ui.Change, func(e *ui.Event) {
		if len(e.Files) > 0 {
			f.openByHand(slot, Sources(e.Files))
		}
	})
}

// slotAt returns where a drop goes, by how far across the window it is, from 0 to 1.
func (f *Frame) slotAt(across float64) protocol.Slot {
	if across > 0.7 && f.App.Recording != nil && !f.App.Partial {
		return protocol.Baseline
	}
	return protocol.Current
}

// DragOver shows or hides where dragged files would go.
func (f *Frame) DragOver(on bool, across float64) {
	if slot := f.slotAt(across); on != f.dropOn || slot != f.dropTo {
		f.dropOn, f.dropTo = on, slot
		f.App.Invalidate()
	}
}

// Drop opens what was dropped, or says why it could not be gathered.
func (f *Frame) Drop(sources []Source, across float64, err error) {
	switch {
	case err != nil:
		f.App.Fail(err)
	case len(sources) > 0:
		f.openByHand(f.slotAt(across), sources)
	}
}

func (f *Frame) dropZones() *ui.Node {
	if !f.dropOn {
		return nil
	}
	zone := func(slot protocol.Slot, title, note string) *ui.Node {
		return ui.Div("drop-zone", ui.Tag("strong", "", title), ui.Span("", note)).ClassIf(slot == f.dropTo, "active")
	}
	return ui.Div("drop-zones", zone(protocol.Current, "Drop to open", "It is read here, and stays on this machine"),
		ui.If(f.slotAt(1) == protocol.Baseline, zone(protocol.Baseline, "Drop to compare", "It becomes the baseline")))
}
