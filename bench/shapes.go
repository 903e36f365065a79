package main

import (
	"fmt"
	"slices"
	"strconv"
)

// A shape is a kind of recording that production has, and a benchmark's loop has not. Shapes.java makes them.
type shape struct {
	name   string
	small  int    // the count of the smaller recording; the larger has ten times that
	events string // the type that is exported as CSV, if one has enough events for a rate
	// fileShare is how many times its size the file may take in wasm memory, beside 100 MB.
	fileShare float64
}

var shapes = []shape{
	{"week", 100, "app.Request", 0.5},
	{"sql", 100_000, "app.Sql", 0.5},
	{"virtual", 100_000, "app.Request", 0.5},
	{"deep", 500, "", 2},
	{"wide", 5000, "app.Wide", 0.5},
}

func (s shape) recording(count int) string { return "shape-" + s.name + "-" + strconv.Itoa(count) }

func largeShapes() (names []string) {
	for _, s := range shapes {
		names = append(names, s.recording(10*s.small))
	}
	return names
}

// tour opens a recording and shows every view. It returns the milliseconds of each step.
func (t *tab) tour(r recording) (steps series) {
	t.open(r)
	steps.add("opening", t.complete())
	for _, view := range t.views() {
		steps.add(view, t.show(view))
	}
	return steps
}

// shape runs once at each size, and then exports the larger recording.
func (b *bench) shape(large recording) (rows []row, err error) {
	s := shapes[slices.Index(largeShapes(), large.name)]
	small, err := b.recording(s.recording(s.small))
	if err != nil {
		return nil, err
	}
	var once series
	if err := b.once(func(t *tab) { once = t.tour(small) }); err != nil {
		return nil, err
	}
	err = b.once(func(t *tab) {
		add := func(r row) {
			if t.err == nil {
				rows = append(rows, r)
			}
		}
		tenfold := t.tour(large)
		add(growth("Opening and every view, against "+small.String(), samples{tenfold.total()}, samples{once.total()}, samples.seconds, 12))
		add(row{what: "The slowest step: " + tenfold.largest(), ours: tenfold.of[tenfold.largest()].seconds()})
		add(memoryRow("Peak wasm memory after every view", samples{t.peakWasm()}, s.fileShare*float64(large.size)))
		for _, format := range []string{"collapsed", "pprof"} {
			millis, _ := t.export(map[string]any{"format": format, "profile": "cpu"})
			add(row{what: "Export: " + format, ours: samples{millis}.seconds()})
		}
		if s.events != "" {
			millis, size := t.export(map[string]any{"format": "csv", "events": []string{s.events}})
			add(exportRow(fmt.Sprintf("CSV of %s, by the %.0f MB written", s.events, float64(size)/megabyte), size, millis))
		}
		millis, _ := t.export(map[string]any{"format": "jfr", "scrub": true})
		add(exportRow("A scrubbed copy, by the bytes read", large.size, millis))
		add(memoryRow("Peak wasm memory after the exports too", samples{t.peakWasm()}, s.fileShare*float64(large.size)))
	})
	return rows, err
}

func exportRow(what string, size int64, millis float64) row {
	const least = 30 * megabyte
	rate := rates(size, samples{millis})
	return row{what: what, ours: rate.megabytesPerSecond(), target: "30 MB/s", holds: rate.median() >= least}
}

// export returns how many milliseconds an export took, and its size.
func (t *tab) export(options map[string]any) (millis float64, size int64) {
	done := eval[[2]float64](t, "(start => jfrscope.export(%s).then(file => [performance.now() - start, file.size]))(performance.now())", options)
	return done[0], int64(done[1])
}
