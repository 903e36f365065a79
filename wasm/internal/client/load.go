package client

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

// Open implements [protocol.Backend].
func (b *Backend) Open(
	slot protocol.Slot, name string, files []protocol.File, progress func(protocol.Progress), done func(protocol.Recording, error),
) {
	load := wire.Load{Name: name}
	var blobs []protocol.Handle
	for _, file := range files {
		load.Files = append(load.Files, file.Name)
		load.Served = file.Served
		blobs = append(blobs, file.Handle)
	}
	b.Cancel(slot)
	if slot == protocol.Baseline {
		b.baselineLoad = b.begin(wire.Stage, load, blobs, loadJob(progress, done, b.settleBaseline))
		return
	}

	worker := b.spare
	if worker == nil {
		worker = StartWorker(b.host, b.crashed)
	}
	b.loading, b.spare = worker, nil
	if b.active == nil {
		b.active = worker
	}
	tell(worker, wire.Project, b.project)
	worker.Begin(wire.Open, load, blobs, loadJob(progress, done, func(err error) { b.settleCurrent(worker, err) }))
}

// loadJob decodes the replies to a load, and calls settle just before done.
func loadJob(progress func(protocol.Progress), done func(protocol.Recording, error), settle func(error)) Job {
	return Job{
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
			settle(err)
			done(recording, err)
		},
	}
}

func (b *Backend) settleBaseline(err error) {
	if err == nil {
		tell(b.active, wire.Commit, protocol.Baseline)
	}
}

func (b *Backend) settleCurrent(worker *Worker, err error) {
	switch {
	case worker != b.loading: // it was cancelled
	case err != nil:
		b.Cancel(protocol.Current)
	default:
		if b.active != worker {
			b.stop(b.active, errClosed)
		}
		b.active, b.loading = worker, nil
	}
}

// Cancel implements [protocol.Backend].
func (b *Backend) Cancel(slot protocol.Slot) {
	if slot == protocol.Baseline {
		b.cancelJobs(errCancelled, b.baselineLoad)
		return
	}
	b.stop(b.loading, errCancelled)
	b.startSpare()
}
