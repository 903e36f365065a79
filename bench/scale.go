package main

import (
	"fmt"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"
)

// memoryRow allows 100 MB, and more for the file.
func memoryRow(what string, bytes samples, forFile float64) row {
	limit := 100*megabyte + forFile
	return row{what: what, ours: bytes.megabytes(), target: fmt.Sprintf("%.0f MB", limit/megabyte), holds: bytes.median() <= limit}
}

func (b *bench) memory(r recording) ([]row, error) {
	var first, last, tasks samples
	err := b.eachRun(func(t *tab) {
		t.open(r)
		first = append(first, t.peakWasm())
		t.settle()
		t.longestTask()
		for _, view := range t.views() {
			t.show(view)
		}
		last, tasks = append(last, t.peakWasm()), append(tasks, t.longestTask())
	})
	if err != nil {
		return nil, err
	}
	return []row{
		memoryRow("Up to the first picture", first, float64(r.size)/2),
		memoryRow("After every view", last, float64(r.size)/2),
		longestTask("on the way through the views", tasks),
	}, nil
}

func (b *bench) tenfold(large recording) ([]row, error) {
	small, err := b.recording("bench-events")
	if err != nil {
		return nil, err
	}
	var contenders [2]contender
	for range b.runs {
		for i, r := range []recording{large, small} {
			if err := b.once(func(t *tab) { contenders[i].add(t.open(r), t.peakWasm()) }); err != nil {
				return nil, err
			}
		}
	}
	return []row{
		growth("Time to the flame graph", contenders[0].millis, contenders[1].millis, samples.millis, 11),
		growth("Peak wasm memory", contenders[0].bytes, contenders[1].bytes, samples.megabytes, 11),
	}, nil
}

// huge runs once: it asks whether everything works, and compares with nothing.
func (b *bench) huge(r recording) (rows []row, err error) {
	err = b.once(func(t *tab) {
		add := func(what string, millis float64, target string) {
			if memory := t.peakWasm(); t.err == nil {
				rows = append(rows, row{what: what, ours: samples{millis}.seconds(), memory: samples{memory}.megabytes(), target: target, holds: true})
			}
		}
		picture := t.open(r)
		add("To the flame graph", picture, "opens")
		complete, firstCard := t.complete(), eval[float64](t, "firstCard ?? -1")
		t.require(firstCard >= 0, "the Overview shows no finding")
		if t.err == nil {
			rows = append(rows,
				withinSeconds("From there to the first card", max(firstCard-picture, 0), 5),
				withinSeconds("From there to the complete Overview", complete-picture, 25))
		}
		counts := countsIn(eval[string](t, "jfrscope.export({ format: 'summary' }).then(file => file.text())"))
		if t.err == nil {
			rows = append(rows, row{
				what: "Counts", ours: fmt.Sprintf("%d events of %d types", recording{counts: counts}.events(), len(counts)),
				target: "the JDK's, for each type", holds: maps.Equal(counts, r.counts),
			})
		}
		for _, view := range t.views() {
			add("View: "+view, t.show(view), "no error")
		}
		if peak, task := t.peakWasm(), t.longestTask(); t.err == nil {
			rows = append(rows, memoryRow("Peak wasm memory", samples{peak}, float64(r.size)/2), longestTask("in all this", samples{task}))
		}
	})
	return rows, err
}

// reopen compares the end with the middle, because Go's heap takes some rounds to reach its working size.
func (b *bench) reopen(r recording) (rows []row, err error) {
	const rounds, slack = 20, 1 * megabyte
	var held series
	err = b.once(func(t *tab) {
		for range rounds {
			t.open(r)
			t.settle()
			t.command("Close the recording")
			t.require(eval[bool](t, "!document.querySelector('[data-view]')"), "the recording did not close")
			wasm, _ := t.wasmBytes()
			held.add("Wasm memory", wasm)
			call(t, heapprofiler.CollectGarbage, cdp.Empty{})
			heap := call(t, runtime.GetHeapUsage, cdp.Empty{})
			held.add("JavaScript and DOM memory", heap.UsedSize+heap.EmbedderHeapUsedSize+heap.BackingStorageSize)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, what := range held.names {
		first, middle, last := held.of[what][0], held.of[what][rounds/2-1], held.of[what][rounds-1]
		rows = append(rows, row{
			what:   fmt.Sprintf("%s after closing 1, %d and %d times", what, rounds/2, rounds),
			ours:   fmt.Sprintf("%.1f, %.1f and %.1f MB", first/megabyte, middle/megabyte, last/megabyte),
			target: "under 1 MB more in the second half", holds: last-middle < slack,
		})
	}
	return rows, nil
}
