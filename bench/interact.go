package main

import (
	"fmt"
	"slices"

	"github.com/chromedp/chromedp/kb"
)

// answers times each step the first time on a page, and then with other ranges and words.
func (b *bench) answers(r recording) ([]row, error) {
	var times series
	var tasks samples
	err := b.eachRun(func(t *tab) {
		add := func(what string, round int, millis float64) {
			times.add(what+[]string{", first time", ", repeated"}[min(round, 1)], millis)
		}
		selectRanges := func(where string) {
			for round, from := range []float64{0.15, 0.3, 0.2} {
				add("New range in "+where, round, t.selectRange(from, from+0.5))
				t.clearRange()
			}
		}
		t.open(r)
		t.settle()
		t.show("profile")
		t.chooseKind("cpu")
		t.longestTask()
		kinds := []struct{ id, title string }{{"cpu", "CPU"}, {"alloc", "allocation"}, {"time", "Time"}}
		for i, kind := range kinds {
			if i > 0 {
				add("Kind: "+kind.title, 0, t.chooseKind(kind.id))
			}
			selectRanges(kind.title)
			for round, word := range []string{"String", "Map", "java.util"} {
				add("Search in "+kind.title, round, t.search(word))
			}
			t.press(kb.Escape, kb.ModifierNone)
			t.settle()
		}
		for _, kind := range kinds {
			add("Kind: "+kind.title, 1, t.chooseKind(kind.id))
		}
		add("Requests", 0, t.show("requests"))
		selectRanges("Requests")
		tasks = append(tasks, t.longestTask())
	})
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, what := range times.names {
		rows = append(rows, within(what, times.of[what], 100))
	}
	return append(rows, longestTask("meanwhile", tasks)), nil
}

// answered is timed for input that must change what the view says or draws: two searches can match equal shares.
func (t *tab) answered(event string, input func()) float64 {
	const shown = "[...document.querySelectorAll('[data-view], .footer, [data-view] canvas')].map(part => part.toDataURL?.().length ?? part.textContent).join()"
	before := eval[string](t, shown)
	millis := t.timed(event, viewBusy, input)
	t.require(eval[string](t, shown) != before, "the view stayed the same after %s", event)
	return millis
}

// selectRange drags in one move, so that no earlier move has asked for nearly the same.
func (t *tab) selectRange(from, to float64) float64 {
	strip := t.area(timeStrip)
	t.hold(strip(from, 0.6))
	t.settle()
	return t.answered("pointermove", func() {
		t.drag(strip(to, 0.6))
		t.release(strip(to, 0.6))
	})
}

func (t *tab) clearRange() {
	t.click(t.area(`main .chip button`)(0.5, 0.5))
	t.settle()
}

func (t *tab) search(word string) float64 {
	t.click(t.area(`[data-view] input[aria-label=Search]`)(0.5, 0.5))
	eval[any](t, "document.activeElement.select()")
	t.settle()
	return t.answered("input", func() { t.paste(word) })
}

// chooseKind sets the list of kinds as a choice in its menu does, which no input can reach in a headless browser.
// Arrow keys would show each kind on the way, and leave less for the wanted one to do.
func (t *tab) chooseKind(kind string) float64 {
	const list = `select[aria-label="Kind of profile"]`
	if eval[string](t, "document.querySelector(%s).value", list) == kind {
		return 0
	}
	millis := t.answered("input", func() {
		eval[any](t, `{
			const list = Object.assign(document.querySelector(%s), { value: %s });
			for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
		}`, list, kind)
	})
	t.require(eval[string](t, "document.querySelector(%s).value", list) == kind, "the list has no kind %s", kind)
	return millis
}

// gestureSteps is how many inputs make a gesture, each a frame after the last.
const gestureSteps = 40

// gesture returns the script time of each frame from the first input to the last answer.
func (t *tab) gesture(input func(step int)) samples {
	eval[any](t, "stopwatch.countFrames()")
	for step := range gestureSteps {
		input(step)
		eval[any](t, "stopwatch.painted()")
	}
	t.settle()
	return eval[samples](t, "stopwatch.frames()")
}

// thereAndBack is 1 in the first half of a gesture, and -1 in the second.
func thereAndBack(step int) float64 { return float64(1 - 2*(2*step/gestureSteps)) }

const stackChart = `[aria-label="Stack chart"][role=application]`

func (b *bench) frames(r recording) ([]row, error) {
	var slowest, all series
	var tasks samples
	err := b.eachRun(func(t *tab) {
		t.open(r)
		t.settle()
		t.longestTask()
		for _, view := range []struct{ id, title, surface string }{
			{"profile", "Profile", flameGraph},
			{"threads", "Threads", `[aria-label="Thread lanes"]`},
			{"threads", "Stack chart", stackChart},
			{"events", "Events", `[role=grid][aria-label=Events]`},
		} {
			t.show(view.id)
			if view.surface == stackChart {
				t.click(t.area(`.threads .tabs .choice:nth-child(2)`)(0.5, 0.5))
				t.settle()
			}
			if view.id == "events" {
				const busiest = "jdk.ObjectAllocationInNewTLAB"
				t.command(busiest)
				t.require(eval[bool](t, "document.querySelector('[data-view]').textContent.includes(%s)", busiest), "the view does not show %s", busiest)
			}
			measure := func(what string, input func(step int)) {
				what = view.title + ": " + what
				frames := t.gesture(input)
				if len(frames) == 0 && what == "Events: hover" {
					frames = samples{0} // a table needs only CSS for it
				}
				t.require(len(frames) > 0, "%s drew no frame", what)
				if t.err == nil {
					slowest.add(what, slices.Max(frames))
					all.add(what, frames...)
				}
			}
			surface, strip := t.area(view.surface), t.area(timeStrip)(0.5, 0.6)
			measure("hover", func(step int) { t.hover(surface(0.3+0.015*float64(step), 0.04+0.03*float64(step%10))) })
			if eval[bool](t, "(part => part.scrollHeight > part.clientHeight)(document.querySelector(%s))", view.surface) {
				measure("scroll", func(step int) { t.wheel(surface(0.6, 0.3), 60*thereAndBack(step), kb.ModifierNone) })
			}
			if view.surface == flameGraph {
				measure("zoom into frames", func(step int) { t.click(surface(0.5, []float64{0.2, 0.01}[step%2])) })
			}
			measure("zoom in time", func(int) { t.wheel(strip, -15, kb.ModifierCtrl) })
			measure("pan in time", func(step int) { t.press([]string{"d", "a"}[step/5%2], kb.ModifierNone) })
			t.clearRange()
		}
		tasks = append(tasks, t.longestTask())
	})
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, what := range slowest.names {
		r := within(what, slowest.of[what], 16)
		r.ours += fmt.Sprintf("; typical frame %.1f ms", all.of[what].median())
		rows = append(rows, r)
	}
	return append(rows, longestTask("meanwhile", tasks)), nil
}
