package vitals

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
)

// A site is the frame of a stack to put the blame on. Each function here returns
// the stack that has that frame on top, and the whole stack if no frame suits.

// TopSite skips only lambda and method-handle plumbing, as a flame graph does.
func TopSite(stacks *store.Stacks, stack store.StackID) store.StackID {
	return skip(stacks, stack, func(*store.Method) bool { return false })
}

// ApplicationSite is the innermost frame that is not the JDK's.
func ApplicationSite(stacks *store.Stacks, stack store.StackID) store.StackID {
	return skip(stacks, stack, func(m *store.Method) bool { return javaname.IsPlatform(m.Class) || javaname.IsLibrary(m.Class) })
}

// ExceptionSite is the frame that created a throwable of the given readable class:
// the one below the recorder's frames and the throwable's own constructors.
func ExceptionSite(stacks *store.Stacks, stack store.StackID, thrownClass string) store.StackID {
	stack = skip(stacks, stack, func(m *store.Method) bool { return strings.HasSuffix(m.Class, "/ThrowableTracer") })
	site := stack
	// The constructors run from Throwable's down to the class's own.
	for at := stack; at != store.NoStack; at = stacks.Nodes[at].Parent {
		method := &stacks.Methods[stacks.Nodes[at].Method]
		own := method.Name == "<init>" && javaname.Class(method.Class) == thrownClass
		if own {
			site = stacks.Nodes[at].Parent
		} else if site != stack || method.Name != "<init>" {
			break
		}
	}
	if site == store.NoStack {
		return stack
	}
	return TopSite(stacks, site)
}

func skip(stacks *store.Stacks, stack store.StackID, unwanted func(*store.Method) bool) store.StackID {
	for at := stack; at != store.NoStack; at = stacks.Nodes[at].Parent {
		id := stacks.Nodes[at].Method
		if method := &stacks.Methods[id]; !id.IsMarker() && !method.Hidden && !unwanted(method) {
			return at
		}
	}
	return stack
}

// SiteName returns the method on top of a stack, as "java.util.HashMap.put".
func SiteName(stacks *store.Stacks, site store.StackID) string {
	if site == store.NoStack {
		return "[no stack]"
	}
	method := &stacks.Methods[stacks.Nodes[site].Method]
	return javaname.Method(method.Class, method.Name)
}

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
