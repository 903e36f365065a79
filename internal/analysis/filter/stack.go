package filter

import (
	"context"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A stackPart is a path below stackTrace.
type stackPart struct {
	name, label string
	method      bool
	// The part is the first frame that skip lets through, or else the top frame.
	skip func(store.Method) bool
	// If set, a comparison holds if it does for this name of any frame that skip lets through.
	ofAny func(store.Method) string
	// If set, the part is this text, in place of a frame.
	byOrigin func(*origin.Code, store.StackID) string
}

var stackParts = []stackPart{
	{name: "", label: "Stack Trace", method: true, skip: isHidden},
	{name: "topFrame", label: "Method", method: true, skip: isHidden},
	{name: "leafFrame", label: "Method", method: true, skip: skipNone},
	{name: "anyMethod", label: "Any Method", method: true, skip: skipNone, ofAny: MethodName},
	{name: "anyClass", label: "Any Class", skip: isHidden, ofAny: func(m store.Method) string { return javaname.Class(m.Class) }},
	{name: "anyPackage", label: "Any Package", skip: isHidden, ofAny: func(m store.Method) string { return javaname.Package(m.Class) }},
	{name: "appFrame", label: "Application Method", method: true, skip: isPlatform},
	{name: "appCaller", label: "Application Caller", method: true, skip: isPlatform},
	{name: "ioSite", label: "Site", method: true, skip: within("java.io.", "java.nio.", "java.net.", "sun.nio.", "sun.net.", "sun.security.ssl.", "jdk.internal.", "jdk.jfr.")},
	{name: "waitSite", label: "Site", method: true, skip: within("java.util.concurrent.locks.", "jdk.internal.", "sun.misc.Unsafe.", "java.lang.Object.wait", "java.lang.Thread.sleep", "java.lang.VirtualThread.", "java.lang.System$")},
	{name: "throwSite", label: "Site", method: true},
	{name: "site", label: "Site", method: true, byOrigin: siteOf},
	{name: "call", label: "Call at the Site", method: true, byOrigin: callOf},
	{name: "library", label: "Library", byOrigin: libraryOf},
	{name: "entryPoint", label: "Entry Point", method: true, byOrigin: entryPointOf},
	{name: "topFrameType", label: "Frame Type"},
	{name: "truncated", label: "Truncated"},
}

// withAddress puts a generated class's address back into the name of that class or of its method.
func withAddress(name string, m store.Method) (exact string, differs bool) {
	rest, inClass := strings.CutPrefix(name, javaname.Class(m.Class))
	exact = javaname.ExactClass(m.Class) + rest
	return exact, inClass && exact != name
}

func skipNone(store.Method) bool { return false }

func isHidden(m store.Method) bool { return m.Hidden }

func isPlatform(m store.Method) bool {
	return m.Hidden || javaname.IsLibrary(m.Class) || javaname.IsPlatform(m.Class)
}

func within(prefixes ...string) func(store.Method) bool {
	return func(m store.Method) bool {
		name := javaname.Method(m.Class, m.Name)
		for _, prefix := range prefixes {
			if strings.HasPrefix(name, prefix) {
				return true
			}
		}
		return m.Hidden
	}
}

var frameKindNames = [protocol.FrameKinds]string{"Unknown", "Interpreted", "JIT compiled", "Inlined", "Native", "C++", "Kernel"}

func stackField(t *parser.Type, name string) *Field {
	for i := range stackParts {
		part := &stackParts[i]
		if !strings.EqualFold(part.name, name) || part.name == "throwSite" && thrownClassOf(t) == "" {
			continue
		}
		column := protocol.Column{Name: strings.TrimSuffix("stackTrace."+part.name, "."), Label: part.label}
		field := &Field{Column: column, Kind: protocol.Text, source: fromStack, part: part, method: part.method}
		if part.name == "truncated" {
			field.Kind = protocol.Bool
		}
		return field
	}
	return nil
}

// stackMemo remembers what one path has found out about stacks and methods.
type stackMemo struct {
	tree    *store.Stacks
	part    *stackPart
	codes   []uint32 // by StackID; zero is missing, or not yet known
	skipped []verdict
	names   []string // by MethodID
}

type verdict uint8

const (
	undecided verdict = iota
	no
	yes
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

func (p *Path) bindStack(r *Reader, b *store.Batch) error {
	if err := b.Need(true); err != nil {
		return err
	}
	if r.part.name == "throwSite" {
		return p.bindThrowSite(r, b)
	}
	return p.readStacks(b.Context(), r, b.Stack)
}

func (p *Path) readStacks(ctx context.Context, r *Reader, stacks []store.StackID) error {
	if r.part.byOrigin != nil {
		return p.readOrigins(ctx, r, stacks)
	}
	m := &p.stacks
	if m.part != r.part {
		*m = stackMemo{tree: m.tree, part: r.part}
	}
	r.Value, r.Domain = m.value, r.part
	r.Code = func(row int32) uint32 {
		code := entry(&m.codes, uint32(stacks[row]))
		if *code == 0 && stacks[row] != store.NoStack {
			*code = 1 + m.find(stacks[row])
		}
		return *code
	}
	return nil
}

func (m *stackMemo) find(stack store.StackID) uint32 {
	tree := m.tree
	switch m.part.name {
	case "topFrameType":
		return uint32(tree.Node(stack).Kind())
	case "truncated":
		return uint32(verdictOf(m.tree.IsTruncated(stack)))
	}
	for id := stack; id != store.NoStack; id = tree.Node(id).Parent {
		method := tree.Node(id).Method
		skipped := entry(&m.skipped, uint32(method))
		if *skipped == undecided {
			*skipped = verdictOf(method.IsMarker() || m.part.skip(m.tree.Methods[method]))
		}
		if *skipped == no && (m.part.name != "appCaller" || method != tree.Node(stack).Method) {
			return uint32(method)
		}
	}
	return uint32(tree.Node(stack).Method)
}

func (m *stackMemo) value(code uint32) protocol.Value {
	switch {
	case code == 0:
		return protocol.Value{}
	case m.part.method:
		return protocol.TextValue(m.name(store.MethodID(code - 1)))
	case m.part.ofAny != nil:
		return protocol.TextValue(m.part.ofAny(m.tree.Methods[code-1]))
	case m.part.name == "truncated":
		return protocol.BoolValue(verdict(code-1) == yes)
	default:
		return protocol.TextValue(frameKindNames[code-1])
	}
}

func (m *stackMemo) name(id store.MethodID) string {
	name := entry(&m.names, uint32(id))
	if *name == "" {
		*name = MethodName(m.tree.Methods[id])
	}
	return *name
}

// thrownClassOf names the field with a throwable's class, if the type has one.
func thrownClassOf(t *parser.Type) string {
	switch {
	case t.Field("thrownClass") != nil:
		return "thrownClass"
	case t.ModernName == "datadog.ExceptionSample":
		return "type"
	default:
		return ""
	}
}

func (p *Path) bindThrowSite(r *Reader, b *store.Batch) error {
	column, err := b.Derive(r.Name, func(out *store.Derived) (func(int32), error) {
		class, err := NewPath(p.rec, thrownClassOf(b.Type)).Bind(b)
		if err != nil {
			return nil, err
		}
		out.Codes, out.Texts = make([]uint32, len(b.Start)), []string{""}
		codes := map[uint64]uint32{}
		return func(row int32) {
			if b.Stack[row] == store.NoStack || class.Code == nil {
				return
			}
			key := uint64(b.Stack[row])<<32 | uint64(class.Code(row))
			out.Codes[row] = codes[key]
			if out.Codes[row] == 0 {
				out.Codes[row], codes[key] = uint32(len(out.Texts)), uint32(len(out.Texts))
				out.Texts = append(out.Texts, p.stacks.name(throwSite(&p.rec.Stacks, b.Stack[row], class.At(row).Text)))
			}
		}, nil
	})
	if err == nil {
		r.use(column)
	}
	return err
}

// throwSite returns the frame below the constructors of the thrown class. Other
// constructors are not skipped: one of them may be what threw.
func throwSite(tree *store.Stacks, stack store.StackID, thrownClass string) store.MethodID {
	site, reached := tree.Node(stack).Method, false
	for id := stack; id != store.NoStack; id = tree.Node(id).Parent {
		site = tree.Node(id).Method
		method := tree.Methods[site]
		class := javaname.Class(method.Class)
		switch {
		case method.Hidden || strings.HasSuffix(class, ".ThrowableTracer"):
		case method.Name == "<init>" && class == thrownClass:
			reached = true
		case method.Name != "<init>" || reached:
			return site
		}
	}
	return site
}

// anyFrame returns a test of whether a stack has a method that passes.
func anyFrame(tree *store.Stacks, passes func(store.Method) bool) func(store.StackID) bool {
	stacks, methods := []verdict{store.NoStack: no}, []verdict{}
	return func(stack store.StackID) bool {
		found, id := *entry(&stacks, uint32(stack)), stack
		for found == undecided {
			node := tree.Node(id)
			method := entry(&methods, uint32(node.Method))
			if *method == undecided {
				*method = verdictOf(passes(tree.Methods[node.Method]))
			}
			id = node.Parent
			if *method == yes {
				found = yes
			} else {
				found = stacks[id]
			}
		}
		for at := stack; at != id; at = tree.Node(at).Parent {
			stacks[at] = found
		}
		return found == yes
	}
}
