package client

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

// A stage plays the browser and the workers, and logs what the viewer would hear.
type stage struct {
	*Backend
	t       *testing.T
	workers []*fakeWorker
	later   []func()
	heard   []string
}

type fakeWorker struct {
	received   []wire.Message
	reply      func(wire.Message)
	crash      func(string)
	terminated bool
}

func (w *fakeWorker) Post(message wire.Message) { w.received = append(w.received, message) }
func (w *fakeWorker) Terminate()                { w.terminated = true }

// last returns the id of the latest job of a kind.
func (w *fakeWorker) last(kind wire.Kind) wire.JobID {
	for _, message := range slices.Backward(w.received) {
		if message.Kind == kind {
			return message.Job
		}
	}
	return 0
}

func newStage(t *testing.T) *stage {
	s := &stage{t: t}
	s.Backend = New(s)
	s.OnCrash(func(err error) { s.hear("crash", nil, err) })
	return s
}

func (s *stage) StartWorker(receive func(wire.Message), crashed func(string)) Port {
	s.workers = append(s.workers, &fakeWorker{reply: receive, crash: crashed})
	return s.workers[len(s.workers)-1]
}

func (s *stage) Later(f func()) { s.later = append(s.later, f) }

func (s *stage) hear(what string, result any, err error) {
	if err != nil {
		result = err
	}
	s.heard = append(s.heard, fmt.Sprint(what, ": ", result))
}

func (s *stage) open(slot protocol.Slot, name string) {
	s.Open(slot, "", []protocol.File{{Name: name, Handle: name}},
		func(progress protocol.Progress) { s.hear(name, progress.Done, nil) },
		func(recording protocol.Recording, err error) { s.hear(name, recording.Events, err) })
}

// opened returns a stage whose first worker holds a recording.
func opened(t *testing.T) (*stage, *fakeWorker) {
	s := newStage(t)
	s.open(protocol.Current, "a.jfr")
	worker := s.workers[0]
	job := worker.last(wire.Open)
	worker.reply(wire.Message{Job: job, Kind: wire.Progress, Body: protocol.Marshal(protocol.Progress{Done: 5})})
	worker.reply(wire.Message{Job: job, Kind: wire.Done, Body: protocol.Marshal(protocol.Recording{Events: 70})})
	s.expect("a.jfr: 5", "a.jfr: 70")
	return s, worker
}

func (s *stage) ask(panel string) {
	s.Ask(panel, protocol.Request{}, func(answer []byte, err error) { s.hear(panel, string(answer), err) })
}

func (s *stage) export(slot protocol.Slot) {
	s.Export(protocol.Export{Selection: protocol.Selection{Slot: slot}}, func(blob protocol.Handle, err error) { s.hear("export", blob, err) })
}

// expect runs the event loop, and checks how each thing heard since the last call starts.
func (s *stage) expect(want ...string) {
	s.t.Helper()
	for ; len(s.later) > 0; s.later = s.later[1:] {
		s.later[0]()
	}
	if !slices.EqualFunc(s.heard, want, strings.HasPrefix) {
		s.t.Errorf("heard %q, want %q", s.heard, want)
	}
	s.heard = nil
}

func (s *stage) expectRunning(want ...bool) {
	s.t.Helper()
	if !slices.EqualFunc(s.workers, want, func(worker *fakeWorker, running bool) bool { return worker.terminated != running }) {
		s.t.Errorf("of %d workers, want running: %v", len(s.workers), want)
	}
}

func (w *fakeWorker) finish(kind wire.Kind, result any) {
	w.reply(wire.Message{Job: w.last(kind), Kind: wire.Done, Body: protocol.Marshal(result)})
}

func (w *fakeWorker) refuse(kind wire.Kind, why string) {
	w.reply(wire.Message{Job: w.last(kind), Kind: wire.Failed, Body: []byte(why)})
}

func TestAWorkerWaitsWhileNothingIsOpenAndIsNeverReused(t *testing.T) {
	s := newStage(t)
	s.expectRunning(true)
	s.open(protocol.Current, "a.jfr")
	s.workers[0].refuse(wire.Open, "is empty")
	s.expect("a.jfr: is empty")
	s.expectRunning(false, true)
}

func TestARecordingAnswersUntilItsReplacementHasBeenRead(t *testing.T) {
	for message, end := range map[string]func(*stage){
		"is empty":              func(s *stage) { s.workers[1].refuse(wire.Open, "is empty") },
		"Opening was cancelled": func(s *stage) { s.Cancel(protocol.Current) },
		"jfrscope crashed":      func(s *stage) { s.workers[1].crash("fatal error") },
	} {
		s, worker := opened(t)
		s.open(protocol.Current, "bad.jfr")
		s.ask("flame")
		end(s)
		s.expect("bad.jfr: " + message)
		worker.finish(wire.Ask, struct{}{})
		s.expect("flame: ")
		s.expectRunning(true, false)

		s.open(protocol.Current, "b.jfr")
		s.workers[2].finish(wire.Open, protocol.Recording{Events: 9})
		s.expect("b.jfr: 9")
		s.expectRunning(false, false, true)
	}
}

