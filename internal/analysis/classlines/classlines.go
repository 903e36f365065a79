// Package classlines weighs the lines of a source file in a profile.
package classlines

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Answer weighs the lines of some classes.
func Answer(ctx context.Context, open store.Slots, q protocol.ClassLines) (list protocol.LineList, err error) {
	stacks, err := profile.StacksOf(ctx, open, q.Spec)
	if err != nil {
		return list, err
	}
	list = protocol.LineList{Unit: stacks.Unit, Total: stacks.Main.Total, BaselineTotal: stacks.Baseline.Total}
	if len(q.Classes) == 0 {
		list.Hottest, err = hottest(ctx, stacks.Main)
		return list, err
	}
	now, err := weigh(ctx, stacks.Main, q.Classes, nil)
	if err != nil {
		return list, err
	}
	before := &tally{}
	if stacks.Baseline.Recording != nil {
		before, list.Moved, err = weighBaseline(ctx, stacks, q.Classes, now)
	}
	if err != nil {
		return list, err
	}
	for number := range before.lines {
		now.line(number)
	}
	for _, number := range slices.Sorted(maps.Keys(now.lines)) {
		line := now.describe(number)
		if old := before.lines[number]; old != nil {
			line.BaselineTotal = old.total.weight
		}
		line.Changed = stacks.ShareChanged(line.Total, line.BaselineTotal)
		list.Lines = append(list.Lines, line)
	}
	list.Unnumbered = now.unnumbered.weight
	return list, nil
}

// weighBaseline numbers the baseline's lines as the main side does.
func weighBaseline(ctx context.Context, stacks *profile.Stacks, classes []string, now *tally) (before *tally, moved bool, err error) {
	before, err = weigh(ctx, stacks.Baseline, classes, nil)
	if err != nil || stacks.Baseline.Recording == stacks.Main.Recording {
		return before, false, err
	}
	anchors := anchorsBetween(before, now)
	if !anchors.anyMoved() {
		return before, false, nil
	}
	before, err = weigh(ctx, stacks.Baseline, classes, anchors)
	return before, true, err
}

func eachStack(ctx context.Context, side profile.Side, visit func(store.StackID, int64)) error {
	visited := 0
	for stack, weight := range side.All() {
		visit(stack, weight)
		visited++
		if visited%4096 != 0 {
			continue
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func hottest(ctx context.Context, side profile.Side) (protocol.LineCall, error) {
	code, err := origin.Of(ctx, side.Recording)
	if err != nil {
		return protocol.LineCall{}, err
	}
	sites := map[origin.Place]int64{}
	err = eachStack(ctx, side, func(stack store.StackID, weight int64) {
		site := code.Site(stack)
		if site.Own {
			sites[code.Place(site.Frame)] += weight
		}
	})
	var calls []protocol.LineCall
	for place, weight := range sites {
		calls = append(calls, protocol.LineCall{Method: place.Name(), Line: place.Line, Weight: weight})
	}
	if calls == nil {
		return protocol.LineCall{}, err
	}
	return slices.MinFunc(calls, heavierFirst), err
}

func heavierFirst(a, b protocol.LineCall) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Line, b.Line))
}
