package store

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A StackID is a node of the tree of all stacks: a frame, and the frames that
// called it. A node's id is larger than its parent's.
type StackID uint32

// NoStack is the tree's root, and the stack of an event that has none.
const NoStack StackID = 0

// A MethodID identifies a method by its class, name and descriptor.
type MethodID uint32

// The markers, which stand in for methods.
const (
	UnknownMethod   MethodID = iota // a frame whose method is not defined
	TruncatedMethod                 // the root of a stack that lost its outer frames
)

// A Method has its names as they were recorded: classes with slashes, and the
// addresses of generated classes. Package javaname makes them readable.
type Method struct {
	Class, Name, Descriptor string
	Hidden                  bool // lambda and method-handle plumbing
}

// IsMarker reports whether id stands for no real method.
func (id MethodID) IsMarker() bool { return id <= TruncatedMethod }

// A Node is one frame on top of a stack.
type Node struct {
	Parent   StackID
	Method   MethodID
	lineKind uint32
}

// Line returns the frame's line, or zero if it is unknown.
func (n Node) Line() int { return int(n.lineKind >> 8) }

// Kind returns how the frame was running.
func (n Node) Kind() protocol.FrameKind { return protocol.FrameKind(n.lineKind &^ truncatedBit) }

// truncatedBit is set in the lineKind of every frame of a truncated stack.
const truncatedBit = 1 << 7

func packLineKind(line int32, kind protocol.FrameKind) uint32 {
	if line < 0 || line >= 1<<24 {
		line = 0
	}
	return uint32(line)<<8 | uint32(kind)
}

// Stacks holds each distinct stack once, sharing the frames nearest the root.
// It only grows, as questions come across new stacks.
type Stacks struct {
	Methods []Method // by MethodID

	// The nodes lie in pages. One list would leave a hole in wasm's memory each time that it grew.
	pages []*[pageNodes]Node
	count StackID

	// A new stack's frames get consecutive ids, so most nodes directly follow
	// their parent. Only the others are in this open hash table.
	slots    []StackID
	branches int
	shift    uint
	byName   map[string]MethodID
	nameKey  []byte
}

const pageNodes = 1 << 12

// Node returns the top frame of a stack.
func (s *Stacks) Node(id StackID) Node { return *s.at(id) }

func (s *Stacks) at(id StackID) *Node { return &s.pages[id/pageNodes][id%pageNodes] }

// Len is one more than the largest StackID.
func (s *Stacks) Len() int { return int(s.count) }

// NodesFrom returns the nodes from an id on, as far as they lie in a row. It returns at least that one.
func (s *Stacks) NodesFrom(id StackID) []Node {
	first := id - id%pageNodes
	return s.pages[id/pageNodes][id-first : min(s.count-first, pageNodes)]
}

func (s *Stacks) init() {
	s.pages, s.count = []*[pageNodes]Node{{}}, 1
	s.Methods = []Method{UnknownMethod: {Name: "[unknown]"}, TruncatedMethod: {Name: "[truncated]"}}
	s.byName = map[string]MethodID{}
	s.rehash(1 << 12)
}

func (s *Stacks) slotOf(n Node) int {
	hash := (uint64(n.Parent)<<32 | uint64(n.Method)) * 0x9e3779b97f4a7c15
	slot := int((hash ^ hash>>32 ^ uint64(n.lineKind)) * 0xd6e8feb86659fd93 >> (s.shift & 63))
	for s.slots[slot] != 0 && *s.at(s.slots[slot]) != n {
		slot = (slot + 1) & (len(s.slots) - 1)
	}
	return slot
}

func (s *Stacks) rehash(size int) {
	old := s.slots
	s.slots, s.shift = make([]StackID, size), uint(64-bits.TrailingZeros(uint(size)))
	for _, id := range old {
		if id != 0 {
			s.slots[s.slotOf(s.Node(id))] = id
		}
	}
}

// push finds or adds a node.
func (s *Stacks) push(n Node) StackID {
	n.lineKind |= s.at(n.Parent).lineKind & truncatedBit
	if n.Method == TruncatedMethod && n.Parent == NoStack {
		n.lineKind |= truncatedBit
	}
	next := s.count
	switch follower := n.Parent + 1; {
	case follower == next:
	case *s.at(follower) == n:
		return follower
	default:
		if 2*s.branches >= len(s.slots) {
			s.rehash(2 * len(s.slots))
		}
		slot := s.slotOf(n)
		if s.slots[slot] != 0 {
			return s.slots[slot]
		}
		s.slots[slot], s.branches = next, s.branches+1
	}
	if next%pageNodes == 0 {
		s.pages = append(s.pages, new([pageNodes]Node))
	}
	*s.at(next) = n
	s.count++
	return next
}

func (s *Stacks) size() int64 { return int64(12*pageNodes*len(s.pages) + 4*len(s.slots)) }

// IsTruncated reports whether a stack lost its outer frames.
func (s *Stacks) IsTruncated(id StackID) bool { return s.at(id).lineKind&truncatedBit != 0 }

// Frames describes a stack for the page, leaf first. A truncated one ends in a marker.
func (s *Stacks) Frames(id StackID) []protocol.Frame {
	var frames []protocol.Frame
	for ; id != NoStack; id = s.at(id).Parent {
		node := s.Node(id)
		method := s.Methods[node.Method]
		frames = append(frames, protocol.Frame{
			Class: method.Class, Method: method.Name, Descriptor: method.Descriptor,
			Line: node.Line(), Kind: node.Kind(), Hidden: method.Hidden,
		})
	}
	return frames
}
