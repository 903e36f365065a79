// Package protocol holds the typed questions that the page asks, the answers
// that the worker gives, and the selection that they share. It is plain data:
// every type here crosses the worker boundary through [Marshal].
package protocol

import (
	"reflect"
)

// A Question is a struct that embeds Expects[A], where A is its answer.
type Question[A any] interface{ expects(A) }

// Expects ties a question to the type of its answer, so that the compiler
// checks both the side that asks and the side that answers.
type Expects[A any] struct{}

func (Expects[A]) expects(A) {}

// A Request is a question on the wire.
type Request struct {
	Name string // the question's type
	Body []byte
}

// NewRequest encodes a question.
func NewRequest[A any](question Question[A]) Request {
	return Request{Name: reflect.TypeOf(question).Name(), Body: Marshal(question)}
}
