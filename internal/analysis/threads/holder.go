package threads

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// HolderOf returns the thread that caused most of the given waits for monitors, within a range.
func HolderOf(ctx context.Context, rec *store.Recording, waits []protocol.EventRef, within protocol.Range) (protocol.Holder, error) {
	r := &reader{ctx: ctx, rec: rec}
	m := r.monitors()
	var entries []*entry
	for _, wait := range waits {
		if e := m.at(wait); e != nil {
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.to, b.to) })
	return waitingCaused(entries, within).holder(rec), r.err
}
