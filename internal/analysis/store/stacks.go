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
// Both slices only grow, as questions come across new stacks.
type Stacks struct {
	Nodes   []Node   // by StackID
	Methods []Method // by MethodID

	// A new stack's frames get consecutive ids, so most nodes directly follow
	// their parent. Only the others are in this open hash table.
	slots    []StackID
	branches int
	shift    uint
	byName   map[string]MethodID
	nameKey  []byte
}

func (s *Stacks) init() {
	s.Nodes = []Node{{}}
	s.Methods = []Method{UnknownMethod: {Name: "[unknown]"}, TruncatedMethod: {Name: "[truncated]"}}
	s.byName = map[string]MethodID{}
	s.rehash(1 << 12)
}

func (s *Stacks) slotOf(n Node) int {
	hash := (uint64(n.Parent)<<32 | uint64(n.Method)) * 0x9e3779b97f4a7c15
	slot := int((hash ^ hash>>32 ^ uint64(n.lineKind)) * 0xd6e8feb86659fd93 >> (s.shift & 63))
	for s.slots[slot] != 0 && s.Nodes[s.slots[slot]] != n {
		slot = (slot + 1) & (len(s.slots) - 1)
	}
	return slot
}

func (s *Stacks) rehash(size int) {
	old := s.slots
	s.slots, s.shift = make([]StackID, size), uint(64-bits.TrailingZeros(uint(size)))
	for _, id := range old {
		if id != 0 {
			s.slots[s.slotOf(s.Nodes[id])] = id
		}
	}
}

// push finds or adds a node.
func (s *Stacks) push(n Node) StackID {
	n.lineKind |= s.Nodes[n.Parent].lineKind & truncatedBit
	if n.Method == TruncatedMethod && n.Parent == NoStack {
		n.lineKind |= truncatedBit
	}
	next := StackID(len(s.Nodes))
	switch follower := n.Parent + 1; {
	case follower == next:
	case s.Nodes[follower] == n:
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
	if len(s.Nodes) == cap(s.Nodes) {
		s.Nodes = append(make([]Node, 0, 1024+len(s.Nodes)*3/2), s.Nodes...)
	}
	s.Nodes = append(s.Nodes, n)
	return next
}

func (s *Stacks) size() int64 { return int64(12*cap(s.Nodes) + 4*len(s.slots)) }

// IsTruncated reports whether a stack lost its outer frames.
func (s *Stacks) IsTruncated(id StackID) bool { return s.Nodes[id].lineKind&truncatedBit != 0 }

// Frames describes a stack for the page, leaf first. A truncated one ends in a marker.
func (s *Stacks) Frames(id StackID) []protocol.Frame {
	var frames []protocol.Frame
	for ; id != NoStack; id = s.Nodes[id].Parent {
		node := s.Nodes[id]
		method := s.Methods[node.Method]
		frames = append(frames, protocol.Frame{
			Class: method.Class, Method: method.Name, Descriptor: method.Descriptor,
			Line: node.Line(), Kind: node.Kind(), Hidden: method.Hidden,
		})
	}
	return frames
}
