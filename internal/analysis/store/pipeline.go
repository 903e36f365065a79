package store

import (
	"context"
	"sync/atomic"

	"github.com/jfrscope/jfrscope/internal/pace"
)

// A Helper summarizes a chunk on another core, and blocks until that is done. If
// it fails it is not asked again, and the loader takes the chunk itself.
type Helper func(file *File, task ChunkTask) (ChunkSummary, error)

// Helpers are the other cores of the machine.
type Helpers interface {
	// Start returns at most n helpers, which work until stop is called.
	Start(n int) (helpers []Helper, stop func())
	// Await lets other questions run while wait blocks.
	Await(wait func())
}

const (
	// A helper takes some 30 MB, and as long to start as two chunks take to summarize.
	// So there is one for each so many bytes of recording, or for more where chunks are huge.
	bytesPerHelper = 96 << 20
	// With many chunks a helper gets its next one before it is done with the
	// last: the loader hears of that only when it gives way.
	manyChunks = 8
)

// A pipeline delivers the summaries of chunks in their order. Helpers take chunks
// from the front of one queue, and so does the loader while it would otherwise wait.
type pipeline struct {
	chunks  []*Chunk
	helpers Helpers
	helped  bool
	own     *Summarizer
	results []chan result // by chunk
	taken   atomic.Int64
	tickets chan struct{} // bounds the summaries that wait to be added
	stop    func()
}

type result struct {
	summary ChunkSummary
	err     error
	helper  bool
}

func (l *loader) startPipeline(chunks []*Chunk) *pipeline {
	p := &pipeline{chunks: chunks, helpers: l.Helpers, own: &Summarizer{parser: &l.parser}}
	for range chunks {
		p.results = append(p.results, make(chan result, 1))
	}
	wanted := len(chunks) - 1
	if l.Helpers == nil {
		p.helpers = goroutines{}
	} else {
		wanted = min(wanted, int(l.info.Bytes/max(bytesPerHelper, 4*l.largestChunk)))
	}
	helpers, stopHelpers := p.helpers.Start(wanted)
	if l.Helpers != nil && len(chunks) >= manyChunks {
		helpers = append(helpers, helpers...)
	}
	stopped := make(chan struct{})
	p.tickets, p.stop = make(chan struct{}, 2*len(helpers)+2), func() { close(stopped); stopHelpers() }
	p.helped = len(helpers) > 0
	p.taken.Store(1) // the first is the loader's, while helpers start
	for _, helper := range helpers {
		go p.help(helper, stopped)
	}
	return p
}

func (p *pipeline) help(helper Helper, stopped <-chan struct{}) {
	for {
		select {
		case <-stopped:
			return
		case p.tickets <- struct{}{}:
		}
		i := int(p.taken.Add(1)) - 1
		if i >= len(p.chunks) {
			return
		}
		c := p.chunks[i]
		summary, err := helper(c.file, c.task)
		p.results[i] <- (result{summary: summary, err: err, helper: true})
		if err != nil {
			return
		}
	}
}

func (p *pipeline) summarizeHere(i int) result {
	c := p.chunks[i]
	summary, err := p.own.Summarize(c.file.Data, c.task)
	if err != nil {
		err = failedRead(c.file, err)
	}
	return result{summary: summary, err: err}
}

// next returns the summary of chunk i. It is called for each chunk in turn.
func (p *pipeline) next(ctx context.Context, i int) (ChunkSummary, error) {
	if i == 0 {
		if p.helped {
			p.helpers.Await(func() {}) // so that the helpers get going
		}
		first := p.summarizeHere(0)
		return first.summary, first.err
	}
	for len(p.results[i]) == 0 && p.takeOne() {
		if err := pace.Step(ctx); err != nil {
			return ChunkSummary{}, err
		}
	}
	var r result
	receive := func() {
		select {
		case r = <-p.results[i]:
			<-p.tickets
		case <-ctx.Done():
			r.err = ctx.Err()
		}
	}
	if len(p.results[i]) == 0 {
		p.helpers.Await(receive)
	} else {
		receive()
	}
	if r.err != nil && r.helper {
		r = p.summarizeHere(i)
	}
	return r.summary, r.err
}

// takeOne summarizes the first chunk that nobody has taken, if there is room for its summary.
func (p *pipeline) takeOne() bool {
	select {
	case p.tickets <- struct{}{}:
	default:
		return false
	}
	i := int(p.taken.Add(1)) - 1
	if i >= len(p.chunks) {
		return false
	}
	p.results[i] <- p.summarizeHere(i)
	return true
}
