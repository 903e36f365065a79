package client

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

// A Port is the browser's end of one running worker.
type Port interface {
	Post(wire.Message)
	// Terminate ends the worker at once. No callback follows.
	Terminate()
}

// A Host is what the client needs of the browser. Its callbacks come from the
// event loop, never from inside a call.
type Host interface {
	// StartWorker returns a port that takes messages at once. The worker calls
	// crashed, with its last words, if it dies or cannot start.
	StartWorker(receive func(wire.Message), crashed func(lastWords string)) Port
	// Later calls f from the event loop.
	Later(f func())
}

// A Job is the caller's side of one piece of work.
type Job struct {
	Progress func(body []byte) // only for the kinds of job that report it
	Done     func(reply wire.Message, err error)
}

// A Worker runs jobs in one Web Worker, and routes its replies.
type Worker struct {
	port Port
	jobs map[wire.JobID]Job
	last wire.JobID
}

// StartWorker starts a worker. If it dies, crashed is called once and should
// call Stop.
func StartWorker(host Host, crashed func(*Worker, error)) *Worker {
	w := &Worker{jobs: map[wire.JobID]Job{}}
	w.port = host.StartWorker(w.receive, func(lastWords string) { crashed(w, crashError(lastWords)) })
	return w
}

// Begin starts a job.
func (w *Worker) Begin(kind wire.Kind, body any, blobs []protocol.Handle, job Job) wire.JobID {
	w.last++
	w.jobs[w.last] = job
	w.port.Post(wire.Message{Job: w.last, Kind: kind, Body: protocol.Marshal(body), Blobs: blobs})
	return w.last
}

// Cancel abandons a job, whose callbacks are then never called. It returns the
// job if it was unfinished.
func (w *Worker) Cancel(id wire.JobID) (job Job, unfinished bool) {
	job, unfinished = w.jobs[id]
	if unfinished {
		delete(w.jobs, id)
		w.port.Post(wire.Message{Job: id, Kind: wire.Cancel})
	}
	return job, unfinished
}

// Stop terminates the worker and returns its unfinished jobs, oldest first.
func (w *Worker) Stop() (unfinished []Job) {
	w.port.Terminate()
	for _, id := range slices.Sorted(maps.Keys(w.jobs)) {
		unfinished = append(unfinished, w.jobs[id])
	}
	clear(w.jobs)
	return unfinished
}

func (w *Worker) receive(reply wire.Message) {
	job, wanted := w.jobs[reply.Job]
	switch {
	case !wanted:
	case reply.Kind == wire.Progress:
		job.Progress(reply.Body)
	case reply.Kind == wire.Failed:
		delete(w.jobs, reply.Job)
		job.Done(wire.Message{}, errors.New(string(reply.Body)))
	default:
		delete(w.jobs, reply.Job)
		job.Done(reply, nil)
	}
}

// The Go runtime tells why it died only in words.
func crashError(lastWords string) error {
	lower := strings.ToLower(lastWords)
	if strings.Contains(lower, "out of memory") || strings.Contains(lower, "cannot allocate") {
		return errors.New("jfrscope ran out of memory and closed the recording: a browser gives WebAssembly 4 GiB at most, " +
			"however much the machine has. Open it again and select a shorter range, or use the jfrscope command, which has no such limit.")
	}
	cause, _, _ := strings.Cut(strings.TrimSpace(lastWords), "\n")
	return errors.New("jfrscope crashed and closed the recording (" + cause + "). Open it again, and please report this if it happens twice.")
}
