package threadtime

import (
	"cmp"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A pause is a time in which all Java threads were stopped.
type pause struct {
	from, to protocol.Nanos
	before   protocol.Nanos // the length of all earlier pauses
	state    State
	event    protocol.EventRef
}

func (b *builder) readPauses() {
	var all []pause
	b.scan(store.Scope{Types: []string{"jdk.GCPhasePause", "jdk.ExecuteVMOperation"}, Fields: []string{"safepoint"}}, func(batch *store.Batch) error {
		stops := batch.Ints("safepoint")
		for _, row := range batch.Rows {
			p := pause{from: max(batch.Start[row], b.span.From), to: min(batch.End(row), b.span.To), state: GCPause, event: batch.Ref(row)}
			if stops != nil {
				p.state = Safepoint
			}
			if p.to > p.from && (stops == nil || stops[row] == 1) {
				all = append(all, p)
			}
		}
		return nil
	})
	slices.SortStableFunc(all, func(x, y pause) int { return cmp.Compare(x.from, y.from) })
	var merged []pause
	for _, p := range all {
		if len(merged) == 0 {
			merged = append(merged, p)
			continue
		}
		last := &merged[len(merged)-1]
		if p.from < last.to { // a collection inside its VM operation
			last.to, last.state = max(last.to, p.to), min(last.state, p.state)
			continue
		}
		p.before = last.before + last.to - last.from
		merged = append(merged, p)
	}
	b.pauses.all = merged
}

type pauses struct {
	all    []pause // in the order of time, without overlaps
	latest int     // what begunBefore last returned: one moment is mostly close to the one before
}

// begunBefore returns how many pauses began before a moment.
func (p *pauses) begunBefore(moment protocol.Nanos) int {
	const nearby = 8
	all, count := p.all, p.latest
	if count > 0 && all[count-1].from >= moment || count+nearby < len(all) && all[count+nearby].from < moment {
		count = sort.Search(len(all), func(i int) bool { return all[i].from >= moment })
	}
	for count < len(all) && all[count].from < moment {
		count++
	}
	p.latest = count
	return count
}

// upTo returns how long the JVM stood still before a moment.
func (p *pauses) upTo(moment protocol.Nanos) protocol.Nanos {
	begun := p.begunBefore(moment)
	if begun == 0 {
		return 0
	}
	last := &p.all[begun-1]
	return last.before + min(last.to, moment) - last.from
}

// within returns how much of a time the JVM stood still.
func (p *pauses) within(from, to protocol.Nanos) protocol.Nanos {
	before := p.upTo(from)
	return p.upTo(to) - before
}

// addPauses charges each pause to the threads that a sample found running just before it.
// A thread that was waiting lost nothing, or its wait has the time already.
func (b *builder) addPauses() {
	if len(b.pauses.all) == 0 || b.sources.Sampler == WallClock {
		return
	}
	var added []slice
	b.eachThread(func(thread protocol.ThreadID, own []slice) {
		for i := range own {
			s := &own[i]
			if s.evidence != Sampled || b.shapeOf(s).State != Running || b.shapeOf(s).Idle {
				continue
			}
			next := b.span.To
			if i+1 < len(own) {
				next = own[i+1].from
			}
			for _, p := range b.pauses.all[b.pauses.begunBefore(s.at+1):] {
				if p.from >= next || p.from-s.at-b.pauses.within(s.at, p.from) > s.weight {
					break
				}
				to := min(p.to, next)
				activity := b.shapeFor(shapeKey{stack: b.shapeOf(s).key.stack, recorded: p.state})
				added = append(added, slice{p.from, to, p.from, to - p.from, p.event, thread, activity, Sampled})
			}
		}
	})
	b.insert(added)
}

func (b *builder) insert(added []slice) {
	if len(added) > 0 {
		b.slices = append(b.slices, added...)
		b.sort()
	}
}
