package shell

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
func (s *Shell) Open(slot protocol.Slot, sources []Source, done func(protocol.Recording, error)) {
	a := s.App
	if slot == protocol.Baseline && a.Recording == nil && s.loads[protocol.Current] == nil {
		s.loads[slot] = &load{done: done}
		s.fail(slot, errNoRecording)
		return
	}
	var files []protocol.File
	for _, source := range sources {
		files = append(files, source.Files...)
	}
	l := &load{name: units.Plural(int64(len(files)), "file"), since: s.host.Now(), done: done}
	if len(sources) == 1 {
		l.name = sources[0].Name
	}
	s.forget(slot, errReplaced)
	s.loads[slot] = l
	if len(files) == 0 {
		s.backend.Close(slot)
		s.fail(slot, errors.New("The folder holds no files. Drop a .jfr file, or a folder that has some."))
		return
	}
	s.backend.Open(slot, files, func(progress protocol.Progress) {
		if s.loads[slot] == l {
			s.advance(slot, l, progress)
		}
	}, func(recording protocol.Recording, err error) {
		switch {
		case s.loads[slot] != l:
		case err != nil:
			s.fail(slot, err)
		case slot == protocol.Baseline:
			a.SetBaseline(&recording)
			s.hideWarnings = s.hideWarnings && len(recording.Warnings) == 0
			s.finish(slot, recording, nil)
		default:
			s.show(l, recording, sources)
		}
	})
}

func (s *Shell) show(l *load, recording protocol.Recording, sources []Source) {
	a := s.App
	l.read = true
	if len(sources) == 2 && len(recording.JVMs) > 1 {
		s.twoJVMs = sources
	}
	a.SetRecording(&recording, false)
	a.AfterFirstPicture(func() { s.finish(protocol.Current, recording, nil) })
	a.Prepare()
}

func (s *Shell) advance(slot protocol.Slot, l *load, progress protocol.Progress) {
	const settled = 500e6 // an earlier estimate would be mostly start-up
	now := s.host.Now()
	if l.Unpacking && !progress.Unpacking {
		l.since = now
	}
	l.Progress, l.left = progress, 0
	if now-l.since > settled && progress.Done > 0 {
		l.left = protocol.Nanos(float64(now-l.since) * float64(progress.Total-progress.Done) / float64(progress.Done))
	}
	if slot == protocol.Current && progress.Partial != nil {
		s.App.SetRecording(progress.Partial, true)
		s.App.Prepare()
	}
	s.App.Invalidate()
}

func (s *Shell) finish(slot protocol.Slot, recording protocol.Recording, err error) {
	l := s.loads[slot]
	s.loads[slot] = nil
	if l != nil && l.done != nil {
		l.done(recording, err)
	}
	s.App.Invalidate()
}

// forget drops what the page holds of a slot, and ends its load with an error.
// The baseline goes with the current recording.
func (s *Shell) forget(slot protocol.Slot, why error) {
	s.App.SetBaseline(nil)
	s.finish(protocol.Baseline, protocol.Recording{}, why)
	if slot == protocol.Current {
		s.App.SetRecording(nil, false)
		s.shown, s.palette, s.refusal = shown{}, palette{}, nil
		s.opened++
		s.finish(slot, protocol.Recording{}, why)
	}
}

func (s *Shell) fail(slot protocol.Slot, err error) {
	s.forget(slot, err)
	if slot == protocol.Current {
		s.refusal = err
	} else {
		s.App.Fail(err)
	}
}

func (s *Shell) crashed(err error) { s.fail(protocol.Current, err) }

// close cancels a load or closes a recording.
func (s *Shell) close(slot protocol.Slot) {
	s.forget(slot, errCancelled)
	s.backend.Close(slot)
}

// Export has the workers write a file from the whole of an open recording.
func (s *Shell) Export(export protocol.Export, done func(protocol.Handle, error)) {
	switch l := s.loads[protocol.Current]; {
	case l != nil && !l.read:
		done(nil, errNotReady)
	case s.App.Recording == nil:
		done(nil, errNoRecording)
	default:
		s.backend.Export(export, done)
	}
}

// HoldsRecording reports whether leaving the page would lose a recording. Back is
// the page's undo, so one press too many is easy, and nothing can reopen the file.
func (s *Shell) HoldsRecording() bool {
	return s.App.Recording != nil || s.loads[protocol.Current] != nil
}

// openByHand opens what the user gave, and shows the comparison if it is a baseline.
func (s *Shell) openByHand(slot protocol.Slot, sources []Source) {
	s.Open(slot, sources, func(_ protocol.Recording, err error) {
		if view := s.App.Current(); err == nil && slot == protocol.Baseline && view != nil && view.ID != "profile" {
			s.App.Go(app.ShowView{ID: "changes"})
		}
	})
}

func (s *Shell) compare(baseline, current Source) {
	s.Open(protocol.Current, []Source{current}, func(_ protocol.Recording, err error) {
		if err == nil {
			s.openByHand(protocol.Baseline, []Source{baseline})
		}
	})
}

func (s *Shell) openExample() {
	s.openByHand(protocol.Current, Sources([]protocol.File{s.host.Example("example.jfr")}))
}

func (s *Shell) chooser(slot protocol.Slot) *ui.Node {
	return ui.El("input", "").Attr("type", "file").Flag("multiple", true).Flag("hidden", true).In(&s.choosers[slot]).
		Label([...]string{"Recording", "Baseline"}[slot]).On(ui.Change, func(e *ui.Event) {
		if len(e.Files) > 0 {
			s.openByHand(slot, Sources(e.Files))
		}
	})
}

// slotAt returns where a drop goes, by how far across the window it is, from 0 to 1.
func (s *Shell) slotAt(across float64) protocol.Slot {
	if across > 0.7 && s.App.Recording != nil && !s.App.Partial {
		return protocol.Baseline
	}
	return protocol.Current
}

// DragOver shows or hides where dragged files would go.
func (s *Shell) DragOver(on bool, across float64) {
	if slot := s.slotAt(across); on != s.dropOn || slot != s.dropTo {
		s.dropOn, s.dropTo = on, slot
		s.App.Invalidate()
	}
}

// Drop opens what was dropped, or says why it could not be gathered.
func (s *Shell) Drop(sources []Source, across float64, err error) {
	switch {
	case err != nil:
		s.App.Fail(err)
	case len(sources) > 0:
		s.openByHand(s.slotAt(across), sources)
	}
}

func (s *Shell) dropZones() *ui.Node {
	if !s.dropOn {
		return nil
	}
	zone := func(slot protocol.Slot, title, note string) *ui.Node {
		return ui.Div("drop-zone", ui.Tag("strong", "", title), ui.Span("", note)).ClassIf(slot == s.dropTo, "active")
	}
	return ui.Div("drop-zones", zone(protocol.Current, "Drop to open", "It is read here, and stays on this machine"),
		ui.If(s.slotAt(1) == protocol.Baseline, zone(protocol.Baseline, "Drop to compare", "It becomes the baseline")))
}
