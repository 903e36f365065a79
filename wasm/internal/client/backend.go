// Package client is the page's side of the transport: it implements
// [protocol.Backend] on Web Workers, and needs no browser itself.
package client

import (
	"errors"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

var (
	errClosed      = errors.New("The recording was closed.")
	errCancelled   = errors.New("Opening was cancelled.")
	errNoRecording = errors.New("No recording is open. Open one first.")
)

// Backend keeps both slots in one worker, because a comparison reads both. Each current
// recording gets a new worker, as nothing but termination gives wasm memory back.
type Backend struct {
	host    Host
	active  *Worker // answers questions; nil while no recording is open
	loading *Worker // reads the next current recording; if nothing was open, it is the active one too
	spare   *Worker // started while no recording is open, so that opening one does not wait for it
	panels  map[string]wire.JobID
	project project.Project
	onCrash func(error)

	baselineLoad    wire.JobID
	baselineExports []wire.JobID
}

// New returns a backend whose first worker is already starting.
func New(host Host) *Backend {
	b := &Backend{host: host, panels: map[string]wire.JobID{}, onCrash: func(error) {}}
	b.startSpare()
	return b
}

// OnCrash implements [protocol.Backend].
func (b *Backend) OnCrash(report func(error)) { b.onCrash = report }

// Close implements [protocol.Backend].
func (b *Backend) Close(slot protocol.Slot) {
	if slot == protocol.Baseline {
		b.cancelJobs(errClosed, append(b.baselineExports, b.baselineLoad)...)
		b.baselineExports = nil
		tell(b.active, wire.Close, slot)
		return
	}
	b.stop(b.loading, errClosed)
	b.stop(b.active, errClosed)
	b.startSpare()
}

// Swap implements [protocol.Backend].
func (b *Backend) Swap() {
	for _, id := range b.panels {
		b.active.Cancel(id)
	}
	clear(b.panels)
	b.baselineExports = nil
	tell(b.active, wire.Swap, struct{}{})
}

// SetProject implements [protocol.Backend].
func (b *Backend) SetProject(p project.Project) {
	b.project = p
	tell(b.active, wire.Project, p)
	if b.loading != b.active {
		tell(b.loading, wire.Project, p)
	}
}

// tell sends a change that cannot fail to a worker, if there is one.
func tell(worker *Worker, kind wire.Kind, body any) {
	if worker != nil {
		worker.Begin(kind, body, nil, Job{Done: func(wire.Message, error) {}})
	}
}

// Ask implements [protocol.Backend].
func (b *Backend) Ask(panel string, request protocol.Request, done func(answer []byte, err error)) {
	worker := b.active
	if worker == nil {
		b.host.Later(func() { done(nil, errNoRecording) })
		return
	}
	worker.Cancel(b.panels[panel])
	b.panels[panel] = worker.Begin(wire.Ask, request, nil, Job{Done: func(reply wire.Message, err error) {
		if worker == b.active {
			delete(b.panels, panel)
			done(reply.Body, err)
		}
	}})
}

// Export implements [protocol.Backend].
func (b *Backend) Export(export protocol.Export, done func(blob protocol.Handle, err error)) {
	id := b.begin(wire.Export, export, nil, Job{Done: func(reply wire.Message, err error) {
		if err != nil {
			done(nil, err)
			return
		}
		done(reply.Blobs[0], nil)
	}})
	if export.Selection.Slot == protocol.Baseline {
		b.baselineExports = append(b.baselineExports, id)
	}
}

func (b *Backend) begin(kind wire.Kind, body any, blobs []protocol.Handle, job Job) wire.JobID {
	if b.active == nil {
		b.failLater(job, errNoRecording)
		return 0
	}
	return b.active.Begin(kind, body, blobs, job)
}

func (b *Backend) failLater(job Job, err error) {
	b.host.Later(func() { job.Done(wire.Message{}, err) })
}

func (b *Backend) cancelJobs(cause error, ids ...wire.JobID) {
	if b.active == nil {
		return
	}
	for _, id := range ids {
		if job, unfinished := b.active.Cancel(id); unfinished {
			b.failLater(job, cause)
		}
	}
}

// stop ends a worker, if there is one, and its jobs with an error.
func (b *Backend) stop(worker *Worker, cause error) {
	if worker == nil {
		return
	}
	for _, job := range worker.Stop() {
		b.failLater(job, cause)
	}
	if worker == b.loading {
		b.loading = nil
	}
	if worker == b.active {
		b.active, b.baselineLoad, b.baselineExports = nil, 0, nil
		clear(b.panels)
	}
}

// startSpare starts a worker for the next recording, unless one is open or on its way.
func (b *Backend) startSpare() {
	if b.spare == nil && b.active == nil && b.loading == nil {
		b.spare = StartWorker(b.host, b.crashed)
	}
}

func (b *Backend) crashed(worker *Worker, cause error) {
	switch worker {
	case b.spare:
		worker.Stop()
		b.spare = nil // and none is started: if workers cannot start, that would loop
	case b.active:
		b.stop(b.loading, cause)
		b.stop(b.active, cause)
		b.startSpare()
		b.onCrash(cause)
	default:
		b.stop(worker, cause)
	}
}
