package server

import (
	"errors"
	"sync"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/collector"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/client"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

// maxHelpers: with more, the one worker that adds their summaries cannot keep up.
const maxHelpers = 7

var errHelperGone = errors.New("the helper has stopped")

// UseCores lets loads summarize chunks in workers of their own, which end with the load.
func (s *Server) UseCores(starter client.Host, cores int) {
	s.helpers = helpers{Server: s, starter: starter, most: min(cores-1, maxHelpers)}
}

type helpers struct {
	*Server
	starter client.Host
	most    int
}

func (h helpers) Await(wait func()) {
	h.await(func() {
		h.host.Yield()
		wait()
	})
}

func (h helpers) Start(n int) (started []store.Helper, stop func()) {
	all := make([]helper, max(0, min(n, h.most)))
	for i := range all {
		one := &all[i]
		one.worker = client.StartWorker(h.starter, func(*client.Worker, error) { one.stop() })
		started = append(started, one.summarize)
	}
	return started, func() {
		for i := range all {
			all[i].stop()
		}
	}
}

type helper struct {
	lock   sync.Mutex
	worker *client.Worker // nil once it has stopped
}

func (h *helper) stop() {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.worker != nil {
		for _, job := range h.worker.Stop() {
			job.Done(wire.Message{}, errHelperGone)
		}
		h.worker = nil
	}
}

func (h *helper) summarize(file *store.File, tasks []store.ChunkTask) (summaries []store.ChunkSummary, err error) {
	done := make(chan error, 1)
	h.lock.Lock()
	if h.worker == nil {
		done <- errHelperGone
	} else {
		blobs := []protocol.Handle{file.Data.(*blobReader).blob}
		h.worker.Begin(wire.Summarize, tasks, blobs, client.Job{Done: func(reply wire.Message, err error) {
			if err == nil {
				err = protocol.Unmarshal(reply.Body, &summaries)
			}
			done <- err
		}})
	}
	h.lock.Unlock()
	err = <-done
	return summaries, err
}

// summarize is the helper's side.
func (s *Server) summarize(message wire.Message) ([]byte, error) {
	tasks, blob := decode[[]store.ChunkTask](message), message.Blobs[0]
	source := &blobReader{blobs: s.host, blob: blob, size: s.host.Size(blob), failed: func() error { return errHelperGone }}
	if s.summarizer == nil {
		s.summarizer = store.NewSummarizer()
		collector.Tune(collector.Policy{Least: 12 << 20, Garbage: 8 << 20}) // a helper keeps little, so its collections are quick
	}
	summaries, err := s.summarizer.Summarize(source, tasks)
	return protocol.Marshal(summaries), err
}
