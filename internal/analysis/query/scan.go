// Package query is the way to the events of a selection, and the one engine
// that groups and sums them.
package query

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// Scan visits the events of a selection: it is store.Recording.Scan, with Selection.Where applied to
// the types that have its fields, and Selection.During to those that have a thread. No batch is empty.
func Scan(ctx context.Context, rec *store.Recording, scope store.Scope, visit func(*store.Batch) error) error {
	return ScanWhere(ctx, rec, scope, "", visit)
}

// ScanWhere is Scan with a second filter, which applies to every type: a field
// that a type lacks is missing.
func ScanWhere(ctx context.Context, rec *store.Recording, scope store.Scope, where string, visit func(*store.Batch) error) error {
	during, err := FindSpans(ctx, rec, scope.Selection, false)
	if err != nil {
		return err
	}
	return scanWithin(ctx, rec, scope, during, where, visit)
}

func scanWithin(ctx context.Context, rec *store.Recording, scope store.Scope, during *Spans, where string, visit func(*store.Batch) error) error {
	selected, err := filter.New(rec, scope.Selection.Where)
	if err != nil {
		return err
	}
	own, err := filter.Parse(rec, where)
	if err != nil {
		return err
	}
	return rec.Scan(ctx, scope, func(b *store.Batch) error {
		during.narrow(b)
		if err := selected.Narrow(b); err != nil || len(b.Rows) == 0 {
			return err
		}
		if err := own.Keep(b); err != nil || len(b.Rows) == 0 {
			return err
		}
		return visit(b)
	})
}

// Applies reports whether Selection.Where narrows any of the event types. If
// not, the page greys its chip.
func Applies(rec *store.Recording, selection protocol.Selection, types ...string) bool {
	f, _ := filter.New(rec, selection.Where)
	return f != nil && slices.ContainsFunc(filter.Types(rec), func(t *parser.Type) bool {
		return slices.Contains(types, t.ModernName) && f.AppliesTo(t)
	})
}
