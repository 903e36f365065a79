package viewtest

import (
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Backend is a [protocol.Backend] that works in the test's own goroutine.
type Backend struct {
	Recordings [2]*protocol.Recording
	// OnAsk and the others do the work; see [Answer].
	OnAsk     func(protocol.Request) ([]byte, error)
	OnExport  func(protocol.Export) ([]byte, error)
	OnOpen    func(slot protocol.Slot, name string, files []protocol.File) (protocol.Recording, error)
	OnSwap    func()
	OnProject func(project.Project)
	// Held keeps answers back while it is set.
	Held bool
	// Asked lists the names of the questions so far.
	Asked []string
	// Progress reports on the latest load, and Crash ends the workers.
	Progress func(protocol.Progress)
	Crash    func(error)

	queue []job
}

type job struct {
	panel string
	run   func()
}

// Fake returns a backend that has a recording, and answers nothing yet.
func Fake(recording protocol.Recording) *Backend {
	return &Backend{
		Recordings: [2]*protocol.Recording{&recording},
		OnProject:  func(project.Project) {},
		OnAsk:      func(r protocol.Request) ([]byte, error) { return nil, errors.New("no answer to " + r.Name) },
	}
}

// Answer has a backend answer one type of question with a function.
func Answer[Q protocol.Question[A], A any](b *Backend, answer func(Q) (A, error)) {
	var zero Q
	name, others := protocol.NewRequest(zero).Name, b.OnAsk
	b.OnAsk = func(request protocol.Request) ([]byte, error) {
		if request.Name != name {
			return others(request)
		}
		var question Q
		if err := protocol.Unmarshal(request.Body, &question); err != nil {
			return nil, err
		}
		result, err := answer(question)
		return protocol.Marshal(result), err
	}
}

func (b *Backend) step() bool {
	if b.Held || len(b.queue) == 0 {
		return false
	}
	next := b.queue[0]
	b.queue = b.queue[1:]
	next.run()
	return true
}

// Open implements [protocol.Backend].
func (b *Backend) Open(
	slot protocol.Slot, name string, files []protocol.File, progress func(protocol.Progress), done func(protocol.Recording, error),
) {
	b.Progress = progress
	b.Cancel(slot)
	b.queue = append(b.queue, job{loadPanels[slot], func() { done(b.OnOpen(slot, name, files)) }})
}

// loadPanels names the loads in the queue, by slot.
var loadPanels = [...]string{"current", "baseline"}

// Cancel implements [protocol.Backend].
func (b *Backend) Cancel(slot protocol.Slot) {
	b.queue = slices.DeleteFunc(b.queue, func(j job) bool { return j.panel == loadPanels[slot] })
}

// Close implements [protocol.Backend].
func (b *Backend) Close(protocol.Slot) {
	b.queue = slices.DeleteFunc(b.queue, func(j job) bool { return j.panel != "" })
}

// Swap implements [protocol.Backend].
func (b *Backend) Swap() {
	b.Close(protocol.Current)
	b.OnSwap()
}

// SetProject implements [protocol.Backend].
func (b *Backend) SetProject(p project.Project) { b.OnProject(p) }

// Ask implements [protocol.Backend].
func (b *Backend) Ask(panel string, request protocol.Request, done func([]byte, error)) {
	b.Asked = append(b.Asked, request.Name)
	b.queue = slices.DeleteFunc(b.queue, func(j job) bool { return j.panel == panel })
	b.queue = append(b.queue, job{panel, func() { done(b.OnAsk(request)) }})
}

// Export implements [protocol.Backend].
func (b *Backend) Export(export protocol.Export, done func(protocol.Handle, error)) {
	b.queue = append(b.queue, job{run: func() { done(b.OnExport(export)) }})
}

// OnCrash implements [protocol.Backend].
func (b *Backend) OnCrash(crashed func(error)) { b.Crash = crashed }
