package analysis

import (
	"context"
	"reflect"

	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/analysis/heatmap"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/tables"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/analysis/timeline"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// handlers has a line for each question.
var handlers = []handler{
	handle(timeline.Strip),
	handle(share.Preview),
	handle(heatmap.Cells),
	handle(threads.Lanes),
	handle(threads.FindLane),
	handle(threads.PoolThreads),
	handle(threads.Contention),
	handle(threads.EventAt),
	handle(threads.EventLike),
	handle(threads.TimeSplit),
	handle(threads.LongestEvents),
	handle(events.Count),
	handle(events.Describe),
	handle(events.List),
	handle(events.Inspect),
	handle(printout.One),
	handle(filter.Check),
	handle(query.Answer),
	handle(findings.List),
	handle(tables.Layout),
	handle(tables.Panel),
	handle(tables.Detail),
	handle(profile.Kinds),
	handle(profile.Flame),
	handle(profile.Methods),
	handle(profile.Detail),
}

type handler struct {
	question reflect.Type
	answer   func(ctx context.Context, open store.Slots, body []byte) ([]byte, error)
}

func handle[Q protocol.Question[A], A any](answer func(context.Context, store.Slots, Q) (A, error)) handler {
	return handler{question: reflect.TypeFor[Q](), answer: func(ctx context.Context, open store.Slots, body []byte) ([]byte, error) {
		var question Q
		if err := protocol.Unmarshal(body, &question); err != nil {
			return nil, err
		}
		result, err := answer(ctx, open, question)
		if err != nil {
			return nil, err
		}
		return protocol.Marshal(result), nil
	}}
}
