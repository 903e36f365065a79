package printout

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// Constants are written out wherever they are used, so a few that each name the
// next one twice would fill any disk. Real events stay far below these limits:
// a stack of 2,048 frames takes 6 MiB, and a path to a GC root 400 levels.
const (
	maxEventBytes = 64 << 20
	maxNesting    = 1024
)

// nested writes the values of one event after another, and keeps each within the limits.
type nested struct {
	out     *bufio.Writer
	buf     []byte
	event   *parser.Type
	written int        // of the current event
	path    []constant // the structs and arrays that are open
	err     error
}

type constant struct {
	pool  *parser.Type
	index int
	array bool
}

// enter opens a struct or an array. It reports false for one that lies within itself, and past a limit.
func (n *nested) enter(v parser.Value) bool {
	next := constant{pool: v.Type(), index: v.PoolIndex(), array: v.Kind() == parser.Array}
	if !n.withinLimits() || next.index >= 0 && slices.Contains(n.path, next) {
		return false
	}
	n.path = append(n.path, next)
	return true
}

func (n *nested) withinLimits() bool {
	if len(n.buf) > 32<<10 {
		n.flush()
	}
	switch {
	case n.err != nil:
	case n.written > maxEventBytes:
		n.refuse("repeats its constants until it is larger than " + units.Bytes(maxEventBytes))
	case len(n.path) > maxNesting:
		n.refuse("nests its values more than " + units.Count(maxNesting) + " deep")
	}
	return n.err == nil
}

func (n *nested) leave() { n.path = n.path[:len(n.path)-1] }

func (n *nested) refuse(reason string) {
	n.err = fmt.Errorf("an event of type %s %s: export the other types, or this one as CSV", n.event.Name, reason)
}

func (n *nested) begin(event parser.Event) { n.event, n.written = event.Type(), 0 }

func (n *nested) flush() {
	if n.err == nil {
		_, n.err = n.out.Write(n.buf)
	}
	n.written, n.buf = n.written+len(n.buf), n.buf[:0]
}

func (n *nested) write(text string) { n.buf = append(n.buf, text...) }

// newLine starts a line that is indented by the given number of levels.
func (n *nested) newLine(levels int) {
	const spaces = "                                                                "
	n.buf = append(n.buf, '\n')
	for left := 2 * levels; left > 0; left -= len(spaces) {
		n.write(spaces[:min(left, len(spaces))])
	}
}

func isStackFrame(t *parser.Type) bool { return t.ModernName == "jdk.types.StackFrame" }
