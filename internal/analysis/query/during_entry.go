package query

import (
	"context"
	"errors"
	"fmt"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// timeIn returns the time that threads worked in an entry point, in one part of their work, or in both.
func timeIn(ctx context.Context, rec *store.Recording, selection protocol.Selection, during protocol.During, outside bool) (*Spans, error) {
	if during.Entry == "" && during.Part == "" {
		return nil, errors.New("during needs an event type or an entry point")
	}
	if during.Where != "" || during.Slowest > 0 && during.Part != "" {
		return nil, errors.New("during an entry point takes no filter, and a part of one has no slowest calls")
	}
	if outside {
		selection.Range = protocol.Range{}
	}
	var calls, slices []threadSpan
	var err error
	if during.Entry != "" {
		err = threadtime.Calls(ctx, rec, selection, func(call threadtime.Call) {
			if isEntry(call.Entry, during.Entry) {
				calls = append(calls, threadSpan{call.Thread, protocol.Range{From: call.From, To: call.To}})
			}
		})
	}
	if err != nil || during.Slowest > 0 {
		return merge(slowest(calls, during.Slowest)), err
	}
	matches := map[*threadtime.Activity]bool{}
	err = threadtime.Walk(ctx, rec, selection, func(s *threadtime.Slice) {
		match, known := matches[s.Activity]
		if !known {
			match = !s.Idle && (during.Entry == "" || isEntry(s.Entry, during.Entry)) && (during.Part == "" || s.Part() == during.Part)
			matches[s.Activity] = match
		}
		if match {
			slices = append(slices, threadSpan{s.Thread, protocol.Range{From: s.From, To: max(s.To, s.From+1)}})
		}
	})
	if err == nil && slices == nil && selection.Range.IsAll() && !selection.HasThreads() && selection.Slot == protocol.Current {
		err = fmt.Errorf("no thread worked during %s: the Requests view lists the entry points and their parts", during)
	}
	spans := merge(slices)
	spans.Events = len(calls)
	return spans, err
}

// isEntry takes an entry point's name with or without its package.
func isEntry(entry origin.Entry, name string) bool {
	return entry.Name() == name || entry.Short() == name
}
