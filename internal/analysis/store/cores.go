package store

import "runtime"

// goroutines are the helpers of a program that has threads.
type goroutines struct{}

// mostGoroutines: with more, the one that adds their summaries cannot keep up.
const mostGoroutines = 15

func (goroutines) Await(wait func()) { wait() }

func (goroutines) Start(n int) (helpers []Helper, stop func()) {
	for range min(n, runtime.GOMAXPROCS(0)-1, mostGoroutines) {
		summarizer := NewSummarizer()
		helpers = append(helpers, func(file *File, tasks []ChunkTask) ([]ChunkSummary, error) {
			return summarizer.Summarize(file.Data, tasks)
		})
	}
	return helpers, func() {}
}
