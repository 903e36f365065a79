package store

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// stackReader adds the stacks of one parsed chunk to the recording's tree.
type stackReader struct {
	*parsed
	tree                 *Stacks
	stackType            *parser.Type
	truncated, frames    *parser.Field
	method, line, kind   *parser.Field
	methodPool, kindPool *parser.Pool
	ints                 []int64
	flatFrames           bool
	commonKinds          [8]protocol.FrameKind // by key

	// A stack mostly has the outer frames of the one before, which then need not be read again.
	canShare bool
	previous parser.Value // its frames
	root     StackID
	path     []StackID // its nodes, from the root's child on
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
	r.flatFrames = r.method != nil && r.method.Pooled && r.line != nil && r.kind != nil && r.kind.Pooled
	if r.flatFrames {
		r.methodPool, r.kindPool = p.Pool(r.method.Type), p.Pool(r.kind.Type)
		r.canShare = r.frames.Index == len(stackType.Fields)-1
		for key := range r.commonKinds {
			r.commonKinds[key] = r.kindAt(int64(key))
		}
	}
	return r
}

func (r *stackReader) read(stack parser.Value) StackID {
	frames := stack.Get(r.frames)
	if stack.Kind() == parser.Array { // a type with no other field stands for its frames
		frames = stack
	}
	if frames.Len() == 0 {
		return NoStack
	}
	id := NoStack
	if stack.Get(r.truncated).Bool() {
		id = r.tree.push(Node{Method: TruncatedMethod})
	}
	if r.flatFrames {
		canShare := r.canShare && stack.PoolIndex() >= 0
		if id != r.root || !canShare {
			r.previous = parser.Value{}
		}
		if ints, shared, ok := frames.AppendIntsBefore(r.ints[:0], r.previous); ok {
			r.ints, r.root, r.path, r.previous = ints, id, r.path[:shared], parser.Value{}
			if canShare {
				r.previous = frames
			}
			if shared > 0 {
				id = r.path[shared-1]
			}
			return r.pushFlat(ints, id)
		}
	}
	var nodes []Node
	for frame := range frames.Items() {
		nodes = append(nodes, Node{
			Method:   r.tree.methodOf(frame.Get(r.method)),
			lineKind: packLineKind(int32(frame.Get(r.line).Int()), frameKindOf(frame.Get(r.kind))),
		})
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		nodes[i].Parent = id
		id = r.tree.push(nodes[i])
	}
	return id
}

func (r *stackReader) pushFlat(ints []int64, id StackID) StackID {
	if len(r.methods) < r.methodPool.Len() {
		r.methods = make([]uint32, r.methodPool.Len())
	}
	width, method, line, kind := len(r.frames.Type.Fields), r.method.Index, r.line.Index, r.kind.Index
	truncated := r.tree.Node(id).lineKind & truncatedBit
	for at := len(ints) - width; at >= 0; at -= width {
		node := Node{Parent: id}
		if entry := r.methodPool.Find(ints[at+method]); entry >= 0 {
			if r.methods[entry] == 0 {
				r.methods[entry] = uint32(r.tree.methodOf(r.methodPool.At(entry))) + 1
			}
			node.Method = MethodID(r.methods[entry] - 1)
		}
		if key := ints[at+kind]; uint64(key) < uint64(len(r.commonKinds)) {
			node.lineKind = packLineKind(int32(ints[at+line]), r.commonKinds[key]) | truncated
		} else {
			node.lineKind = packLineKind(int32(ints[at+line]), r.kindAt(key)) | truncated
		}
		if id+1 < r.tree.count && *r.tree.at(id + 1) == node {
			id++ // as push would find, without the call
		} else {
			id = r.tree.push(node)
		}
		r.path = append(r.path, id)
	}
	return id
}

func (r *stackReader) kindAt(key int64) protocol.FrameKind {
	return frameKindOf(r.kindPool.At(r.kindPool.Find(key)))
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
		method := Method{Class: text[:classEnd], Name: text[classEnd+1 : nameEnd], Descriptor: text[nameEnd+1:]}
		// Producers disagree about the recorded flag, and one sets it on every method.
		method.Hidden = javaname.IsHidden(method.Class, method.Name)
		s.Methods = append(s.Methods, method)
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
