package main

import (
	_ "embed"
	"net/url"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// What the benchmark knows of jfrscope's page.
const (
	pageBusy    = "[aria-busy=true]"
	viewBusy    = "[data-view] [aria-busy=true]"
	flameGraph  = "[data-view] [role=application]"
	findingCard = "[data-view] article.finding"
	timeStrip   = ".strip canvas"
)

//go:embed gauge.js
var gaugeScript string

func fileURL(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// start loads jfrscope, and returns the milliseconds until it is painted and takes a file.
func (t *tab) start(page string) float64 {
	t.inject(gaugeScript)
	act(t, chromedp.Navigate(fileURL(page)))
	return eval[float64](t, "stopwatch.ready")
}

// open returns the milliseconds from the choice of a file to its complete flame graph. It goes
// through window.jfrscope, as nothing else tells the complete picture from a partial one.
func (t *tab) open(r recording) float64 {
	eval[any](t, `{
		const input = Object.assign(document.createElement('input'), { id: 'bench-file', type: 'file', hidden: true });
		globalThis.opening = new Promise(done => { input.onchange = () => done(jfrscope.open([...input.files])); }).finally(() => input.remove());
		document.body.append(input);
		const shown = () => { if (!document.querySelector(%s)) throw new Error('no flame graph was painted'); };
		globalThis.firstCard = null;
		globalThis.completing = stopwatch.next('change').then(async began => {
			await opening;
			stopwatch.until(() => document.querySelector(%s)).then(stopwatch.painted).then(at => { firstCard = at - began; });
			return await stopwatch.settled(%s) - began;
		});
		stopwatch.start('change', () => opening.then(shown).then(stopwatch.painted));
	}`, flameGraph+" canvas", findingCard, pageBusy)
	t.choose("#bench-file", r.path)
	millis := eval[float64](t, "stopwatch.read()")
	events := eval[int64](t, "opening.then(opened => opened.events)")
	t.require(events == r.events(), "the page counts %d events, and the JDK %d", events, r.events())
	return millis
}

// complete returns the milliseconds from the choice of the latest file until no question was pending.
func (t *tab) complete() float64 {
	millis := eval[float64](t, "completing")
	t.settle()
	return millis
}

// started returns a cold page that waits for a file.
func (b *bench) started() *tab {
	t := newTab()
	t.start(b.page)
	time.Sleep(chooseTime)
	t.longestTask()
	return t
}

// chooseTime is how long each page is left alone before it gets its file.
const chooseTime = 500 * time.Millisecond

// eachRun gives measure a cold page for each run.
func (b *bench) eachRun(measure func(*tab)) error {
	for range b.runs {
		if err := b.once(measure); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) once(measure func(*tab)) error {
	t := b.started()
	defer t.close()
	measure(t)
	return t.err
}

// settle waits until every question has its answer, and fails if one is an error.
func (t *tab) settle() {
	eval[any](t, "stopwatch.settled(%s)", pageBusy)
	problem := eval[string](t, "document.querySelector('[role=alert]')?.textContent ?? ''")
	t.require(problem == "", "the page says: %s", problem)
}

// timed returns the milliseconds from the first event of a type that input causes, until nothing matches busy.
func (t *tab) timed(event, busy string, input func()) float64 {
	eval[any](t, "stopwatch.start(%s, () => stopwatch.settled(%s))", event, busy)
	input()
	millis := eval[float64](t, "stopwatch.read()")
	t.settle()
	return millis
}

// show goes to a view, and returns the milliseconds until all of it is there.
func (t *tab) show(view string) float64 {
	link := t.area(`nav a[href="#`+view+`"]`)(0.5, 0.5)
	t.hold(link)
	millis := t.timed("click", pageBusy, func() { t.release(link) })
	t.area(`[data-view="` + view + `"]`)
	return millis
}

// command runs what the palette first finds for a text.
func (t *tab) command(text string) {
	t.press("k", kb.ModifierCtrl)
	t.area("dialog input")
	t.paste(text)
	t.settle()
	t.press(kb.Enter, kb.ModifierNone)
	t.settle()
}

func (t *tab) views() []string {
	views := eval[[]string](t, "[...document.querySelectorAll('nav a')].map(link => link.hash.slice(1))")
	t.require(len(views) > 0, "the navigation lists no view")
	return views
}

func (t *tab) longestTask() float64 { return eval[float64](t, "stopwatch.longestTask()") }

// wasmBytes returns the memory of the page and its workers together: now, and at its highest so far.
func (t *tab) wasmBytes() (now, peak float64) {
	read := eval[map[string]float64](t, "readGauge()")
	t.require(read["instances"] > 1, "no worker told its memory: gauge.js no longer fits how workers start")
	return read["now"], read["peak"]
}

func (t *tab) peakWasm() float64 {
	_, peak := t.wasmBytes()
	return peak
}
