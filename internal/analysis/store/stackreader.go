package store

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// stackReader adds the stacks of one parsed chunk to the recording's tree.
type stackReader struct {
	*parsed
	tree                    *Stacks
	stackType               *parser.Type
	truncated, frames       *parser.Field
	method, line, kind      *parser.Field
	methodPool, kindPool    *parser.Pool
	ints                    []int64
	lastKindKey             int64
	lastKind                protocol.FrameKind
	hasLastKind, flatFrames bool
}

func (p *parsed) stackReader(stackType *parser.Type) *stackReader {
	r := &stackReader{
		parsed: p, tree: &p.chunk.rec.Stacks, stackType: stackType,
		truncated: stackType.Field("truncated"), frames: stackType.Field("frames"),
	}
	if r.frames != nil {
		frame := r.frames.Type
		r.method, r.line, r.kind = frame.Field("method"), frame.Field("lineNumber"), frame.Field("type")
	}
	if r.flatFrames = r.method != nil && r.method.Pooled && r.line != nil && r.kind != nil && r.kind.Pooled; r.flatFrames {
		r.methodPool, r.kindPool = p.Pool(r.method.Type), p.Pool(r.kind.Type)
	}
	return r
}

// stackAt returns the stack with the given key in a pool of stacks.
func (r *stackReader) stackAt(pool *parser.Pool, key int64) StackID {
	entry := pool.Find(key)
	if entry < 0 {
		return NoStack
	}
	if len(r.stacks) < pool.Len() {
		r.stacks = make([]uint32, pool.Len())
	}
	if r.stacks[entry] == 0 {
		r.stacks[entry] = uint32(r.read(pool.At(entry))) + 1
	}
	return StackID(r.stacks[entry] - 1)
}

func (r *stackReader) read(stack parser.Value) StackID {
	frames := stack.Get(r.frames)
	if stack.Kind() == parser.Array { // a type with no other field stands for its frames
		frames = stack
	}
	if frames.Len() == 0 {
		return NoStack
	}
	id, depth := NoStack, 0
	if stack.Get(r.truncated).Bool() {
		id, depth = r.tree.push(Node{Method: TruncatedMethod}, 0), 1
	}
	if r.flatFrames {
		if ints, ok := frames.AppendInts(r.ints[:0]); ok {
			r.ints = ints
			return r.pushFlat(ints, id, depth)
		}
	}
	var nodes []Node
	for frame := range frames.Items() {
		nodes = append(nodes, Node{
			Method:   r.tree.methodOf(frame.Get(r.method)),
			lineKind: packLineKind(int32(frame.Get(r.line).Int()), frameKindOf(frame.Get(r.kind))),
		})
	}
	for i := len(nodes) - 1; i >= 0; i, depth = i-1, depth+1 {
		nodes[i].Parent = id
		id = r.tree.push(nodes[i], depth)
	}
	return id
}

func (r *stackReader) pushFlat(ints []int64, id StackID, depth int) StackID {
	if len(r.methods) < r.methodPool.Len() {
		r.methods = make([]uint32, r.methodPool.Len())
	}
	if len(r.frameKinds) < r.kindPool.Len() {
		r.frameKinds = make([]uint32, r.kindPool.Len())
	}
	width := len(r.frames.Type.Fields)
	for at := len(ints) - width; at >= 0; at, depth = at-width, depth+1 {
		node := Node{Parent: id}
		if entry := r.methodPool.Find(ints[at+r.method.Index]); entry >= 0 {
			if r.methods[entry] == 0 {
				r.methods[entry] = uint32(r.tree.methodOf(r.methodPool.At(entry))) + 1
			}
			node.Method = MethodID(r.methods[entry] - 1)
		}
		if key := ints[at+r.kind.Index]; key != r.lastKindKey || !r.hasLastKind {
			r.lastKindKey, r.lastKind, r.hasLastKind = key, r.kindAt(key), true
		}
		node.lineKind = packLineKind(int32(ints[at+r.line.Index]), r.lastKind)
		id = r.tree.push(node, depth)
	}
	return id
}

func (r *stackReader) kindAt(key int64) protocol.FrameKind {
	entry := r.kindPool.Find(key)
	if entry < 0 {
		return protocol.UnknownFrame
	}
	if r.frameKinds[entry] == 0 {
		r.frameKinds[entry] = uint32(frameKindOf(r.kindPool.At(entry))) + 1
	}
	return protocol.FrameKind(r.frameKinds[entry] - 1)
}

// Keys and spelling differ between producers, so frame types go by their text.
var frameKinds = map[string]protocol.FrameKind{
	"interpreted": protocol.Interpreted, "jit compiled": protocol.Compiled, "jit": protocol.Compiled,
	"c1 compiled": protocol.Compiled, "aot compiled": protocol.Compiled, "inlined": protocol.Inlined,
	"jit_inlined": protocol.Inlined, "native": protocol.Native, "c++": protocol.CPlusPlus, "kernel": protocol.Kernel,
}

func frameKindOf(v parser.Value) protocol.FrameKind { return frameKinds[strings.ToLower(v.Text())] }

func (s *Stacks) methodOf(v parser.Value) MethodID {
	if v.Kind() != parser.Struct {
		return UnknownMethod
	}
	class := v.Field("type")
	if class.Kind() == parser.Struct {
		class = class.Field("name")
	}
	// 0xff is in no UTF-8 text, so different methods cannot share a key.
	key := class.AppendTo(s.nameKey[:0])
	classEnd := len(key)
	key = v.Field("name").AppendTo(append(key, 0xff))
	nameEnd := len(key)
	key = v.Field("descriptor").AppendTo(append(key, 0xff))
	s.nameKey = key
	if nameEnd == 1 {
		return UnknownMethod
	}
	id, ok := s.byName[string(key)]
	if !ok {
		text := string(key)
		id = MethodID(len(s.Methods))
		s.byName[text] = id
		s.Methods = append(s.Methods, Method{
			Class: text[:classEnd], Name: text[classEnd+1 : nameEnd], Descriptor: text[nameEnd+1:], Hidden: v.Field("hidden").Bool(),
		})
	}
	return id
}

// StackField returns the field that holds an event's stack, or nil.
func StackField(t *parser.Type) *parser.Field {
	if field := t.Field("stackTrace"); field != nil && !field.Array && field.Type.Field("frames") != nil {
		return field
	}
	return nil
}
