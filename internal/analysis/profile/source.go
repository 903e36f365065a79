package profile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func builtIn(id string) *kind {
	return &kinds[max(0, slices.IndexFunc(kinds, func(k kind) bool { return k.id == id }))]
}

// EventTypes returns the types that a built-in kind is made of, for one JVM or all.
func EventTypes(rec *store.Recording, id string, jvm protocol.JVMID) (types []string) {
	for _, p := range builtIn(id).parts(rec, jvm) {
		types = append(types, p.event)
	}
	return types
}

// Source hands the events of a built-in kind to [query.RunOver], weighed as its flame graph weighs them.
func Source(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec) query.Source {
	return query.Source{Unit: builtIn(spec.Kind).unit, Scan: scanOf(ctx, rec, spec, false), ScanFolded: scanOf(ctx, rec, spec, true)}
}

func scanOf(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec, folds bool) query.SourceScan {
	return func(visit func(*store.Batch, func(int32) int64) error) (failed error) {
		var byRow []int64
		var first int32
		weight := func(row int32) int64 { return byRow[row-first] }
		_, err := each(ctx, rec, spec, folds, func(b *Weighed) {
			if failed != nil {
				return
			}
			first = b.Rows[0]
			byRow = grown(byRow, int(b.Rows[len(b.Rows)-1]-first)+1)
			for i, row := range b.Rows {
				byRow[row-first] = b.Weights[i]
			}
			failed = visit(b.Batch, weight)
		})
		if failed != nil {
			return failed
		}
		return err
	}
}

// Limits puts the period, threshold and throttle of an event type into words.
func Limits(settings store.Settings, eventType string) []string {
	return limitsOf(settings, source{event: eventType})
}

// Noun returns what a spec's weights count, or "" if they are no number of events.
func Noun(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec) string {
	if k, err := kindOf(ctx, rec, &spec); err == nil && k.unit == protocol.Count && !k.byField {
		return k.noun
	}
	return ""
}
