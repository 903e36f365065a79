// Package share writes a copy of a recording that is safe to pass on.
//
// Each chunk is rewritten with the chosen events and only the constants that
// they lead to, so what is left out or replaced is gone from the bytes. The
// preview makes the same copy and throws it away, so the two cannot disagree.
package share

import (
	"bufio"
	"context"
	"errors"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Export writes the format "jfr".
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	c, err := newCopier(ctx, open, export, nil)
	if err != nil {
		return err
	}
	c.write = func(chunk []byte) error {
		_, err := out.Write(chunk)
		return err
	}
	if err := c.copy(ctx); err != nil {
		return err
	}
	if c.events == 0 {
		return errors.New("the copy would have no events: widen the selection, or choose more event types")
	}
	return nil
}

// Preview says what a copy would lose, and what text it would keep.
func Preview(ctx context.Context, open store.Slots, q protocol.PreviewCopy) (preview protocol.CopyPreview, err error) {
	seen := &report{}
	c, err := newCopier(ctx, open, protocol.Export{Selection: q.Selection, Events: q.Events, Scrub: q.Scrub}, seen)
	if err != nil {
		return preview, err
	}
	c.write = func(chunk []byte) error {
		preview.Bytes += int64(len(chunk))
		return nil
	}
	if err := c.copy(ctx); err != nil {
		return preview, err
	}
	preview.Events, preview.Found, preview.Remaining = c.events, seen.foundByKind(), seen.remainingByField()
	preview.InTypes = c.scrubber.matchingTypes(c.rec)
	return preview, nil
}
