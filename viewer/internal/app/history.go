package app

import (
	"bytes"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// After each frame the state is compared with the present step of history. A change
// becomes a new step, unless the gesture that made the present step is still going on.
// The browser holds only the index of a step: what it stores, it may sync to other machines.

type history struct {
	steps     []step
	first     int // the browser's index of steps[0]; lower ones belong to closed recordings
	present   int // in steps
	gesture   int // counts what the user began
	run       ui.EventKind
	navigated bool
}

type step struct {
	place   []byte // a place
	state   []byte // what the view tracks
	view    string
	gesture int
}

type place struct {
	Selection   protocol.Selection
	ThreadLabel string
}

func (a *App) forgetHistory() {
	a.history = history{first: a.first + len(a.steps)}
	a.host.SetHistory(-1, "", true)
}

// NoteGesture is told of each event before its handlers are.
func (a *App) NoteGesture(e *ui.Event) {
	kind := e.Kind
	if kind == ui.KeyDown && e.Typing && e.Key != "Enter" && e.Key != "Escape" {
		kind = ui.Input
	}
	switch kind {
	case ui.PointerDown, ui.Change, ui.KeyDown, ui.Input, ui.Wheel:
		continues := kind == a.run && (kind == ui.Input || kind == ui.Wheel || e.Repeat)
		if !continues {
			a.gesture++
		}
		a.run = kind
	default:
	}
}

func (a *App) record() {
	if a.current == nil {
		return
	}
	now := step{place: protocol.Marshal(place{a.Selection, a.ThreadLabel}), view: a.current.ID, gesture: a.gesture}
	if a.current.state != nil {
		now.state = protocol.Marshal(a.current.state)
	}
	if len(a.steps) == 0 {
		a.steps = []step{now}
		a.host.SetHistory(a.first, now.view, true)
		return
	}
	last := &a.steps[a.present]
	switch {
	case last.view == now.view && bytes.Equal(last.place, now.place) && bytes.Equal(last.state, now.state):
	case last.gesture == now.gesture:
		if last.view != now.view {
			a.host.SetHistory(a.first+a.present, now.view, true)
		}
		*last = now
	default:
		a.present++
		a.steps = append(a.steps[:a.present], now)
		a.host.SetHistory(a.first+a.present, now.view, false)
	}
}

// Revisit goes to the step that the browser's Back or Forward reached. If there is
// no such step, as when the user edits the address, it shows the fragment's view.
func (a *App) Revisit(index int, fragment string) {
	a.Invalidate()
	a.Menu, a.Dialog = nil, nil
	a.gesture++
	view := a.find(fragment)
	if view == nil {
		return
	}
	a.current, a.navigated = view, true
	index -= a.first
	if index < 0 || index >= len(a.steps) || a.steps[index].view != fragment {
		a.steps = append(a.steps, step{gesture: a.gesture})
		a.present = len(a.steps) - 1
		return
	}
	a.present = index
	past := &a.steps[index]
	past.gesture = a.gesture
	var was place
	if protocol.Unmarshal(past.place, &was) == nil {
		a.Selection, a.ThreadLabel = was.Selection, was.ThreadLabel
	}
	// A pointer is encoded as a flag and then its target, which must be filled in place.
	if view.state != nil && protocol.Unmarshal(past.state[1:], view.state) != nil {
		a.host.Fault("the state of " + view.ID + " does not survive history")
	}
}
