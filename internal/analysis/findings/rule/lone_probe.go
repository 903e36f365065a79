package rule

import "context"

// Probe returns a probe of the runner's selection, for work that is no rule. Its user checks [Probe.Err].
func (r *Runner) Probe(ctx context.Context) *Probe { return r.newProbe(ctx, r.selection) }

// Err returns the first error that the probe, or one made from it, has met.
func (p *Probe) Err() error { return *p.err }
