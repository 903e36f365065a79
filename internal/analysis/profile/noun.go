package profile

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Noun returns what a spec's weights count, or "" if they are no number of events.
func Noun(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec) string {
	if k, err := kindOf(ctx, rec, &spec); err == nil && k.unit == protocol.Count && !k.byField {
		return k.noun
	}
	return ""
}
