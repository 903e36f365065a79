package analysis

import (
	"github.com/jfrscope/jfrscope/internal/analysis/classlines"
	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/analysis/heatmap"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/regressions"
	"github.com/jfrscope/jfrscope/internal/analysis/reportfile"
	"github.com/jfrscope/jfrscope/internal/analysis/requests"
	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/stackchart"
	"github.com/jfrscope/jfrscope/internal/analysis/tables"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/analysis/timeline"
)

// handlers has a line for each question.
var handlers = []handler{
	handle(timeline.Strip),
	handle(classlines.Answer),
	handle(share.Preview),
	handle(reportfile.Preview),
	handle(reportfile.Find),
	handle(heatmap.Cells),
	handle(threads.Lanes),
	handle(threads.FindLane),
	handle(threads.PoolThreads),
	handle(threads.Contention),
	handle(threads.EventAt),
	handle(threads.EventLike),
	handle(threads.TimeSplit),
	handle(threads.LongestEvents),
	handle(threads.Pools),
	handle(threads.Stuck),
	handle(stackchart.Chart),
	handle(stackchart.StartUp),
	handle(requests.Breakdown),
	handle(requests.Detail),
	handle(events.Count),
	handle(events.Describe),
	handle(events.List),
	handle(events.Inspect),
	handle(printout.One),
	handle(filter.Check),
	handle(query.Answer),
	handle(findings.List),
	handle(regressions.List),
	handle(tables.Layout),
	handle(tables.Panel),
	handle(tables.Detail),
	handle(profile.Kinds),
	handle(profile.Prepare),
	handle(profile.Flame),
	handle(profile.Methods),
	handle(profile.Detail),
	handle(profile.Threads),
	handle(profile.FoldStack),
	handle(profile.Packages),
}
