package threads

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threaddump"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
)

const mostStuckGroups = 50

// unfinished returns the working threads of the reader's JVM whose waits never ended.
func (r *reader) unfinished() (all []threadtime.Stuck) {
	if r.err == nil {
		all, r.err = threadtime.StuckThreads(r.ctx, r.rec, protocol.Selection{JVM: r.selection.JVM, Range: r.selection.Range})
	}
	all = slices.DeleteFunc(all, func(s threadtime.Stuck) bool { return s.Idle })
	// A dump names the owner of a java.util.concurrent lock only in its report of a deadlock.
	for i := range all {
		s := &all[i]
		if s.Holder != protocol.NoThread {
			continue
		}
		name, deadlocked := r.deadlockedBy(s)
		if !deadlocked {
			continue
		}
		holder := slices.IndexFunc(all, func(other threadtime.Stuck) bool { return r.rec.ThreadNameAt(other.Thread, other.Until) == name })
		if holder >= 0 {
			s.Holder, s.Holding = all[holder].Thread, all[holder].Stack
		}
	}
	return all
}

// deadlockedBy returns the name of the thread that a deadlocked one waits for.
func (r *reader) deadlockedBy(s *threadtime.Stuck) (holder string, deadlocked bool) {
	if r.err != nil || !s.State.IsLock() {
		return "", false
	}
	type key struct{ jvm protocol.JVMID }
	var holders map[string]string
	holders, r.err = store.Remember(r.ctx, r.rec, key{r.selection.JVM}, func(ctx context.Context) (map[string]string, error) {
		deadlocks, err := threaddump.Deadlocks(ctx, r.rec, protocol.Selection{JVM: r.selection.JVM})
		byWaiter := map[string]string{}
		for _, deadlock := range deadlocks {
			for _, waiter := range deadlock.Threads {
				byWaiter[waiter.Name] = waiter.Holder
			}
		}
		return byWaiter, err
	})
	holder, deadlocked = holders[r.rec.ThreadNameAt(s.Thread, s.Until)]
	return holder, deadlocked
}

// Stuck lists the working threads whose waits had not ended with the recording, by their stack and by the lock's holder.
func Stuck(ctx context.Context, open store.Slots, q protocol.StuckThreads) (list protocol.StuckList, err error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return list, err
	}
	r.narrow(protocol.NoThread)
	type key struct {
		stack  store.StackID
		holder protocol.ThreadID
		still  bool
	}
	places, all := map[key]int{}, r.unfinished()
	for i := range all {
		s := &all[i]
		place, known := places[key{s.Stack, s.Holder, s.Still}]
		if !known {
			place = len(list.Groups)
			places[key{s.Stack, s.Holder, s.Still}] = place
			list.Groups = append(list.Groups, r.stuckGroup(s))
		}
		group := &list.Groups[place]
		group.Threads = append(group.Threads, protocol.NamedThread{ID: s.Thread, Name: r.rec.Threads.At(s.Thread).Name})
		group.Since, group.Latest, group.Dumps = min(group.Since, s.Since), max(group.Latest, s.Since), min(group.Dumps, s.Dumps)
		group.Time += s.Until - s.Since
	}
	slices.SortStableFunc(list.Groups, func(a, b protocol.StuckGroup) int {
		return cmp.Or(cmp.Compare(certainTime(&b), certainTime(&a)), cmp.Compare(b.Time, a.Time))
	})
	list.More = max(len(list.Groups)-mostStuckGroups, 0)
	list.Groups = list.Groups[:len(list.Groups)-list.More]
	for i := range list.Groups {
		slices.SortStableFunc(list.Groups[i].Threads, func(a, b protocol.NamedThread) int { return compareNames(a.Name, b.Name) })
	}
	list.Dumps = r.rec.Count(r.selection.JVM, "jdk.ThreadDump")
	if list.Dumps < 2 && int(r.selection.JVM) <= len(r.rec.Info.JVMs) {
		list.Advice = rerecord.Advice(r.rec.Info.JVMs[r.selection.JVM-1], protocol.Need{Event: "jdk.ThreadDump", Setting: "period", Value: "10 s"})
	}
	return list, r.err
}

func certainTime(group *protocol.StuckGroup) protocol.Nanos {
	if !group.Still {
		return 0
	}
	return group.Time
}

func (r *reader) stuckGroup(s *threadtime.Stuck) protocol.StuckGroup {
	group := protocol.StuckGroup{
		Part: timeparts.Describe(&s.Activity), Site: s.Site.String(), Stack: r.rec.Stacks.Frames(s.Stack),
		Since: s.Since, Latest: s.Since, Until: s.Until, Dumps: s.Dumps, Still: s.Still,
	}
	_, group.Deadlocked = r.deadlockedBy(s)
	if s.Holder != protocol.NoThread {
		group.Holder = protocol.NamedThread{ID: s.Holder, Name: r.rec.Threads.At(s.Holder).Name}
		group.HeldIn, group.HolderStack = s.HeldIn.String(), r.rec.Stacks.Frames(s.Holding)
	}
	return group
}

// A hold is a time in which a thread had a monitor that another waited for.
type hold struct {
	from, to protocol.Nanos
	thread   protocol.ThreadID
	class    string // without its package
}

// holds visits those that touch the range, in the order of their ends.
func (r *reader) holds(visit func(hold)) {
	m, within := r.monitors(), r.selection.Range
	for _, i := range m.around(within) {
		e := &m.entries[i]
		if e.jvm == r.selection.JVM && e.previous != protocol.NoThread && within.Clip(e.heldFrom, e.to) > 0 {
			visit(hold{e.heldFrom, e.to, e.previous, m.shortClass(e.class)})
		}
	}
	var lasting []hold
	for _, s := range r.unfinished() {
		// The holder may have taken over from another since the wait began, unless the thread was still in two dumps.
		if s.Holder == protocol.NoThread || !s.Still {
			continue
		}
		if i := slices.IndexFunc(lasting, func(h hold) bool { return h.thread == s.Holder }); i >= 0 {
			lasting[i].from = min(lasting[i].from, s.Since)
		} else {
			lasting = append(lasting, hold{s.Since, s.Until, s.Holder, cmp.Or(s.Dependency.Target, withoutPackage(s.Lock))})
		}
	}
	for _, h := range lasting {
		visit(h)
	}
}

// holders says who held the monitor that a slice waits for.
type holders struct {
	rec      *store.Recording
	monitors *monitors
	stuck    map[protocol.ThreadID]threadtime.Stuck
}

func (r *reader) holders() *holders {
	h := &holders{rec: r.rec, monitors: r.monitors(), stuck: map[protocol.ThreadID]threadtime.Stuck{}}
	for _, s := range r.unfinished() {
		if s.Holder != protocol.NoThread {
			h.stuck[s.Thread] = s
		}
	}
	return h
}

// add gives the time of a slice to those who held its monitor meanwhile.
func (h *holders) add(held blame, s *threadtime.Slice) {
	switch s.Evidence {
	case threadtime.Measured:
		if e := h.monitors.at(s.Event); e != nil {
			held.addWait(h.monitors, e, protocol.Range{From: s.From, To: s.To})
		}
	case threadtime.Unfinished:
		if stuck, known := h.stuck[s.Thread]; known && s.From >= stuck.Since {
			held[stuck.Holder] += s.Weight
		}
	}
}

func (h *holders) of(s *threadtime.Slice) protocol.Holder {
	if !s.State.IsLock() {
		return protocol.Holder{}
	}
	held := blame{}
	h.add(held, s)
	return held.holder(h.rec)
}
