package javaheap

import "strings"

// A Trigger is what set a collection off.
type Trigger uint8

// The triggers.
const (
	ByHeap      Trigger = iota // it needed room
	ByCall                     // System.gc()
	ByTool                     // jcmd GC.run, or an agent
	ByLook                     // a class histogram or a heap dump
	ByCodeCache                // compiled code is freed by collecting the heap, from JDK 20 on
	ByMetaspace
	ByTimer
	Triggers // how many there are
)

// triggers has the starts of HotSpot's names for causes.
var triggers = []struct {
	cause   string
	trigger Trigger
}{
	{"System.gc", ByCall},
	{"Diagnostic Command", ByTool}, {"Jvmti", ByTool}, {"WhiteBox", ByTool},
	{"Heap Inspection", ByLook}, {"Heap Dump", ByLook},
	{"CodeCache", ByCodeCache},
	{"Metadata", ByMetaspace}, {"Last ditch", ByMetaspace}, {"Permanent Generation", ByMetaspace},
	{"G1 Periodic", ByTimer}, {"Timer", ByTimer},
}

// Trigger follows the recorded cause.
func (c *Collection) Trigger() Trigger {
	for _, t := range triggers {
		if strings.HasPrefix(c.Cause, t.cause) {
			return t.trigger
		}
	}
	return ByHeap
}

// IsLastResort reports whether the application had to wait for the collection because the heap had no room.
func (c *Collection) IsLastResort() bool {
	return c.Trigger() == ByHeap && (c.IsFull() || c.IsDegenerated() || c.Cause == "Allocation Stall")
}

// InVain returns the collections of last resort that left a heap of the given limit
// nearly full, from the first that shows it to be exhausted. If none does, there are none.
func InVain(all []Collection, limit int64) (vain []Collection) {
	exhausted := false
	for _, c := range all {
		fill := float64(c.After.Int()) / float64(limit)
		if limit <= 0 || !c.IsLastResort() || fill < nearlyFull(&c) {
			continue
		}
		vain = append(vain, c)
		// One is enough if it freed next to nothing. Otherwise three must come close together.
		switch last := len(vain) - 1; {
		case exhausted:
		case last >= 2 && areClose(vain[last-2:]):
			vain, exhausted = vain[last-2:], true
		case c.IsFull() && fill >= 0.92:
			vain, exhausted = vain[last:], true
		}
	}
	if !exhausted {
		return nil
	}
	return vain
}

// areClose reports whether collections took a tenth of the time from the first to the last.
func areClose(run []Collection) bool {
	var took int64
	for _, c := range run[:len(run)-1] {
		took += c.End - c.Start
	}
	return 10*took >= run[len(run)-1].Start-run[0].Start
}

// nearlyFull is lower where the old generation has only two thirds of the heap.
func nearlyFull(c *Collection) float64 {
	if c.Name == "SerialOld" || c.Name == "ParallelOld" || c.Name == "PSMarkSweep" {
		return 0.6
	}
	return 0.72
}
