package origin

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
)

// A Place is a line of a method. The zero Place is none. Places are equal whatever
// the overload, the compiler's tier or the callers, so they make keys.
type Place struct {
	Class, Method string // the class is dotted, and empty for a native function
	Line          int    // zero if unknown
}

// IsZero reports whether there is no such place.
func (p Place) IsZero() bool { return p.Method == "" }

// Name returns "com.acme.Cart.add", as profiles name the method.
func (p Place) Name() string {
	if p.Class == "" {
		return p.Method
	}
	return p.Class + "." + p.Method
}

// Short returns "Cart.add".
func (p Place) Short() string {
	if p.Class == "" {
		return p.Method
	}
	return p.Class[strings.LastIndexByte(p.Class, '.')+1:] + "." + p.Method
}

// String returns "Cart.add:57".
func (p Place) String() string {
	if p.Line == 0 {
		return p.Short()
	}
	return p.Short() + ":" + strconv.Itoa(p.Line)
}

// AnyLine returns the place of the whole method.
func (p Place) AnyLine() Place { return Place{Class: p.Class, Method: p.Method} }

// Place returns where the top frame of a stack is.
func (c *Code) Place(stack store.StackID) Place {
	if stack == store.NoStack {
		return Place{}
	}
	node := c.stacks.Node(stack)
	return Place{Class: c.frame(node.Method).class, Method: c.stacks.Methods[node.Method].Name, Line: node.Line()}
}

// A Site is the two ends of the blame for a stack: the application's innermost frame,
// and the call that it made there.
type Site struct {
	// Frame is the stack up to that frame. Without application code it ends in the innermost
	// frame of a library, or else in the top one.
	Frame store.StackID
	Call  store.StackID // the stack up to the frame that it called, or NoStack if it is the top
	Own   bool          // Frame is the application's
}

// Site returns the site of a stack. It walks the stack, so keep what it gives for each distinct one.
func (c *Code) Site(stack store.StackID) Site {
	fallback := Site{Frame: stack}
	inLibrary := false
	callee := store.NoStack
	for id := stack; id != store.NoStack; id = c.stacks.Node(id).Parent {
		f := c.frame(c.stacks.Node(id).Method)
		switch {
		case f.generated:
			continue
		case f.Kind == Application:
			return Site{Frame: id, Call: callee, Own: true}
		case f.Kind == Library && !inLibrary:
			fallback, inLibrary = Site{Frame: id, Call: callee}, true
		}
		callee = id
	}
	return fallback
}

// Callee returns who does the work at the top of a stack: the innermost library above the
// application's innermost frame. The runtime works for whoever calls it, so it is the
// answer only if the stack has no other code.
func (c *Code) Callee(stack store.StackID) Owner {
	for id := stack; id != store.NoStack; id = c.stacks.Node(id).Parent {
		owner := c.Owner(c.stacks.Node(id).Method)
		if owner.Kind != Runtime {
			return owner
		}
	}
	return c.OwnerOfClass("java.lang.Object")
}

// HandsOn reports whether a site is a filter that calls the rest of its chain, whose cost is not its own.
func (c *Code) HandsOn(site Site) bool {
	caller, callee := c.Place(site.Frame), c.Place(site.Call)
	return passesOn(caller.Class, caller.Method) && (callee.Method == caller.Method || callee.Method == "doFilter" || callee.Method == "proceed")
}
