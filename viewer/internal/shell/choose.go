package shell

import (
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// take is for what the user dropped or chose, which may be a project file too.
func (s *Shell) take(slot protocol.Slot, sources []Source) {
	sources = s.takeProjectFiles(sources)
	open := func() { s.openByHand(slot, sources) }
	switch {
	case len(sources) == 0:
	case slot == protocol.Current && s.App.PinsChanged():
		s.askBeforeLosing("Open another recording?", "Your pinned places and their notes are in no report. They go when this recording is closed.",
			app.Command{Label: "Share them first", Run: s.App.Share}, app.Command{Label: "Open", Run: open})
	default:
		open()
	}
}

// openByHand opens what the user gave, and shows the comparison if it is a baseline.
func (s *Shell) openByHand(slot protocol.Slot, sources []Source) {
	s.Open(slot, sources, func(_ protocol.Recording, err error) {
		if err == nil && slot == protocol.Baseline {
			s.showComparison()
		}
	})
}

// showComparison compares the newer recording with the older one.
func (s *Shell) showComparison() {
	a := s.App
	if a.Baseline.Start > a.Recording.Start {
		s.swap()
		a.Notify(a.Baseline.Name + " is the older recording, so it is the baseline.")
	}
	a.Go(app.ShowView{ID: "changes"})
}

func (s *Shell) compare(first, second Source) {
	s.openByHand(protocol.Current, []Source{second})
	s.openByHand(protocol.Baseline, []Source{first})
}

// swap exchanges the recording and its baseline. The view stays, but its state and the
// selection go: times and threads of one recording mean nothing in the other. Pins wait for the swap back.
func (s *Shell) swap() {
	a := s.App
	recording, baseline, view := a.Recording, a.Baseline, a.Current()
	if baseline == nil || s.loads != [2]*load{} {
		return
	}
	pins, waiting := a.Pins, s.baselinePins[baseline]
	s.backend.Swap()
	s.clear()
	a.SetRecording(baseline, false)
	a.Pins, s.baselinePins = waiting, map[*protocol.Recording][]protocol.Place{recording: pins}
	a.SetBaseline(recording)
	if view != nil {
		a.Go(app.ShowView{ID: view.ID})
	}
}

// Preload opens what the command line named. The baseline is the one that it says, whichever is older.
func (s *Shell) Preload(settings project.Project, current, baseline []Source) {
	s.App.OpenProject(settings)
	s.Open(protocol.Current, current, nil)
	if len(baseline) > 0 {
		s.Open(protocol.Baseline, baseline, func(_ protocol.Recording, err error) {
			if err == nil {
				s.App.Go(app.ShowView{ID: "changes"})
			}
		})
	}
}

func (s *Shell) openExample() {
	s.openByHand(protocol.Current, Sources([]protocol.File{s.host.Example("example.jfr")}))
}

func (s *Shell) chooser(slot protocol.Slot) *ui.Node {
	return ui.El("input", "").Attr("type", "file").Flag("multiple", true).Flag("hidden", true).In(&s.choosers[slot]).
		Label([...]string{"Recording", "Baseline"}[slot]).On(ui.Change, func(e *ui.Event) {
		if len(e.Files) > 0 {
			s.take(slot, Sources(e.Files))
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

// Drop opens the recordings that were dropped and takes in the source code, or says why they could not be gathered.
func (s *Shell) Drop(sources []Source, code []source.Root, across float64, err error) {
	if err != nil {
		s.App.Fail(err)
		return
	}
	if len(sources) > 0 {
		s.take(s.slotAt(across), sources)
	}
	for _, root := range code {
		s.App.AddSource(root)
	}
}

func (s *Shell) dropZones() *ui.Node {
	if !s.dropOn {
		return nil
	}
	zone := func(slot protocol.Slot, title, note string) *ui.Node {
		return ui.Div("drop-zone", ui.Tag("strong", "", title), ui.Span("", note)).ClassIf(slot == s.dropTo, "active")
	}
	return ui.Div("drop-zones", zone(protocol.Current, "Drop to open", "A recording, source code or jfrscope.json. It is read here, and stays on this machine"),
		ui.If(s.slotAt(1) == protocol.Baseline, zone(protocol.Baseline, "Drop to compare", "The older of the two is the baseline")))
}
