package profile

import (
	"context"
	"errors"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// BuiltIn lists the ids of the built-in kinds.
func BuiltIn() (ids []string) {
	for i := range kinds {
		ids = append(ids, kinds[i].id)
	}
	return ids
}

// EventTypes returns the types that a built-in kind is made of, for one JVM or all. The id
// is a constant of the caller's, so an unknown one is a bug.
func EventTypes(rec *store.Recording, id string, jvm protocol.JVMID) (types []string) {
	k := builtIn(id)
	if k == nil {
		panic("there is no profile " + strconv.Quote(id))
	}
	for _, p := range k.parts(rec, jvm) {
		types = append(types, p.event)
	}
	return types
}

// Source hands the events of a kind to [query.RunOver], weighed as its flame graph weighs them.
// If there is no such kind, its scans fail.
func Source(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec) query.Source {
	source := query.Source{Scan: scanOf(ctx, rec, spec, false), ScanFolded: scanOf(ctx, rec, spec, true)}
	if k, err := kindOf(ctx, rec, &spec); err == nil {
		source.Unit = k.unit
	}
	return source
}

func scanOf(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec, folds bool) query.SourceScan {
	return func(visit func(*store.Batch, func(int32) int64) error) (failed error) {
		if k := builtIn(spec.Kind); k != nil && k.ofThreads {
			return errors.New("the Time profile is not made of single events, so it has no fields: group it in the Profile view")
		}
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

// Noun returns what a spec's weights count, or "" if they are no number of events.
func Noun(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec) string {
	if k, err := kindOf(ctx, rec, &spec); err == nil && k.unit == protocol.Count && !k.byField {
		return k.noun
	}
	return ""
}
