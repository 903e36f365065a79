package threads

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Contention finds the class of monitor with most waiting, and who held it.
func Contention(ctx context.Context, open store.Slots, q protocol.Contention) (protocol.Convoy, error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return protocol.Convoy{}, err
	}
	r.narrow(protocol.NoThread)
	m, within := r.monitors(), r.selection.Range
	blocked, worst := make([]protocol.Nanos, len(m.classes)+1), int32(0)
	for _, i := range m.around(within) {
		if e := &m.entries[i]; e.jvm == r.selection.JVM {
			blocked[e.class] += within.Clip(e.from, e.to)
			if blocked[e.class] > blocked[worst] {
				worst = e.class
			}
		}
	}
	if blocked[worst] == 0 {
		return protocol.Convoy{}, r.err
	}
	return r.convoy(m, worst, blocked[worst]), nil
}

func (r *reader) convoy(m *monitors, class int32, blocked protocol.Nanos) protocol.Convoy {
	within := r.selection.Range
	from, to := within.Bounds()
	convoy := protocol.Convoy{Monitor: m.classes[class], Blocked: blocked, Range: protocol.Range{From: to}}
	held, waiters := make([]protocol.Nanos, r.rec.Threads.Len()), make([]bool, r.rec.Threads.Len())
	stray, sum := blocked/100, protocol.Nanos(0) // the range may leave out this much at each end
	for _, i := range m.around(within) {
		e := &m.entries[i]
		if e.class != class || e.jvm != r.selection.JVM {
			continue
		}
		held[e.previous] += within.Clip(e.heldFrom, e.to)
		waited := within.Clip(e.from, e.to)
		if waited > 0 && !waiters[e.thread] {
			waiters[e.thread] = true
			convoy.Threads++
		}
		sum += waited
		if waited > 0 && sum > stray && sum-waited < blocked-stray {
			convoy.Range = protocol.Range{From: max(min(e.from, convoy.Range.From), from), To: min(e.to, to)}
		}
	}
	convoy.Range.From = max(convoy.Range.From, min(convoy.Range.To-1, 0)) // a wait may be older than the recording
	holders := blame{}
	for thread, time := range held {
		if time > 0 {
			holders[protocol.ThreadID(thread)] = time
		}
	}
	convoy.Holder = holders.holder(r.rec)
	return convoy
}
