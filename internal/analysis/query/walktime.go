package query

import (
	"cmp"
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// WalkTime is [threadtime.Walk] with the selection's filter and During applied. The filter
// tests the event behind each slice, and During cuts slices to its spans.
func WalkTime(ctx context.Context, rec *store.Recording, selection protocol.Selection, visit func(*threadtime.Slice)) error {
	spans, err := FindSpans(ctx, rec, selection, false)
	if err != nil {
		return err
	}
	if spans == nil && selection.Where == "" {
		return threadtime.Walk(ctx, rec, selection, visit)
	}
	matches := eventMatches{rec: rec, where: selection.Where, byBatch: map[protocol.EventRef][]bool{}}
	err = threadtime.Walk(ctx, rec, selection, func(s *threadtime.Slice) {
		switch {
		case !matches.keep(ctx, s):
		case spans == nil:
			visit(s)
		default:
			spans.cut(s, visit)
		}
	})
	return cmp.Or(matches.err, err)
}

// cut visits the parts of a slice that lie in the spans.
func (s *Spans) cut(whole *threadtime.Slice, visit func(*threadtime.Slice)) {
	if whole.To == whole.From {
		if s.Hold(whole.Thread, whole.From) {
			visit(whole)
		}
		return
	}
	part := *whole
	for _, span := range s.After(whole.Thread, whole.From) {
		if span.From >= whole.To {
			return
		}
		part.From, part.To = max(span.From, whole.From), min(span.To, whole.To)
		part.Weight = protocol.Nanos(float64(part.To-part.From) / float64(whole.To-whole.From) * float64(whole.Weight))
		if part.To > part.From {
			visit(&part)
		}
	}
}

// eventMatches says which events a filter keeps. Its first error sticks.
type eventMatches struct {
	rec     *store.Recording
	where   string
	strict  bool                         // a field that a type lacks is missing, where a selection's filter leaves that type alone
	byBatch map[protocol.EventRef][]bool // by row; nil if the filter does not apply to the type
	err     error
}

func (m *eventMatches) keep(ctx context.Context, s *threadtime.Slice) bool {
	if m.where == "" {
		return true
	}
	if s.Evidence == threadtime.Unfinished { // it has no event that could match
		return !m.strict && !Applies(m.rec, protocol.Selection{Where: m.where}, "jdk.ThreadPark")
	}
	batch := protocol.EventRef{Chunk: s.Event.Chunk, Part: s.Event.Part}
	rows, known := m.byBatch[batch]
	if !known && m.err == nil {
		rows, m.err = m.scan(ctx, batch)
		m.byBatch[batch] = rows
	}
	return rows == nil || int(s.Event.Row) < len(rows) && rows[s.Event.Row]
}

func (m *eventMatches) scan(ctx context.Context, batch protocol.EventRef) ([]bool, error) {
	t, err := m.rec.TypeOf(batch)
	if err != nil || !m.strict && !Applies(m.rec, protocol.Selection{Where: m.where}, t.ModernName) {
		return nil, err
	}
	rows := []bool{}
	scope := store.Scope{Types: []string{t.ModernName}, Chunks: m.rec.Chunks[batch.Chunk : batch.Chunk+1]}
	err = ScanWhere(ctx, m.rec, scope, m.where, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if ref := b.Ref(row); ref.Part == batch.Part {
				rows = append(rows, make([]bool, max(int(ref.Row)+1-len(rows), 0))...)
				rows[ref.Row] = true
			}
		}
		return nil
	})
	return rows, err
}
