//go:build js && wasm

package browser

import (
	"math"

	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
)

// defineScripting defines window.jfrscope.
func (h *host) defineScripting() {
	method := func(run func(first, second value, settle func(any, error))) safejs.Func {
		return function(func(first, second value) any {
			return promise(func(settle func(any, error)) { run(first, second, settle) })
		})
	}
	window.set("jfrscope", map[string]any{"open": method(h.open), "export": method(h.export)})
}

func (h *host) open(list, given value, settle func(any, error)) {
	o, slot := readOptions(given), protocol.Current
	if o.flag("baseline") {
		slot = protocol.Baseline
	}
	files := list.items()
	o.require(len(files) > 0, "open takes an array of one or more File objects.")
	for _, file := range files {
		o.require(file.instanceOf("Blob"), "open takes an array of File objects.")
	}
	if err := o.finish(); err != nil {
		settle(nil, err)
		return
	}
	h.shell.Open(slot, shell.Sources(filesOf(files)), func(recording protocol.Recording, err error) {
		warnings := make([]any, len(recording.Warnings))
		for i, warning := range recording.Warnings {
			warnings[i] = warning
		}
		settle(map[string]any{"events": recording.Events, "chunks": recording.Chunks, "warnings": warnings}, err)
	})
}

func (h *host) export(given, _ value, settle func(any, error)) {
	o := readOptions(given)
	export := protocol.Export{
		Format: o.text("format"), Events: o.texts("events"), StackDepth: int(min(o.number("stackDepth", -1), math.MaxInt32)),
		Profile: o.text("profile"), View: o.text("view"), Scrub: readScrub(o),
		Selection: protocol.Selection{ThreadNames: o.texts("threads"), Where: o.text("where")},
	}
	during := o.nested("during")
	export.Selection.During = protocol.During{
		Event: during.text("event"), Where: during.text("where"), Slowest: during.number("slowest", 0),
		Entry: during.text("entry"), Part: during.text("part"),
	}
	from, to := o.number("from", math.NaN()), o.number("to", math.NaN())
	o.require(!(to <= from) && !(math.IsNaN(from) && to <= 0), `The option "to" must be greater than "from".`)
	if err := o.finish(); err != nil {
		settle(nil, err)
		return
	}
	if recording := h.shell.App.Recording; recording != nil && (!math.IsNaN(from) || !math.IsNaN(to)) {
		r := &export.Selection.Range
		r.From = nanos(from, 0)
		r.To = max(nanos(to, recording.Duration+1), r.From+1)
	}
	if err := analysis.CheckOptions(export); err != nil {
		settle(nil, err)
		return
	}
	h.shell.Export(export, func(blob protocol.Handle, err error) { settle(blob, err) })
}

// readScrub reads true, which removes secrets, or an object that says what to remove besides.
func readScrub(o *options) protocol.Scrub {
	if given := o.object.get("scrub"); !given.is(safejs.TypeObject) {
		return protocol.Scrub{Secrets: o.flag("scrub")}
	}
	scrub := o.nested("scrub")
	return protocol.Scrub{
		Secrets: scrub.flag("secrets") || scrub.object.get("secrets").absent(),
		Paths:   scrub.flag("paths"), Addresses: scrub.flag("addresses"), ExceptionMessages: scrub.flag("exceptionMessages"),
		ThreadDumps: scrub.flag("threadDumps"), Patterns: scrub.texts("patterns"),
	}
}

// nanos converts milliseconds, which are NaN if they were not given.
func nanos(milliseconds float64, otherwise protocol.Nanos) protocol.Nanos {
	if math.IsNaN(milliseconds) {
		return otherwise
	}
	const farthest = 1 << 61 // so that the length of a range cannot overflow
	return protocol.Nanos(min(max(math.Round(milliseconds*1e6), -farthest), farthest))
}
