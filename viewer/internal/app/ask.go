package app

import (
	"bytes"
	"reflect"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// A Priority says when a question is asked while a recording opens.
type Priority uint8

// The priorities.
const (
	// Normal questions wait for the first picture, if the view has one.
	Normal Priority = iota
	// FirstPicture is the view's flame graph. It is asked first, also of a partial recording,
	// and opening is over once it is painted.
	FirstPicture
	// Background questions, such as findings, wait until opening is over.
	Background
)

// A Query holds one panel's question and its latest answer. Its zero value is ready.
type Query[A any] struct{ Status }

// Ask, called from Render, returns the latest answer: nil at first, and the previous
// one while the next is on its way. It asks only if the question or the recording changed.
// Each answer is a new pointer, so what is derived from one can be cached by it.
func (q *Query[A]) Ask(a *App, question protocol.Question[A]) *A {
	a.want(&q.Status, protocol.NewRequest(question), question, (*A)(nil))
	return q.Answer()
}

// Answer returns the latest answer without asking.
func (q *Query[A]) Answer() *A {
	answer, _ := q.answer.(*A)
	return answer
}

// AskOnce asks outside Render, for an action such as copying. It shows an error itself.
func AskOnce[A any](a *App, question protocol.Question[A], done func(*A)) {
	a.askOnce(protocol.NewRequest(question), (*A)(nil), func(answer any) { done(answer.(*A)) })
}

// Status is the part of a Query that does not depend on the answer's type.
type Status struct {
	Priority Priority
	// Err is why the latest question has no answer.
	Err error
	// Answered is the question that the latest answer belongs to.
	Answered any

	panel      string
	answer     any
	answerType any // a nil pointer to it
	wanted     inquiry
	sent       inquiry
	pending    bool
}

type inquiry struct {
	protocol.Request
	question   any
	generation int
}

func (i *inquiry) equal(other *inquiry) bool {
	return i.generation == other.generation && i.Name == other.Name && bytes.Equal(i.Body, other.Body)
}

// Busy reports whether the latest question still waits for its answer.
func (s *Status) Busy() bool { return s.pending || !s.wanted.equal(&s.sent) }

// Forget drops the answer, for when it would mislead beside the next question.
func (s *Status) Forget() {
	s.answer, s.Answered, s.Err, s.sent, s.pending = nil, nil, nil, inquiry{}, false
}

// Show returns what a panel shows: the error, a placeholder while content is nil, or
// else content, which dims once it has been out of date for 150 ms.
func (s *Status) Show(content *ui.Node) *ui.Node {
	switch {
	case s.Err != nil && !s.Busy():
		return Problem(s.Err.Error())
	case content == nil:
		return ui.Div("placeholder").Flag("aria-busy", s.Busy())
	default:
		return content.Flag("aria-busy", s.Busy())
	}
}

type asking struct {
	generation   int // counts changes to what the workers hold
	serial       int
	asked        []*Status // in this render
	once         int       // counts the unanswered of AskOnce, and exports
	firstPicture func()    // set while a recording that is all read is not yet painted
}

// Serial returns a number that it never returned before, for an element's id.
func (a *App) Serial() int {
	a.serial++
	return a.serial
}

func (a *App) newPanel() string { return strconv.Itoa(a.Serial()) }

func (a *App) want(s *Status, request protocol.Request, question, answerType any) {
	s.wanted, s.answerType = inquiry{request, question, a.generation}, answerType
	a.asked = append(a.asked, s)
	if s.Priority == FirstPicture {
		a.send(s) // the workers start while the page is laid out
	}
}

// sendQuestions sends what the last render asked for, as far as opening allows.
func (a *App) sendQuestions() {
	hasPicture, pictureBusy, waiting := false, false, false
	for _, s := range a.asked {
		hasPicture = hasPicture || s.Priority == FirstPicture
		pictureBusy = pictureBusy || s.Priority == FirstPicture && s.Busy()
		waiting = waiting || s.Priority == Normal && s.Busy()
	}
	if painted := a.firstPicture; painted != nil && !pictureBusy && (hasPicture || !waiting) {
		a.firstPicture = nil
		painted()
	}
	opening := a.Partial || a.firstPicture != nil
	for _, priority := range [...]Priority{Normal, Background} {
		for _, s := range a.asked {
			if s.Priority == priority && (!opening || priority == Normal && !hasPicture) {
				a.send(s)
			}
		}
	}
}

// AfterFirstPicture calls painted once the current view shows its first picture.
// Until then, that picture's questions are the only ones asked.
func (a *App) AfterFirstPicture(painted func()) { a.firstPicture = painted }

// Idle reports whether all that the page shows is up to date.
func (a *App) Idle() bool {
	for _, s := range a.asked {
		if s.Busy() {
			return false
		}
	}
	return a.once == 0 && a.source.reading == 0
}

func (a *App) send(s *Status) {
	if s.wanted.equal(&s.sent) || s.pending && (a.Dragging || a.Partial) {
		return
	}
	if s.panel == "" {
		s.panel = a.newPanel()
	}
	sent := s.wanted
	s.sent, s.pending = sent, true
	a.backend.Ask(s.panel, sent.Request, func(data []byte, err error) {
		if !s.sent.equal(&sent) {
			return
		}
		answer, err := decode(data, err, s.answerType)
		s.pending, s.Err = false, err
		if err == nil {
			s.answer, s.Answered = answer, sent.question
		}
		a.Invalidate()
	})
}

func (a *App) askOnce(request protocol.Request, answerType any, done func(any)) {
	a.once++
	a.backend.Ask(a.newPanel(), request, func(data []byte, err error) {
		a.once = max(a.once-1, 0)
		if answer, err := decode(data, err, answerType); err != nil {
			a.Fail(err)
		} else {
			a.guard(func() { done(answer) })
		}
		a.Invalidate()
	})
}

func decode(data []byte, err error, answerType any) (any, error) {
	if err != nil {
		return nil, err
	}
	answer := reflect.New(reflect.TypeOf(answerType).Elem()).Interface()
	return answer, protocol.Unmarshal(data, answer)
}
