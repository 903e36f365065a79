package waiting

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// executorsOf returns the pools of several threads that run what they are given.
var executorsOf = rule.Shared(func(p *rule.Probe) []*threadtime.ThreadPool {
	pools, err := threadtime.Pools(p.Ctx, p.Rec, p.Selection.JVM, p.Span, p.BucketsOf(250*rule.Millisecond))
	p.Keep(err)
	return slices.DeleteFunc(pools, func(pool *threadtime.ThreadPool) bool { return !pool.TakesTasks || len(pool.Threads) < 2 })
})

func lengthOf(ranges []protocol.Range) (length protocol.Nanos) {
	for _, r := range ranges {
		length += r.Length()
	}
	return length
}

func spanOf(ranges []protocol.Range) protocol.Range {
	return protocol.Range{From: ranges[0].From, To: ranges[len(ranges)-1].To}
}

// workOf returns what a pool did at some times: all of it, and its largest part.
func workOf(p *rule.Probe, pool *threadtime.ThreadPool, times []protocol.Range) (all, largest *usage) {
	type work struct {
		dependency threadtime.Dependency
		entry      origin.Entry // of time on a processor, which is spread over many methods
	}
	var parts grouping[work]
	all = newUsage(p)
	its := *p.Within(spanOf(times))
	its.Selection.Threads = pool.Threads
	walk(&its, func(s *threadtime.Slice) {
		_, then := slices.BinarySearchFunc(times, s, func(r protocol.Range, s *threadtime.Slice) int {
			switch {
			case r.To <= s.From:
				return -1
			case r.From > s.To:
				return 1
			default:
				return 0
			}
		})
		if s.Idle || !then {
			return
		}
		key := work{dependency: s.Dependency}
		if !s.State.IsWait() {
			key.entry = s.Entry
		}
		all.add(s)
		parts.at(p, key).add(s)
	})
	if keys := parts.largestFirst(); len(keys) > 0 {
		return all, parts.byKey[keys[0]]
	}
	return all, all
}

func workersBusy(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, "jdk.ThreadPark") {
		return p.Lacks("jdk.ThreadPark")
	}
	var found []rule.Outcome
	for _, pool := range executorsOf.Of(p) {
		if isLongFull(p, pool) {
			found = append(found, fullPool(p, w, pool))
		}
	}
	return each(found, rule.RuledOut("Of %s that take tasks, none was seen without a free worker for long.",
		units.Plural(int64(len(executorsOf.Of(p))), "pool")))
}

func isLongFull(p *rule.Probe, pool *threadtime.ThreadPool) bool {
	full := lengthOf(pool.Full)
	return full >= 10*rule.Second || full >= rule.Shortest && p.ShareOfTime(full) >= 0.3
}

// fillsPool reports whether a usage is of a pool that long had no free worker.
func fillsPool(p *rule.Probe, u *usage) bool {
	thread, _ := u.threads.top()
	return slices.ContainsFunc(executorsOf.Of(p), func(pool *threadtime.ThreadPool) bool {
		return isLongFull(p, pool) && slices.Contains(pool.Threads, thread)
	})
}

func fullPool(p *rule.Probe, w *workload, pool *threadtime.ThreadPool) rule.Outcome {
	all, most := workOf(p, pool, pool.Full)
	waits := most.state().IsWait()
	// A pool that computes is meant to be busy, unless requests queue for it.
	fault := (waits || all.kind() == origin.Request) && !w.callsItself(most)
	workers := units.Count(int64(slices.Max(pool.Alive.Values) + 0.5))
	o := rule.Found(rule.Grade(fault, false), p.During(spanOf(pool.Full)), "All %s workers of %s were busy for %s",
		workers, rule.Quoted(pool.Name), units.Duration(lengthOf(pool.Full))).
		About(pool.Name).
		Because("No thread of the pool was idle, so new work had to queue unless the pool could grow.").
		Because("They spent %s of that time %s, most in %s.", units.Share(most.time, all.time), doing(most), most.spot().String()).
		Because("It takes %s.", aCall(most))
	switch {
	case most.state() == threadtime.OtherThreads:
		o = o.Try("Tasks wait for other tasks. If those run on the same pool, they cannot start: give them a pool of their own, or chain them.")
	case waits:
		o = o.Try("Shorten that wait, or give it a timeout and a pool of its own, so that it cannot take every worker.")
	default:
		o = o.Try("They are short of processors, not of threads: make the work cheaper, or spread it over more machines.")
	}
	o = w.withEvidence(p, o, most).WithChart(p.Level("Working threads", protocol.Count, pool.Working.Values, slices.Max(pool.Alive.Values)))
	o = o.See(protocol.Evidence{Label: "Pools", View: "threads", Section: "pools"})
	if !waits {
		return o.PartOf("known-mistake", "hot-method")
	}
	return o.PartOf(causesOf(most.state())...)
}

// causesOf lists the rules that judge a kind of wait.
func causesOf(state threadtime.State) []string {
	switch {
	case state.IsRemote():
		return []string{"round-trips", "slow-socket-io"}
	case state.IsLock():
		return []string{"lock-contention"}
	case state == threadtime.File:
		return []string{"slow-file-io"}
	case state == threadtime.Pool:
		return []string{"pool-exhausted"}
	case state == threadtime.OtherThreads:
		return []string{"stuck-threads"}
	default:
		return []string{"long-waits"}
	}
}
