package store

import (
	"context"
	"sync/atomic"

	"github.com/jfrscope/jfrscope/internal/pace"
)

// A Helper summarizes a run of chunks on another core, and blocks until that is done. If
// it fails it is not asked again, and the loader takes the run itself.
type Helper func(file *File, tasks []ChunkTask) ([]ChunkSummary, error)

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
	// With many runs a helper gets its next one before it is done with the
	// last: the loader hears of that only when it gives way.
	manyRuns = 8
	// Small chunks are read and handed on in runs of up to this size. In a browser, each read and each message costs a millisecond.
	runSize = 2 << 20
)

// A run is chunks that follow each other, both in time and in their file.
type run struct {
	file  *File
	tasks []ChunkTask
}

// runsOf leaves a small recording enough runs for all cores.
func runsOf(chunks []*Chunk, recordingSize int64) (runs []run) {
	const leastRuns = 64
	for _, c := range chunks {
		if len(runs) == 0 || !runs[len(runs)-1].canTake(c, min(runSize, recordingSize/leastRuns)) {
			runs = append(runs, run{file: c.file})
		}
		last := &runs[len(runs)-1]
		last.tasks = append(last.tasks, c.task)
	}
	return runs
}

func (r *run) canTake(c *Chunk, limit int64) bool {
	first, last := r.tasks[0], r.tasks[len(r.tasks)-1]
	return c.file == r.file && c.task.Offset == last.Offset+last.Size && c.task.Offset+c.task.Size-first.Offset <= limit
}

// A pipeline delivers the summaries of chunks in their order. Helpers take runs
// from the front of one queue, and so does the loader while it would otherwise wait.
type pipeline struct {
	runs    []run
	helpers Helpers
	helped  bool
	own     *Summarizer
	results []chan result // by run
	taken   atomic.Int64
	tickets chan struct{} // bounds the runs that wait to be added
	stop    func()

	delivered int            // runs
	ready     []ChunkSummary // the rest of the latest
}

type result struct {
	summaries []ChunkSummary
	err       error
	helper    bool
}

func (l *loader) startPipeline(chunks []*Chunk) *pipeline {
	p := &pipeline{runs: runsOf(chunks, l.info.Bytes), helpers: l.Helpers, own: &Summarizer{parser: &l.parser}}
	for range p.runs {
		p.results = append(p.results, make(chan result, 1))
	}
	wanted := len(p.runs) - 1
	if l.Helpers == nil {
		p.helpers = goroutines{}
	} else {
		wanted = min(wanted, int(l.info.Bytes/max(bytesPerHelper, 4*l.largestChunk)))
	}
	helpers, stopHelpers := p.helpers.Start(wanted)
	if l.Helpers != nil && len(p.runs) >= manyRuns {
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
		if i >= len(p.runs) {
			return
		}
		summaries, err := helper(p.runs[i].file, p.runs[i].tasks)
		p.results[i] <- (result{summaries: summaries, err: err, helper: true})
		if err != nil {
			return
		}
	}
}

func (p *pipeline) summarizeHere(i int) result {
	summaries, err := p.own.Summarize(p.runs[i].file.Data, p.runs[i].tasks)
	if err != nil {
		err = failedRead(p.runs[i].file, err)
	}
	return result{summaries: summaries, err: err}
}

// next returns the summary of the next chunk.
func (p *pipeline) next(ctx context.Context) (summary ChunkSummary, err error) {
	if len(p.ready) == 0 {
		p.ready, err = p.summariesOf(ctx, p.delivered)
		if err != nil {
			return summary, err
		}
		p.delivered++
	}
	summary, p.ready[0] = p.ready[0], ChunkSummary{}
	p.ready = p.ready[1:]
	return summary, nil
}

// summariesOf is called for each run in turn.
func (p *pipeline) summariesOf(ctx context.Context, i int) ([]ChunkSummary, error) {
	if i == 0 {
		if p.helped {
			p.helpers.Await(func() {}) // so that the helpers get going
		}
		first := p.summarizeHere(0)
		return first.summaries, first.err
	}
	for len(p.results[i]) == 0 && p.takeOne() {
		if err := pace.Step(ctx); err != nil {
			return nil, err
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
	return r.summaries, r.err
}

// takeOne summarizes the first run that nobody has taken, if there is room for its summaries.
func (p *pipeline) takeOne() bool {
	select {
	case p.tickets <- struct{}{}:
	default:
		return false
	}
	i := int(p.taken.Add(1)) - 1
	if i >= len(p.runs) {
		return false
	}
	p.results[i] <- p.summarizeHere(i)
	return true
}
