package profile

import (
	"context"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// summarize says what a side's numbers rest on.
func (g *gathered) summarize(ctx context.Context, k *kind) (protocol.ProfileSummary, error) {
	summary := protocol.ProfileSummary{Kind: k.id, Unit: k.unit, Gathered: g.total, Events: g.events, Timeless: k.timeless}
	if k.unit == protocol.Count && !k.byField {
		summary.Noun = k.noun
	}
	for _, p := range k.parts(g.rec, g.spec.Selection.JVM) {
		summary.Filtered = summary.Filtered || query.Applies(g.rec, g.spec.Selection, p.event)
	}
	if k.ofThreads {
		var err error
		summary.Time, err = g.timeBasis(ctx, summary.Filtered)
		summary.Notes = []string{g.counted(k)}
		return summary, err
	}
	limits, err := g.limits(ctx, k)
	if err != nil {
		return summary, err
	}
	summary.Notes = []string{strings.TrimSpace(g.counted(k) + " " + spell(limits))}
	note := func(count int64, noun, rest string) {
		if count > 0 {
			summary.Notes = append(summary.Notes, units.Plural(count, noun)+rest)
		}
	}
	note(g.leftOut, "first sample",
		" ("+units.Bytes(g.leftOutWeight)+") left out, as a thread's first can hold bytes from before the recording")
	note(g.failed, "sample", " failed")
	note(g.biased, "sample", " taken at a safepoint, where the leaf may be off")
	if jvm := g.spec.Selection.JVM; k.id == "cpu" && g.rec.Count(jvm, "datadog.ExecutionSample") > 0 {
		note(g.rec.Count(jvm, "jdk.ExecutionSample"), "sample",
			" of the JVM's own left out for Datadog's, and offered as the event type jdk.ExecutionSample")
	}
	if k.id == "cputime" {
		lost, err := g.lostSamples(ctx)
		note(lost, "sample", " lost ("+units.Share(lost, lost+g.events)+")")
		return summary, err
	}
	return summary, nil
}

func (g *gathered) counted(k *kind) string {
	if k.ofThreads {
		return units.Duration(g.total) + " of thread time, from " + units.Count(g.events) + " waits and samples"
	}
	return units.Plural(g.count(k), k.noun)
}

// count returns how many of a kind's noun a side rests on.
func (g *gathered) count(k *kind) int64 {
	if k.unit == protocol.Count && k.noun == "sample" {
		return g.total // an event can stand for many samples
	}
	return g.events
}

func (g *gathered) lostSamples(ctx context.Context) (lost int64, err error) {
	scope := store.Scope{Selection: g.spec.Selection, Types: []string{"jdk.CPUTimeSamplesLost"}, Fields: []string{"lostSamples"}}
	scope.Selection.Range = protocol.Range{}
	err = g.rec.Scan(ctx, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if counts := b.Ints("lostSamples"); counts != nil && g.selects(b.ThreadAt(row), b.Start[row], b.Start[row]) {
				lost += max(counts[row], 0)
			}
		}
		return nil
	})
	return lost, err
}
