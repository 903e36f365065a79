package waiting

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var blockingEvents = rule.JDK("ThreadSleep", "ThreadPark", "SocketRead", "JavaMonitorEnter")

// The findings on the waits themselves, which a thread that must not wait makes worse.
var waitFindings = []string{"slow-socket-io", "round-trips", "slow-file-io", "long-waits", "workers-busy"}

// Threads with these in their names serve many connections or actors in turn.
var loopNames = []string{
	"eventloop", "event-loop", "reactor-http-", "reactor-tcp-", "rxcomputation", " i/o-", "default-dispatcher", "awt-eventqueue",
}

// eventLoops finds the threads that are named as event loops, run in one, or whose pool waits for work in a selector and nowhere else.
func eventLoops(p *rule.Probe) map[protocol.ThreadID]bool {
	loops, selects := map[protocol.ThreadID]bool{}, map[protocol.ThreadID]bool{}
	idlesElsewhere := map[string]bool{} // by pool
	var pool string
	inLoop := map[store.StackID]bool{}
	last := protocol.NoThread
	var latest *threadtime.Activity
	var latestStack store.StackID
	telling := threadtime.Only{Activity: func(a *threadtime.Activity) bool { return a.Idle || a.State.IsWait() }}
	walkOnly(p, telling, func(s *threadtime.Slice) {
		if s.Thread == last && s.Activity == latest && s.Stack == latestStack {
			return
		}
		latest, latestStack = s.Activity, s.Stack
		if s.Thread != last {
			last = s.Thread
			name := strings.ToLower(p.Rec.Threads.At(last).Name)
			pool = poolOrName(p, last)
			named := slices.ContainsFunc(loopNames, func(part string) bool { return strings.Contains(name, part) })
			loops[last] = loops[last] || named || isReactorWorker(name)
		}
		switch {
		case s.Idle && s.State == threadtime.Select && s.Dependency.Role != libraries.Messaging:
			selects[last] = true
		case s.Idle && s.State != threadtime.Accept:
			idlesElsewhere[pool] = true
		}
		if s.Own && s.State.IsWait() && !loops[last] {
			found, known := inLoop[s.Stack]
			if !known {
				found = slices.ContainsFunc(p.Rec.Stacks.Frames(s.Stack), isLoopFrame)
				inLoop[s.Stack] = found
			}
			loops[last] = found
		}
	})
	// Some servers' workers take turns at the selector, and one that blocks has handed it on.
	for thread := range selects {
		loops[thread] = loops[thread] || !idlesElsewhere[poolOrName(p, thread)]
	}
	return loops
}

func poolOrName(p *rule.Probe, thread protocol.ThreadID) string {
	return cmp.Or(threadtime.PoolName(p.Rec.Threads.At(thread)), p.Rec.Threads.At(thread).Name)
}

// isReactorWorker knows the threads of Reactor's scheduler for work that must not block.
func isReactorWorker(name string) bool { return strings.TrimRight(name, "0123456789") == "parallel-" }

func isLoopFrame(f protocol.Frame) bool {
	return f.Method == "run" && (strings.HasSuffix(f.Class, "EventLoop") || strings.HasSuffix(f.Class, "ServerImpl$Dispatcher"))
}

// blocks reports whether a slice is a wait that the application made. A sample in a socket may be of a call that does not block.
func blocks(s *threadtime.Slice) bool {
	return !s.Idle && s.Own && s.State.IsWait() && s.State != threadtime.ClassLoading &&
		(s.Evidence != threadtime.Sampled || !s.State.IsRemote() || s.Dependency.Role == libraries.Database)
}

func blockedEventLoop(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, blockingEvents...) {
		return p.Lacks(blockingEvents...)
	}
	loops, u := eventLoops(p), newUsage(p)
	walkOnly(p, threadtime.Only{Thread: func(thread protocol.ThreadID) bool { return loops[thread] }}, func(s *threadtime.Slice) {
		if blocks(s) {
			u.add(s)
		}
	})
	l := w.loadOf(p, u)
	blocked := l.threadsThen / float64(max(u.threadCount(), 1))
	if u.time < rule.Second || blocked < 0.1 {
		return rule.RuledOut("The application's code made event loops wait for %s.", units.Duration(u.time))
	}
	where := u.spot()
	thread, _ := u.threads.top()
	o := rule.Found(rule.Grade(true, blocked >= 0.75), l.when, "%s blocks an event loop, which serves nothing else meanwhile", where.method()).
		About(where.site.Name()).
		Because("%s was blocked %s of the time, %s in %s.",
			loopsName(p, u, thread), units.Percent(min(blocked, 1)), doing(u), where.String()).
		Because("It takes %s.", aCall(u)).
		Try("Hand the blocking call to a pool of worker threads, or use a client that does not block.")
	return w.withEvidence(p, o, u).See(rule.ThreadsView).Explains(waitFindings...)
}

func loopsName(p *rule.Probe, u *usage, thread protocol.ThreadID) string {
	name := rule.Quoted(p.Rec.Threads.At(thread).Name)
	if u.threadCount() == 1 {
		return "The thread " + name
	}
	return "Each of " + units.Plural(u.threadCount(), "thread") + ", such as " + name + ","
}

func blockedCommonPool(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, blockingEvents...) {
		return p.Lacks(blockingEvents...)
	}
	u := newUsage(p)
	var working protocol.Nanos
	inTasks := threadtime.Only{
		Activity: func(a *threadtime.Activity) bool { return !a.BetweenTasks },
		Thread: func(thread protocol.ThreadID) bool {
			return !p.Rec.Threads.IsUnnamedVirtual(thread) && strings.HasPrefix(p.Rec.Threads.At(thread).Name, "ForkJoinPool.commonPool-worker-")
		},
	}
	walkOnly(p, inTasks, func(s *threadtime.Slice) {
		working += s.Weight
		// Whatever waits in the common pool keeps a worker from it, even a loop that is idle.
		if s.Own && s.State.IsWait() && s.State != threadtime.ClassLoading && s.State != threadtime.OtherThreads {
			u.add(s)
		}
	})
	l := w.loadOf(p, u)
	if u.time < 2*rule.Second || 2*u.time < working || l.threadsThen < 0.5 {
		return rule.RuledOut("Its workers waited %s inside tasks.", units.Duration(u.time))
	}
	where := u.spot()
	o := rule.Found(protocol.Warning, l.when, "%s blocks the common ForkJoinPool, which the whole JVM shares", where.method()).
		About(where.site.Name()).
		Because("Its %s spent %s of their working time %s, in %s.",
			units.Plural(u.threadCount(), "worker"), units.Share(u.time, working), doing(u), where.String()).
		Because("Parallel streams and CompletableFutures without an executor all queue behind them.").
		Try("Run blocking work on an executor of its own: pass one to supplyAsync, and keep it out of parallel streams.")
	return w.withEvidence(p, o, u).See(rule.ThreadsView).Explains(waitFindings...)
}
