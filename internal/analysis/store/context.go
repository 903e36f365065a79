package store

import "context"

// Context returns that of the scan, for a column that takes a scan of its own to work out.
func (b *Batch) Context() context.Context { return b.ctx }
