//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
)

const (
	// Go would let garbage grow as large as the live heap, and wasm memory never
	// shrinks. A worker's heap is mostly numbers, which a collection need not
	// read, so collecting after this much, or a tenth of the heap, is cheap.
	garbageAllowed = 8 << 20
	// Go first collects at 4 MB for each 100 percent: this lets a recording of some 40 MB open without.
	firstPercent = 1200
)

func tuneCollector() {
	debug.SetGCPercent(firstPercent)
	retuneAfterCollection()
}

func retuneAfterCollection() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		debug.SetGCPercent(int(min(max(100*garbageAllowed/(memory.HeapAlloc+1), 10), firstPercent)))
		retuneAfterCollection()
	}, struct{}{})
}
