package threads

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// notableRecorderWait is the least waiting for one of the recorder's own locks that is
// worth a word. Every recording has a little, as it starts and when a chunk ends.
const notableRecorderWait = protocol.Nanos(1e9)

// Contention finds the class of monitor with most waiting, and the thread that caused most of it.
func Contention(ctx context.Context, open store.Slots, q protocol.Contention) (protocol.Convoy, error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return protocol.Convoy{}, err
	}
	r.narrow(protocol.NoThread)
	m, within := r.monitors(), r.selection.Range
	var entries []*entry
	blocked := make([]protocol.Nanos, len(m.classes))
	for _, i := range m.around(within) {
		e := &m.entries[i]
		if e.jvm == r.selection.JVM && !isRecorderThread(r.rec.Threads.At(e.thread).Name) {
			entries = append(entries, e)
			blocked[e.class] += within.Clip(e.from, e.to)
		}
	}
	worst, most := int32(0), protocol.Nanos(0)
	for class, time := range blocked {
		if time > most && (time >= notableRecorderWait || !strings.HasPrefix(m.classes[class], "jdk.jfr.")) {
			worst, most = int32(class), time
		}
	}
	if most == 0 {
		return protocol.Convoy{}, r.err
	}
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.class != worst })
	convoy := protocol.Convoy{Monitor: m.classes[worst], Blocked: most, Holder: waitingCaused(entries, within).holder(r.rec)}
	convoy.Threads, convoy.Range = waiters(entries, within, most)
	return convoy, r.err
}

func isRecorderThread(name string) bool { return strings.HasPrefix(name, "JFR ") }

// waiters counts the threads that waited in a range, and finds the time that holds nearly all of it.
func waiters(entries []*entry, within protocol.Range, blocked protocol.Nanos) (threads int, span protocol.Range) {
	from, to := within.Bounds()
	span.From = to
	seen := map[protocol.ThreadID]bool{}
	stray, sum := blocked/100, protocol.Nanos(0) // the span may leave out this much at each end
	for _, e := range entries {
		waited := within.Clip(e.from, e.to)
		if waited == 0 {
			continue
		}
		seen[e.thread] = true
		sum += waited
		if sum > stray && sum-waited < blocked-stray {
			span = protocol.Range{From: max(min(e.from, span.From), from), To: min(e.to, to)}
		}
	}
	span.From = max(span.From, min(span.To-1, 0)) // a wait may be older than the recording
	return len(seen), span
}

// waitingCaused gives each holder the time that threads waited while it held their monitor:
// a second with ten threads in the queue counts ten times. The entries are in the order of their ends.
func waitingCaused(entries []*entry, within protocol.Range) blame {
	from, to := within.Bounds()
	queues := map[int64]*queue{}
	for _, e := range entries {
		if queues[e.address] == nil {
			queues[e.address] = &queue{}
		}
		queues[e.address].add(e)
	}
	for _, q := range queues {
		q.sum()
	}
	caused := blame{}
	for _, e := range entries {
		if within.Clip(e.heldFrom, e.to) > 0 {
			q := queues[e.address]
			caused[e.previous] += q.waitedUntil(min(e.to, to)) - q.waitedUntil(max(e.heldFrom, from))
		}
	}
	return caused
}

// A queue is all the waits for one monitor.
type queue struct{ starts, ends moments }

func (q *queue) add(e *entry) {
	q.starts.at = append(q.starts.at, e.from)
	q.ends.at = append(q.ends.at, e.to)
}

func (q *queue) sum() {
	q.starts.sum()
	q.ends.sum()
}

// waitedUntil returns all the waiting before a moment.
func (q *queue) waitedUntil(at protocol.Nanos) protocol.Nanos {
	return q.starts.elapsedUntil(at) - q.ends.elapsedUntil(at)
}

// moments are in order, with their running sums. Those may wrap around, as only differences are used.
type moments struct{ at, sums []protocol.Nanos }

func (m *moments) sum() {
	slices.Sort(m.at)
	m.sums = make([]protocol.Nanos, len(m.at)+1)
	for i, at := range m.at {
		m.sums[i+1] = m.sums[i] + at
	}
}

// elapsedUntil adds up the time from each earlier moment to the given one.
func (m *moments) elapsedUntil(at protocol.Nanos) protocol.Nanos {
	count, _ := slices.BinarySearch(m.at, at)
	return protocol.Nanos(count)*at - m.sums[count]
}
