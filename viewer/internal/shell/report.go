package shell

import (
	"errors"
	"fmt"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

var errReportCutShort = errors.New("This report is cut short, so its recording cannot be opened. Download it again, or ask for another copy.")

// OpenReport opens the recordings that the page carries, on the first of their places. A file without a handle is absent.
func (s *Shell) OpenReport(stored []byte, files [2]protocol.File) {
	state, err := report.Parse(stored)
	switch {
	case len(stored) == 0 || files[protocol.Current].Handle == nil:
		s.fail(protocol.Current, errReportCutShort)
		return
	case err != nil:
		s.fail(protocol.Current, fmt.Errorf("This report cannot be opened. %w", err))
		return
	}
	s.App.OpenProject(state.Project)
	files[protocol.Current].Name, files[protocol.Baseline].Name = state.Name, state.Baseline
	arrive := func(_ protocol.Recording, err error) {
		s.arriving = nil
		if err == nil {
			s.findPlaces(&state)
		}
	}
	if files[protocol.Baseline].Handle == nil {
		s.Open(protocol.Current, Sources(files[:1]), arrive)
	} else {
		s.Open(protocol.Current, Sources(files[:1]), nil)
		s.Open(protocol.Baseline, Sources(files[1:]), arrive)
	}
	s.arriving = &state
}

func (s *Shell) findPlaces(state *report.State) {
	a := s.App
	s.arriving = state
	s.backend.Ask("report", protocol.NewRequest(protocol.FindAnchors{Anchors: state.Anchors}), func(answer []byte, err error) {
		s.arriving = nil
		var by protocol.Renumbering
		if err == nil {
			err = protocol.Unmarshal(answer, &by)
		}
		if err != nil {
			a.Fail(fmt.Errorf("The report’s places cannot be found in its recording: %w", err))
			return
		}
		for i := range state.Places {
			a.Pins = append(a.Pins, a.Renumbered(state.Places[i].Place(), &by))
		}
		a.KeepPins()
		a.AddSourceFiles(state.Source)
		s.removed = state.Removed
		s.visitPin(0)
	})
}

// arrivalScreen stands in for the views until a report's first place is known, so that no other flashes up before it.
func (s *Shell) arrivalScreen() *ui.Node {
	return ui.El("main", "loading", ui.Div("loading-card", ui.Tag("h1", "", "Opening "+s.arriving.Name)))
}

// scriptedReport is what the Share dialog starts with. A script that gives a selection gets one place, which shows that.
func (s *Shell) scriptedReport(selection protocol.Selection) protocol.ReportSpec {
	a := s.App
	switch {
	case a.SelectionParts(selection, "") != nil || s.arriving != nil || a.Current() == nil:
		return a.ReportOf(nil)
	case len(a.Pins) > 0:
		return a.ReportOf(a.Pins)
	}
	return a.ReportOf([]protocol.Place{a.Here()})
}
