// Package collector sets how often Go collects garbage.
//
// Go would collect a small heap often, and let garbage grow as large as a big one. An open
// recording is mostly numbers, which a collection need not read, so it is cheap to do better at both.
package collector

import (
	"runtime"
	"runtime/debug"
)

const (
	// Go first collects at this size for each 100 percent.
	firstHeap    = 4 << 20
	leastPercent = 10
)

// Tune collects only when the heap has reached firstAt bytes, and has so many bytes
// of garbage or a tenth of its size, whichever is more.
func Tune(firstAt, garbage uint64) {
	mostPercent := 100 * firstAt / firstHeap
	debug.SetGCPercent(int(mostPercent))
	afterEachCollection(func() {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		allowed := max(garbage, firstAt-min(firstAt, memory.HeapAlloc))
		debug.SetGCPercent(int(min(max(100*allowed/(memory.HeapAlloc+1), leastPercent), mostPercent)))
	})
}

func afterEachCollection(f func()) {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		f()
		afterEachCollection(f)
	}, struct{}{})
}
