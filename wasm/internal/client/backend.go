// Package client is the page's side of the transport: it implements
// [protocol.Backend] on Web Workers, and needs no browser itself.
package client

import (
	"errors"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

var (
	errClosed      = errors.New("The recording was closed.")
	errNoRecording = errors.New("No recording is open. Open one first.")
)

// Backend keeps both slots in one worker, because a comparison reads both.
type Backend struct {
	host    Host
	active  *Worker // nil while no recording is open
	spare   *Worker // started while no recording is open, so that opening one does not wait for it
	panels  map[string]wire.JobID
	onCrash func(error)

	baselineJobs []wire.JobID // the loads and exports that end with the baseline
}

// New returns a backend whose first worker is already starting.
func New(host Host) *Backend {
	b := &Backend{host: host, panels: map[string]wire.JobID{}, onCrash: func(error) {}}
	b.startSpare()
	return b
}

// OnCrash implements [protocol.Backend].
func (b *Backend) OnCrash(report func(error)) { b.onCrash = report }

// Open implements [protocol.Backend].
func (b *Backend) Open(slot protocol.Slot, files []protocol.File, progress func(protocol.Progress), done func(protocol.Recording, error)) {
	if slot == protocol.Current {
		b.stop(errClosed)
		b.startSpare()
		b.active, b.spare = b.spare, nil
	} else {
		b.closeBaseline()
	}

	load, blobs := wire.Load{Slot: slot}, []protocol.Handle(nil)
	for _, file := range files {
		load.Names, blobs = append(load.Names, file.Name), append(blobs, file.Handle)
	}
	worker := b.active
	id := b.begin(wire.Open, load, blobs, Job{
		Progress: func(body []byte) {
			var reached protocol.Progress
			if protocol.Unmarshal(body, &reached) == nil && progress != nil {
				progress(reached)
			}
		},
		Done: func(reply wire.Message, err error) {
			var recording protocol.Recording
			if err == nil {
				err = protocol.Unmarshal(reply.Body, &recording)
			}
			if err != nil && slot == protocol.Current && worker == b.active {
				b.Close(slot)
			}
			done(recording, err)
		},
	})
	if slot == protocol.Baseline {
		b.baselineJobs = append(b.baselineJobs, id)
	}
}

// Close implements [protocol.Backend].
func (b *Backend) Close(slot protocol.Slot) {
	if slot == protocol.Baseline {
		b.closeBaseline()
		return
	}
	b.stop(errClosed)
	b.startSpare()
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
		b.baselineJobs = append(b.baselineJobs, id)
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

func (b *Backend) closeBaseline() {
	if b.active == nil {
		return
	}
	for _, id := range b.baselineJobs {
		if job, unfinished := b.active.Cancel(id); unfinished {
			b.failLater(job, errClosed)
		}
	}
	b.baselineJobs = nil
	b.active.Begin(wire.Close, protocol.Baseline, nil, Job{Done: func(wire.Message, error) {}})
}

// stop closes both slots. Nothing but termination gives wasm memory back.
func (b *Backend) stop(cause error) {
	if b.active == nil {
		return
	}
	for _, job := range b.active.Stop() {
		b.failLater(job, cause)
	}
	b.active, b.baselineJobs = nil, nil
	clear(b.panels)
}

func (b *Backend) startSpare() {
	if b.spare == nil {
		b.spare = StartWorker(b.host, b.crashed)
	}
}

func (b *Backend) crashed(worker *Worker, cause error) {
	if worker == b.spare {
		worker.Stop()
		b.spare = nil // and none is started: if workers cannot start, that would loop
		return
	}
	b.stop(cause)
	b.startSpare()
	b.onCrash(cause)
}
