package waiting

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func loneTask(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, "jdk.ThreadPark") {
		return p.Lacks("jdk.ThreadPark")
	}
	var found []rule.Outcome
	for _, pool := range executorsOf.Of(p) {
		alone := timesAlone(p, pool)
		if length := lengthOf(alone); length >= rule.Shortest && p.ShareOfTime(length) >= 0.3 {
			found = append(found, lonePool(p, w, pool, alone))
		}
	}
	return each(found, rule.RuledOut("No pool had one long task and idle workers for much of the time."))
}

// timesAlone returns when a single long task was all that a pool had to do.
func timesAlone(p *rule.Probe, pool *threadtime.ThreadPool) (alone []protocol.Range) {
	const longTask = 500 * rule.Millisecond
	if !slices.ContainsFunc(pool.Working.Values, func(threads float64) bool { return threads > 0.5 }) {
		return nil
	}
	inLongTasks := threadtime.NewSeries(p.Span, len(pool.Working.Values))
	selection := p.Selection
	selection.Threads = pool.Threads
	p.Keep(threadtime.Calls(p.Ctx, p.Rec, selection, func(call threadtime.Call) {
		if call.To-call.From >= longTask && call.Entry.Kind == origin.Task {
			inLongTasks.Add(call.From, call.To, call.To-call.From)
		}
	}))
	return inLongTasks.Runs(func(i int) bool {
		return inLongTasks.Values[i] > 0.75 && inLongTasks.Values[i] < 1.25 && pool.Working.Values[i] < 1.5
	})
}

func lonePool(p *rule.Probe, w *workload, pool *threadtime.ThreadPool, alone []protocol.Range) rule.Outcome {
	all, most := workOf(p, pool, alone)
	waiter := newUsage(p)
	walk(p.Within(spanOf(alone)), func(s *threadtime.Slice) {
		// A latch or a join may only be keeping the process alive.
		if s.State == threadtime.OtherThreads && s.Own && !strings.Contains(s.Call.Class, "CountDownLatch") {
			waiter.add(s)
		}
	})
	awaited := 2*waiter.time >= lengthOf(alone) || slices.Max(pool.Working.Values) >= 1.75
	where := most.spot()
	o := rule.Found(rule.Grade(awaited, false), p.During(spanOf(alone)), "%s runs alone while the rest of its pool idles", where.method()).
		About(where.site.Name()).
		Because("For %s, one of the %s of %s had a long task, and the others had none.",
			units.Duration(lengthOf(alone)), units.Plural(int64(len(pool.Threads)), "worker"), rule.Quoted(pool.Name)).
		Because("It was mostly %s, in %s.", doing(most), where.String())
	if 2*waiter.time >= lengthOf(alone) {
		o = o.Because("Meanwhile %s waited for the result.", waiter.spot().String())
	}
	o = o.Try("The work is split unevenly, or each task waits for the one before: cut the long task into parts, and submit all before waiting.")
	o = w.withEvidence(p, o, all).WithChart(p.Level("Working threads", protocol.Count, pool.Working.Values, float64(len(pool.Threads))))
	return o.See(rule.ThreadsView).Explains("hot-method", "long-waits")
}
