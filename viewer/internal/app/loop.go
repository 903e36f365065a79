package app

import (
	"fmt"

	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// A render can resize a Box and so change the next render. Layouts settle well before this.
const maxRenders = 4

type loop struct {
	dirty, inFrame, repaint bool
}

// Invalidate asks for a frame. Events, answers and timers of the app do so themselves.
func (a *App) Invalidate() {
	if !a.dirty {
		a.dirty = true
		a.host.RequestFrame()
	}
}

// Repaint redraws all canvases, after a change of theme.
func (a *App) Repaint() {
	a.repaint = true
	a.Invalidate()
}

// After calls run after some time, and then renders.
func (a *App) After(milliseconds int, run func()) {
	a.host.After(milliseconds, func() {
		a.guard(run)
		a.Invalidate()
	})
}

// Frame brings the page up to date, if it is not.
func (a *App) Frame() {
	if !a.dirty || a.inFrame {
		return
	}
	a.dirty, a.inFrame = false, true
	a.guard(func() {
		for range maxRenders {
			a.render()
			if !a.tree.Measure() {
				break
			}
		}
		a.tree.Paint(a.host.Scale(), &a.Metrics, a.repaint)
	})
	a.repaint = false
	a.guard(a.record)
	a.sendQuestions()
	a.inFrame = false
}

// Prepare does the first part of a large frame in this task: it renders, which asks
// for the first picture, and builds the elements. The frame then has layout and paint left.
func (a *App) Prepare() {
	a.Invalidate()
	if !a.inFrame {
		a.inFrame = true
		a.guard(a.render)
		a.inFrame = false
	}
}

func (a *App) render() {
	a.Declared, a.asked = Declared{}, a.asked[:0]
	a.tree.Update(a.page())
}

// Dispatch hands an event to the handlers of an element.
func (a *App) Dispatch(id int, e *ui.Event) {
	if fault := a.guard(func() { a.tree.Dispatch(id, e) }); fault != "" {
		a.Notify(fault)
	}
	if !e.Outcome.Skipped {
		a.Invalidate()
	}
}

// guard keeps a bug in one view from ending the page, and returns what to tell the user.
func (a *App) guard(run func()) (fault string) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = "This is a bug in jfrscope, and the other views may still work: " + fmt.Sprint(cause)
			a.host.Fault(fault)
		}
	}()
	run()
	return ""
}
