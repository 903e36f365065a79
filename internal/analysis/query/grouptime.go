package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// GroupTime is [Run] for the Time profile: it sums the time of working threads by fields of its slices.
// The types in q.Events are those that the profile rests on. A row has no example event, and a filter
// only if events have all of its keys.
func GroupTime(ctx context.Context, rec *store.Recording, q protocol.Aggregate) (answer protocol.Groups, err error) {
	for _, m := range q.Measures {
		if m.Op != protocol.OpSum || m.Path != Weight || m.Where != "" {
			return answer, fmt.Errorf("the Time profile has no %s: it is not made of single events, so show only sum(%s), with %% or /s if you like", m, Weight)
		}
	}
	if q.Each || len(q.Measures) == 0 {
		return answer, errors.New("the Time profile has no single events to list: group it, as in profile time by entryPoint")
	}
	e := engine{Aggregate: q, rec: rec, source: Source{Unit: protocol.Duration}}
	if err := e.prepare(ctx); err != nil {
		return answer, err
	}
	var fields []filter.SliceField
	for _, path := range q.GroupBy {
		field, err := filter.NewSliceField(ctx, rec, e.types, path)
		if err != nil {
			return answer, err
		}
		fields = append(fields, field)
	}
	if err := e.gatherSlices(ctx, fields); err != nil {
		return answer, err
	}
	answer, err = e.answer(ctx, e.best(slices.Clone(e.groups)), len(e.groups))
	answer.HasThreads = true
	for i, field := range fields {
		answer.Columns[i] = field.Column
		for r := 0; r < len(answer.Rows) && !field.Filterable; r++ {
			answer.Rows[r].Where = ""
		}
	}
	return answer, err
}

func (e *engine) gatherSlices(ctx context.Context, fields []filter.SliceField) error {
	keys := make([]protocol.Value, len(fields))
	own := eventMatches{rec: e.rec, where: e.Where, strict: true, byBatch: map[protocol.EventRef][]bool{}}
	var failed error
	err := WalkTime(ctx, e.rec, e.Selection, func(s *threadtime.Slice) {
		if s.Idle || s.Weight <= 0 || failed != nil || !own.keep(ctx, s) {
			return
		}
		for i := 0; i < len(fields) && failed == nil; i++ {
			keys[i], failed = fields[i].At(s)
		}
		number := uint32(1)
		if len(keys) > 0 {
			number = e.keys.admit(keys)
		}
		if int(number) > len(e.groups) {
			e.groups = append(e.groups, &group{keys: slices.Clone(keys), stats: make([]stat, 1), thread: s.Thread})
		}
		for _, g := range [...]*group{&e.total, e.groups[number-1]} {
			g.events++
			g.stats[0].add(e.gathered[0], protocol.IntValue(s.Weight), s.At)
			if g.thread != s.Thread {
				g.thread = protocol.NoThread
			}
		}
	})
	return cmp.Or(failed, own.err, err)
}
