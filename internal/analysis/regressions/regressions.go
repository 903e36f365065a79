// Package regressions says what got worse, and what got better, between two recordings or two ranges.
// docs/comparing.md has the thresholds.
//
//  1. Each side is narrowed to one JVM without its warm-up (side.go), and the baseline is scaled to as
//     many requests, or seconds, as the other side has (basis.go).
//  2. The profiles are split into measures: CPU time, each dependency's waits, allocation and so on.
//     A measure sums its weights by the application's methods on the stack (measure.go, paths.go).
//  3. In each measure, the method that best explains a change takes its stacks out, until what is
//     left is noise (cause.go, tally.go).
//  4. What several measures say of one method becomes one entry (entry.go, words.go), and findings,
//     collections and flags join the list (findings.go, jvm.go).
package regressions

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The two sides.
const (
	now = iota
	before
)

// A comparison is the work on one question.
type comparison struct {
	sides    [2]*side
	basis    basis
	paths    *paths
	measures []*measure
	entries  []*entry
	notes    []string
}

func (c *comparison) note(sentence string) {
	if !slices.Contains(c.notes, sentence) {
		c.notes = append(c.notes, sentence)
	}
}

// List answers the question.
func List(ctx context.Context, open store.Slots, q protocol.Regressions) (list protocol.RegressionList, err error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return list, err
	}
	baseline, err := open.Get(q.Baseline.Selection.Slot)
	if err != nil {
		return list, err
	}
	type identity struct{}
	type key struct {
		question string
		baseline *int // stands for its recording, without keeping that alive
	}
	asked := key{string(protocol.Marshal(q)), store.Memo(baseline, identity{}, func() *int { return new(int) })}
	return store.Remember(ctx, rec, asked, func(ctx context.Context) (protocol.RegressionList, error) {
		return compare(ctx, rec, baseline, q)
	})
}

func compare(ctx context.Context, rec, baseline *store.Recording, q protocol.Regressions) (list protocol.RegressionList, err error) {
	if rec != baseline {
		q.Baseline.Selection = profile.WithCounterparts(q.Baseline.Selection, rec, baseline)
	}
	c := &comparison{paths: newPaths()}
	c.sides[now], err = newSide(ctx, rec, q.Selection, q.Outside)
	if err != nil {
		return list, err
	}
	c.sides[before], err = newSide(ctx, baseline, q.Baseline.Selection, q.Baseline.Outside)
	if err != nil {
		return list, err
	}
	if c.sides[now].recorded == 0 || c.sides[before].recorded == 0 {
		return list, errors.New("one side of the comparison holds no recorded time: select another range")
	}
	c.noteJVMs()
	c.leaveOutWarmUp()
	if err := c.chooseBasis(ctx, q.Baseline); err != nil {
		return list, err
	}
	for _, step := range []func(context.Context) error{c.gather, c.findCauses, c.addFindings} {
		if err := step(ctx); err != nil {
			return list, err
		}
	}
	c.addPauses()
	c.addHeap()
	c.addConfiguration()
	return c.list(q), cmp.Or(c.sides[now].Err(), c.sides[before].Err())
}

func (c *comparison) list(q protocol.Regressions) protocol.RegressionList {
	list := protocol.RegressionList{
		Selection: c.sides[now].linked(q.Selection), Baseline: c.basis.Comparison,
		Basis: c.basis.sentence, Sparse: c.isSparse(), Notes: c.notes,
	}
	list.Baseline.Selection, list.Baseline.Outside = c.sides[before].linked(q.Baseline.Selection), q.Baseline.Outside
	for _, e := range c.entries {
		accepted, is := c.sides[now].Rec.Project.Accepts(e.ID, e.Subject)
		if is {
			e.Accepted, e.AcceptedReason = true, accepted.Reason
		}
	}
	slices.SortStableFunc(c.entries, byRank)
	listed := map[protocol.Direction]int{}
	for _, e := range c.entries {
		listed[e.Direction]++
		if listed[e.Direction] <= mostListed || e.IsFault() {
			list.Changes = append(list.Changes, e.Change)
		}
	}
	return list
}

// mostListed bounds the entries of a direction that raise no alarm.
const mostListed = 8
