package vitals

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
)

// LockParks is the filter that keeps the parks on a java.util.concurrent lock, and not those of idle threads.
const LockParks = `parkedClass ~ "java.util.concurrent.locks.*Lock" and not stackTrace ~ "$ConditionObject."`

// WaitsForLock reports whether a parked thread is acquiring a java.util.concurrent
// lock. One that waits for a condition, a queue, a latch or a future is idle.
func WaitsForLock(stacks *store.Stacks, stack store.StackID) bool {
	for ; stack != store.NoStack; stack = stacks.Nodes[stack].Parent {
		method := &stacks.Methods[stacks.Nodes[stack].Method]
		class, inLocks := strings.CutPrefix(method.Class, "java/util/concurrent/locks/")
		switch {
		case inLocks && strings.HasSuffix(class, "$ConditionObject"), !javaname.IsPlatform(method.Class) && !javaname.IsLibrary(method.Class):
			return false
		case inLocks && (strings.HasPrefix(class, "Reentrant") || strings.HasPrefix(class, "StampedLock")):
			return true
		}
	}
	return false
}
