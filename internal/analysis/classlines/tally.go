package classlines

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
)

const mostCalls = 50

// A tally has the weights of a file's lines on one side of a comparison.
type tally struct {
	stacks  *store.Stacks
	code    *origin.Code
	classes []string
	wanted  map[store.MethodID]bool
	anchors anchors // that renumber its lines
	numbers map[place]int

	stack      visit // the one that is being added
	lines      map[int]*line
	unnumbered sum
}

type visit struct {
	number int
	weight int64
}

// A sum counts a stack once, however often it recurses.
type sum struct {
	weight int64
	last   int
}

func (s sum) plus(stack visit) sum {
	if s.last == stack.number {
		return s
	}
	return sum{s.weight + stack.weight, stack.number}
}

type place struct {
	method store.MethodID
	line   int
}

type line struct {
	self    int64
	total   sum
	methods map[store.MethodID]sum
	calls   map[store.MethodID]*call
	callers map[place]sum
}

type call struct {
	total    sum
	from     store.MethodID
	lines    map[int]int64 // of the callee
	indirect bool
}

func weigh(ctx context.Context, side profile.Side, classes []string, moved anchors) (*tally, error) {
	code, err := origin.Of(ctx, side.Recording)
	if err != nil {
		return nil, err
	}
	t := &tally{
		stacks: &side.Recording.Stacks, code: code, classes: classes, anchors: moved,
		wanted: map[store.MethodID]bool{}, numbers: map[place]int{}, lines: map[int]*line{},
	}
	return t, eachStack(ctx, side, t.add)
}

func (t *tally) add(stack store.StackID, weight int64) {
	t.stack = visit{t.stack.number + 1, weight}
	var callee *store.Node
	var calleeLine *line
	indirect := false
	for id := stack; id != store.NoStack; id = t.stacks.Node(id).Parent {
		node := &t.stacks.NodesFrom(id)[0]
		if t.stacks.Methods[node.Method].Hidden {
			indirect = true
			continue
		}
		at := place{node.Method, node.Line()}
		if calleeLine != nil {
			calleeLine.callers[at] = calleeLine.callers[at].plus(t.stack)
		}
		calleeLine = nil
		switch {
		case !t.wants(at.method):
		case at.line > 0:
			calleeLine = t.line(t.number(at))
			calleeLine.add(t.stack, at.method, callee, indirect)
		case node.Kind() != protocol.Native:
			t.unnumbered = t.unnumbered.plus(t.stack)
		}
		callee, indirect = node, false
	}
}

func (t *tally) wants(method store.MethodID) bool {
	wanted, known := t.wanted[method]
	if !known {
		wanted = slices.Contains(t.classes, source.TopLevel(t.code.Class(method)))
		t.wanted[method] = wanted
	}
	return wanted
}

func (t *tally) number(at place) int {
	if t.anchors == nil {
		return at.line
	}
	if t.numbers[at] == 0 {
		t.numbers[at] = t.anchors.renumber(t.signature(at.method), at.line)
	}
	return t.numbers[at]
}

func (t *tally) line(number int) *line {
	if t.lines[number] == nil {
		t.lines[number] = &line{methods: map[store.MethodID]sum{}, calls: map[store.MethodID]*call{}, callers: map[place]sum{}}
	}
	return t.lines[number]
}

func (l *line) add(stack visit, method store.MethodID, callee *store.Node, indirect bool) {
	l.total = l.total.plus(stack)
	l.methods[method] = l.methods[method].plus(stack)
	if callee == nil {
		l.self += stack.weight
		return
	}
	c := l.calls[callee.Method]
	if c == nil {
		c = &call{from: method, lines: map[int]int64{}}
		l.calls[callee.Method] = c
	}
	c.indirect = c.indirect || indirect
	if c.total.last != stack.number {
		c.lines[callee.Line()] += stack.weight
	}
	c.total = c.total.plus(stack)
}

// signature returns "com.acme.Cart.add(Line)", or the bare name of a native function.
func (t *tally) signature(id store.MethodID) string {
	method, class := t.stacks.Methods[id], t.code.Class(id)
	if class == "" {
		return method.Name
	}
	return class + "." + method.Name + javaname.Parameters(method.Descriptor)
}

func (t *tally) describe(number int) protocol.Line {
	l := t.lines[number]
	described := protocol.Line{Number: number, Self: l.self, Total: l.total.weight}
	var methods, calls, callers []protocol.LineCall
	for method, total := range l.methods {
		methods = append(methods, protocol.LineCall{Method: t.signature(method), Weight: total.weight})
	}
	for method, c := range l.calls {
		named := !c.indirect && !mayBeUpcall(t.code.Class(method))
		calls = append(calls, protocol.LineCall{Method: t.signature(method), Line: c.heaviestLine(), Weight: c.total.weight, Named: named})
	}
	for at, total := range l.callers {
		callers = append(callers, protocol.LineCall{Method: t.signature(at.method), Line: at.line, Weight: total.weight})
	}
	for _, method := range heaviest(methods) {
		described.Methods = append(described.Methods, method.Method)
	}
	described.Calls, described.Callers = heaviest(calls), heaviest(callers)
	return described
}

// mayBeUpcall reports whether the JVM itself runs a class's methods on a line's behalf, as it links a call or loads a class.
func mayBeUpcall(class string) bool {
	return class == "" || strings.HasPrefix(class, "java.lang.invoke.") || strings.HasPrefix(class, "sun.instrument.") ||
		class == "java.lang.ref.Finalizer" || strings.HasSuffix(class, "ThrowableTracer")
}

func (c *call) heaviestLine() (heaviest int) {
	for number, weight := range c.lines {
		if weight > c.lines[heaviest] || weight == c.lines[heaviest] && number < heaviest {
			heaviest = number
		}
	}
	return heaviest
}

func heaviest(calls []protocol.LineCall) []protocol.LineCall {
	slices.SortFunc(calls, heavierFirst)
	return calls[:min(len(calls), mostCalls)]
}
