package waiting

import (
	"cmp"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A convoy is several threads that wait together for this long.
const convoyLength = 500 * rule.Millisecond

// A lock is one that threads waited for.
type lock struct {
	*usage
	name threadtime.Dependency
	// busy is when at least one thread waited, in the order of time.
	busy    []protocol.Range
	convoys int64
	worst   convoy
	holder  protocol.Holder
	// inside is what was being done under the lock for most of that time, or nil if that is not known.
	inside *usage

	waits  []protocol.Range
	events []protocol.EventRef
	takers map[origin.Place]bool // the methods that take it
}

type convoy struct {
	when    protocol.Range
	threads int64
	time    protocol.Nanos
}

// locksOf examines the locks with at least a second of waiting, the largest first.
var locksOf = rule.Shared(func(p *rule.Probe) (all []*lock) {
	const mostLocks = 12
	w := workloadOf.Of(p)
	byName := map[threadtime.Dependency]*lock{}
	for _, d := range w.ofKind(threadtime.Monitor, threadtime.Lock) {
		if u := w.waits.byKey[d]; u.time >= rule.Second && len(all) < mostLocks {
			byName[d] = &lock{usage: u, name: d, takers: map[origin.Place]bool{}}
			all = append(all, byName[d])
		}
	}
	if len(all) == 0 {
		return nil
	}
	code := p.Origin()
	atLocks := threadtime.Only{Activity: func(a *threadtime.Activity) bool { return a.State.IsWait() && !a.Idle && byName[a.Dependency] != nil }}
	walkOnly(p, atLocks, func(s *threadtime.Slice) {
		if 2*s.Paused < s.Weight {
			l := byName[s.Dependency]
			l.addWait(s)
			l.takers[taker(p, code, s.Stack)] = true
		}
	})
	for _, l := range all {
		l.findConvoys()
		holder, err := threads.HolderOf(p.Ctx, p.Rec, l.events, p.Selection.Range)
		p.Keep(err)
		l.holder = holder
		l.findInside(p.AllThreads(), code)
	}
	return all
})

func (l *lock) addWait(s *threadtime.Slice) {
	l.waits = append(l.waits, protocol.Range{From: s.From, To: s.To})
	if s.Evidence == threadtime.Measured && s.State == threadtime.Monitor {
		l.events = append(l.events, s.Event)
	}
}

// taker returns the method that takes a lock: the first that is not the lock's own.
func taker(p *rule.Probe, code *origin.Code, stack store.StackID) origin.Place {
	for ; stack != store.NoStack; stack = p.Rec.Stacks.Node(stack).Parent {
		place := code.Place(stack)
		if !slices.Contains([]string{"park", "parkNanos", "acquire", "acquireQueued", "lock", "tryLock"}, place.Method) &&
			code.Owner(p.Rec.Stacks.Node(stack).Method).Kind != origin.Runtime {
			return place.AnyLine()
		}
	}
	return origin.Place{}
}

func (l *lock) findConvoys() {
	slices.SortStableFunc(l.waits, func(a, b protocol.Range) int { return cmp.Compare(a.From, b.From) })
	var convoys []convoy
	for _, wait := range l.waits {
		if last := len(l.busy) - 1; last >= 0 && wait.From <= l.busy[last].To {
			l.busy[last].To = max(l.busy[last].To, wait.To)
		} else {
			l.busy = append(l.busy, wait)
		}
		if wait.Length() < convoyLength {
			continue
		}
		if len(convoys) == 0 || wait.From >= convoys[len(convoys)-1].when.To {
			convoys = append(convoys, convoy{when: wait})
		}
		c := &convoys[len(convoys)-1]
		c.when.To, c.threads, c.time = max(c.when.To, wait.To), c.threads+1, c.time+wait.Length()
	}
	for _, c := range convoys {
		if c.threads >= 2 {
			l.convoys++
			if c.time > l.worst.time {
				l.worst = c
			}
		}
	}
	l.worst.threads = min(l.worst.threads, l.threadCount())
}

// whileBusy returns how much of a time some thread was waiting for the lock.
func (l *lock) whileBusy(from, to protocol.Nanos) (time protocol.Nanos) {
	first := sort.Search(len(l.busy), func(i int) bool { return l.busy[i].To > from })
	for i := first; i < len(l.busy) && l.busy[i].From < to; i++ {
		time += l.busy[i].Clip(from, to)
	}
	return time
}

// findInside looks at what the holder did while others waited. If the lock went from hand to
// hand, it looks at the threads that were further on in a method that takes it.
func (l *lock) findInside(p *rule.Probe, code *origin.Code) {
	type work struct {
		method origin.Place
		state  threadtime.State
	}
	var candidates grouping[work]
	takers := p.Rec.Stacks.NewFrameSearch(func(frame store.StackID) bool { return l.takers[code.Place(frame).AnyLine()] })
	others := threadtime.Only{
		Activity: func(a *threadtime.Activity) bool { return a.Dependency != l.name && !a.State.IsPause() },
		Thread:   func(thread protocol.ThreadID) bool { return !l.holder.Mostly() || thread == l.holder.Thread },
	}
	walkOnly(p, others, func(s *threadtime.Slice) {
		if !l.holder.Mostly() && !takers.Any(s.Stack) {
			return
		}
		if overlap := l.whileBusy(s.From, s.To); overlap > 0 {
			key := work{s.Site.AnyLine(), s.State}
			if s.State.OnCPU() {
				key = work{state: threadtime.Running}
			}
			candidates.at(p, key).addPart(s, protocol.Nanos(float64(s.Weight)*rule.Ratio(overlap, s.To-s.From)))
		}
	})
	// One thread at a time can be inside, so what many do at once is outside.
	busy := l.whileBusy(p.Span.From, p.Span.To)
	for _, key := range candidates.largestFirst() {
		if u := candidates.byKey[key]; 2*u.time >= busy && 2*u.time <= 3*busy {
			l.inside = u
			return
		}
	}
}

// insideLock reports whether a dependency is what a contended lock was held across.
func insideLock(p *rule.Probe, u *usage) bool {
	return slices.ContainsFunc(locksOf.Of(p), func(l *lock) bool {
		return l.inside != nil && l.inside.state().IsWait() && l.inside.spot().site.AnyLine() == u.spot().site.AnyLine()
	})
}
