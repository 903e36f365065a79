package stackchart

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	mostEventRows = 4
	labelColumns  = 20 // from this width on, an event's label has its subject
)

// addEvents lays out the application's events, each in the first row that is free when it starts.
func (b *builder) addEvents(ctx context.Context, selection protocol.Selection) error {
	types, _ := threads.SpanTypes(b.rec)
	if len(types) == 0 {
		return nil
	}
	var all []bar
	err := query.Scan(ctx, b.rec, store.Scope{Selection: selection, Types: types}, func(batch *store.Batch) error {
		for _, row := range batch.Rows {
			name, span := batch.Type.ModernName, protocol.Range{From: batch.Start[row], To: batch.End(row)}
			if span.Length() >= labelColumns*b.column {
				events, err := batch.Events()
				if err != nil {
					return err
				}
				name = strings.TrimSpace(name + " " + threads.Subject(events, row))
			}
			all = append(all, bar{span, b.named(name, protocol.Span)})
		}
		return nil
	})
	slices.SortStableFunc(all, func(x, y bar) int { return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(y.To, x.To)) })
	var events rows
	for _, event := range all {
		depth := slices.IndexFunc(events.bars, func(row []bar) bool { return row[len(row)-1].To <= event.From })
		switch {
		case depth < 0 && len(events.bars) < mostEventRows:
			events.bars = append(events.bars, []bar{event})
		case depth < 0:
		case b.isCrowded(events.bars[depth], event):
			events.bars[depth][len(events.bars[depth])-1].To = event.To
		default:
			events.bars[depth] = append(events.bars[depth], event)
		}
	}
	b.Events = events.finish()
	return err
}

// isCrowded reports whether an event shares a column with the one before it, and so cannot have a bar of its own.
func (b *builder) isCrowded(row []bar, event bar) bool {
	return event.To-row[len(row)-1].From < b.column
}