func TestABaselineIsCommittedOnlyIfItIsStillWanted(t *testing.T) {
	s, worker := opened(t)
	s.open(protocol.Baseline, "old.jfr")
	s.Cancel(protocol.Baseline)
	worker.finish(wire.Stage, protocol.Recording{})
	s.expect("old.jfr: Opening was cancelled")
	if worker.last(wire.Commit) != 0 || worker.last(wire.Close) != 0 {
		t.Error("a cancelled load changed the baseline")
	}
	s.open(protocol.Baseline, "old.jfr")
	worker.finish(wire.Stage, protocol.Recording{Events: 3})
	s.expect("old.jfr: 3")
	if worker.last(wire.Commit) == 0 {
		t.Error("the baseline was not committed")
	}
}

func TestAQuestionReplacesOnlyThatOfItsPanel(t *testing.T) {
	s, worker := opened(t)
	s.ask("flame")
	replaced := worker.last(wire.Ask)
	s.ask("strip")
	s.export(protocol.Current)
	s.ask("flame")
	if cancelled := worker.last(wire.Cancel); cancelled != replaced {
		t.Errorf("cancelled job %d, want %d", cancelled, replaced)
	}
	for job := replaced; job <= worker.last(wire.Ask); job++ {
		worker.reply(wire.Message{Job: job, Kind: wire.Done, Body: fmt.Append(nil, job-replaced), Blobs: []protocol.Handle{"blob"}})
	}
	s.expect("strip: 1", "export: blob", "flame: 3")
}

func TestClosingEndsLoadsAndExportsAndDropsQuestions(t *testing.T) {
	s, _ := opened(t)
	s.ask("flame")
	s.export(protocol.Current)
	s.open(protocol.Baseline, "old.jfr")
	s.Close(protocol.Current)
	if len(s.heard) > 0 {
		t.Errorf("called back from inside Close: %q", s.heard)
	}
	s.expect("export: The recording was closed", "old.jfr: The recording was closed")
	s.expectRunning(false, true)

	s.ask("flame")
	s.export(protocol.Current)
	s.open(protocol.Baseline, "old.jfr")
	s.expect("flame: No recording is open", "export: No recording is open", "old.jfr: No recording is open")
}

func TestAReplacedLoadDoesNotCloseItsSuccessor(t *testing.T) {
	s := newStage(t)
	s.open(protocol.Current, "a.jfr")
	s.open(protocol.Current, "b.jfr")
	s.expect("a.jfr: Opening was cancelled")
	s.expectRunning(false, true)
}

func TestClosingTheBaselineLeavesTheRest(t *testing.T) {
	s, worker := opened(t)
	s.export(protocol.Current)
	kept := worker.last(wire.Export)
	s.open(protocol.Baseline, "old.jfr")
	s.export(protocol.Baseline)
	s.Close(protocol.Baseline)
	worker.reply(wire.Message{Job: kept, Kind: wire.Done, Blobs: []protocol.Handle{"blob"}})
	s.expect("export: blob", "export: The recording was closed", "old.jfr: The recording was closed")
	s.expectRunning(true)
	if worker.last(wire.Close) < worker.last(wire.Stage) {
		t.Error("the worker was not told")
	}
}

func TestCrash(t *testing.T) {
	for lastWords, want := range map[string]string{
		"runtime: out of memory: cannot allocate 4194304-byte block\nfatal error: out of memory": "jfrscope ran out of memory and closed the recording: a browser gives WebAssembly 4 GiB",
		"fatal error: stack overflow\n\ngoroutine 7":                                             "jfrscope crashed and closed the recording (fatal error: stack overflow).",
	} {
		s, worker := opened(t)
		s.ask("flame")
		s.export(protocol.Current)
		worker.crash(lastWords)
		s.expect("crash: "+want, "export: "+want)
		s.open(protocol.Current, "b.jfr")
		if s.workers[1].last(wire.Open) == 0 {
			t.Error("the next file did not reach the spare worker")
		}
	}
}

func TestASpareThatDiesIsReplacedOnlyWhenNeeded(t *testing.T) {
	s := newStage(t)
	s.workers[0].crash("did not start")
	s.expect()
	s.expectRunning(false)
	s.open(protocol.Current, "a.jfr")
	s.workers[1].crash("did not start")
	s.expect("crash: jfrscope crashed", "a.jfr: jfrscope crashed")
	s.expectRunning(false, false, true)
}
