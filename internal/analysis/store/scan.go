package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Scope says which events a scan visits, and which columns it wants.
type Scope struct {
	Selection protocol.Selection
	Types     []string // modern names
	Stacks    bool
	Fields    []string // integer fields, for Batch.Ints
	Labels    []string // fields with few distinct values, for Batch.Labels

	// Rollup, if set, lets one row stand for many events of a bulk type: see
	// Batch.Count. The scope may then ask for no other fields or labels.
	Rollup Rollup

	Chunks []*Chunk // nil means all
	// Skip, if set, passes over a chunk's events of a type before anything is read.
	Skip func(chunk *Chunk, modernName string) bool
}

// Stop ends a scan early, without an error.
var Stop = errors.New("stop scanning") //nolint:errname,staticcheck // a signal, like fs.SkipAll

// Scan visits the events in the selection's range, JVM and threads, in the order
// of chunks. It does not apply Selection.Where: package query adds that.
func (r *Recording) Scan(ctx context.Context, scope Scope, visit func(*Batch) error) error {
	if scope.Selection.Range == r.Cut {
		scope.Selection.Range = protocol.Range{} // a copy also has the events that describe its JVM
	}
	s := scanner{Scope: scope, rec: r}
	if scope.Chunks == nil {
		scope.Chunks = r.Chunks
	}
	for _, c := range scope.Chunks {
		if !c.BelongsTo(scope.Selection.JVM) {
			continue
		}
		for _, name := range scope.Types {
			for _, t := range c.types[name] {
				if scope.Skip != nil && scope.Skip(c, name) || t.bounded && !scope.Selection.Range.Overlaps(t.first, t.last) {
					continue
				}
				if err := s.scan(ctx, c, t, visit); errors.Is(err, Stop) {
					return nil
				} else if err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

type scanner struct {
	Scope
	rec  *Recording
	rows []int32

	names   map[string]bool // of the selection
	threads []bool          // by ThreadID: is it selected in the chunk marked?
	marked  *Chunk
}

func (s *scanner) scan(ctx context.Context, c *Chunk, t *typeData, visit func(*Batch) error) (err error) {
	b := c.batch(ctx, t)
	defer b.Release()
	b.rollup, err = c.rollupOf(ctx, t, s.Rollup, s.Selection.Range)
	if err != nil {
		return err
	} else if b.rollup != nil {
		b.columns = b.rollup.columns
	}
	if err := b.need(needs{stacks: s.Stacks, fields: s.Fields, labels: s.Labels}); err != nil {
		return err
	}
	for from := 0; from < len(b.Start); from += blockRows {
		b.Rows = s.pick(b, from, min(from+blockRows, len(b.Start)))
		if len(b.Rows) > 0 {
			if err := visit(b); err != nil {
				return err
			}
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) pick(b *Batch, first, limit int) []int32 {
	s.rows = slices.Grow(s.rows[:0], limit-first)
	rows, n := s.rows[:limit-first], 0
	from, to := s.Selection.Range.Bounds()
	for i, start := range b.Start[first:limit] {
		if start < to && (start >= from || b.Duration != nil && start+b.Duration[first+i] >= from) {
			rows[n] = int32(first + i)
			n++
		}
	}
	rows = rows[:n]
	if b.Thread == nil || !s.Selection.HasThreads() {
		return rows
	}
	s.markThreads(b.Chunk)
	n = 0
	for _, row := range rows {
		if s.threads[b.Thread[row]] {
			rows[n] = row
			n++
		}
	}
	return rows[:n]
}

// markThreads makes s.threads go by the names that threads have in c.
func (s *scanner) markThreads(c *Chunk) {
	if s.marked == c {
		return
	}
	if s.marked == nil {
		s.names = map[string]bool{}
		for _, name := range s.Selection.ThreadNames {
			s.names[name] = true
		}
		s.threads = s.rec.Threads.named(s.names)
	} else if len(s.names) > 0 {
		for _, one := range s.marked.renamed {
			s.threads[one.thread] = s.names[s.rec.Threads.At(one.thread).Name]
		}
	}
	for _, one := range c.renamed {
		s.threads[one.thread] = s.names[c.ThreadName(one.thread)]
	}
	for _, id := range s.Selection.Threads {
		if int(id) < len(s.threads) {
			s.threads[id] = true
		}
	}
	s.marked = c
}
