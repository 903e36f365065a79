package printout

import (
	"bufio"
	"context"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// One answers with a single event and its whole stack, as text or as JSON.
func One(ctx context.Context, open store.Slots, q protocol.PrintEvent) (printed protocol.PrintedEvent, err error) {
	rec, err := open.Get(q.Slot)
	if err != nil {
		return printed, err
	}
	b, err := rec.BatchOf(ctx, q.Ref)
	if err != nil {
		return printed, err
	}
	var text strings.Builder
	out := bufio.NewWriter(&text)
	if q.JSON {
		err = (&jsonWriter{nested: nested{out: out}, stackDepth: -1}).writeEvent(b, q.Ref.Row)
	} else {
		err = newTextWriter(rec, -1, out).writeEvent(b, q.Ref.Row)
	}
	if err == nil {
		err = out.Flush()
	}
	return protocol.PrintedEvent{Text: strings.TrimSpace(text.String()) + "\n"}, err
}
