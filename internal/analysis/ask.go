package analysis

import (
	"context"
	"fmt"
	"reflect"

	"github.com/jfrscope/jfrscope/internal/analysis/masking"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Ask returns the answer to a question. It may share memory with the session, so it must not be changed.
func Ask[A any](ctx context.Context, s *Session, question protocol.Question[A]) (answer A, err error) {
	h, err := handlerOf(reflect.TypeOf(question).Name())
	if err != nil {
		return answer, err
	}
	defer s.slots.BeginQuestion()()
	result, err := h.answer(ctx, s.slots, question)
	if err != nil {
		return answer, err
	}
	return result.(A), nil
}

// AskMasked is [Ask] for an answer that is printed. Its secrets are masked as on the page.
func AskMasked[A any](ctx context.Context, s *Session, question protocol.Question[A]) (A, error) {
	answer, err := Ask(ctx, s, question)
	if err != nil {
		return answer, err
	}
	defer s.slots.BeginQuestion()()
	masked, err := masking.Hide(ctx, s.slots, question, answer)
	answer, _ = masked.(A)
	return answer, err
}

// Answer is [Ask] for the page: the question arrives encoded, and the answer is encoded with its secrets masked.
func (s *Session) Answer(ctx context.Context, request protocol.Request) ([]byte, error) {
	if request.Name == reflect.TypeFor[protocol.RevealSecret]().Name() {
		return s.marks.Reveal(request.Body)
	}
	h, err := handlerOf(request.Name)
	if err != nil {
		return nil, err
	}
	question := reflect.New(h.question)
	if err := protocol.Unmarshal(request.Body, question.Interface()); err != nil {
		return nil, err
	}
	s.marks.Restore(question.Interface())
	defer s.slots.BeginQuestion()()
	open := s.slots
	result, err := h.answer(ctx, open, question.Elem().Interface())
	if err == nil {
		result, err = s.marks.Mask(ctx, open, question.Elem().Interface(), result)
	}
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(result), nil
}

type handler struct {
	question reflect.Type
	answer   func(ctx context.Context, open store.Slots, question any) (any, error)
}

func handle[Q protocol.Question[A], A any](answer func(context.Context, store.Slots, Q) (A, error)) handler {
	return handler{reflect.TypeFor[Q](), func(ctx context.Context, open store.Slots, question any) (any, error) {
		narrowed, err := withinCut(open, question.(Q))
		if err != nil {
			return nil, err
		}
		return answer(ctx, open, narrowed)
	}}
}

func handlerOf(question string) (handler, error) {
	for _, h := range handlers {
		if h.question.Name() == question {
			return h, nil
		}
	}
	return handler{}, fmt.Errorf("the question %s has no handler", question)
}
