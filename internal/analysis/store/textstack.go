package store

import "github.com/jfrscope/jfrscope/internal/protocol"

// AddFrame returns the stack that has one more frame than parent. It is for stacks that
// were recorded as text, as in a thread dump, where a method has no descriptor.
func (s *Stacks) AddFrame(parent StackID, method MethodID, line int, kind protocol.FrameKind) StackID {
	return s.push(Node{Parent: parent, Method: method, lineKind: packLineKind(int32(line), kind)})
}

// AddMethod returns the id of a method that is known by its names alone.
func (s *Stacks) AddMethod(method Method) MethodID {
	key := "\xff" + method.Class + "\xff" + method.Name + "\xff\xff" // no recorded method has so many separators
	id, known := s.byName[key]
	if !known {
		id = MethodID(len(s.Methods))
		s.byName[key] = id
		s.Methods = append(s.Methods, method)
	}
	return id
}
