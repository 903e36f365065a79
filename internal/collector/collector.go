// Package collector sets how often Go collects garbage.
//
// Go would collect a small heap often, and let garbage grow as large as a big one. An open
// recording is mostly numbers, which a collection need not read, so it is cheap to do better at both.
package collector

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

const (
	// Go first collects at this size for each 100 percent.
	firstHeap    = 4 << 20
	leastPercent = 10
)

// A Policy says when to collect: only when the heap has reached Least bytes, and
// has Garbage bytes of garbage or a tenth of its size, whichever is more.
type Policy struct{ Least, Garbage uint64 }

var policy atomic.Pointer[Policy]

// Tune sets the policy.
func Tune(p Policy) {
	debug.SetGCPercent(int(p.mostPercent()))
	if policy.Swap(&p) == nil {
		afterEachCollection(adjust)
	}
}

func (p Policy) mostPercent() uint64 { return 100 * p.Least / firstHeap }

func adjust() {
	p := policy.Load()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	// Wasm memory never shrinks, so what lies idle costs nothing to use. Half is left for large objects.
	allowed := max(p.Garbage, p.Least-min(p.Least, memory.HeapAlloc), memory.HeapIdle/2)
	debug.SetGCPercent(int(min(max(100*allowed/(memory.HeapAlloc+1), leastPercent), p.mostPercent())))
}

func afterEachCollection(f func()) {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		f()
		afterEachCollection(f)
	}, struct{}{})
}
