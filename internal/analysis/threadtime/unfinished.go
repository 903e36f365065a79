package threadtime

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threaddump"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Stuck is a thread whose wait had not ended when its recording did. It may be idle.
type Stuck struct {
	Activity
	Stack  store.StackID
	Thread protocol.ThreadID
	// Since is its last sign of life. If it gave none, the wait may be older than the recording.
	Since, Until protocol.Nanos
	Dumps        int // how many thread dumps show it; none if only its samples do
	Dump         protocol.EventRef
	// Still says that it is known to have used no CPU time for a while. Otherwise it only fell silent.
	Still  bool
	Lock   string            // the class of what it waits on
	Holder protocol.ThreadID // who has that monitor
	// Holding is the holder's stack, and HeldIn the frame of it that took the monitor.
	Holding store.StackID
	HeldIn  origin.Place

	address uint64
}

// SameLock reports whether two threads wait on one object.
func (s *Stuck) SameLock(other *Stuck) bool { return s.address != 0 && s.address == other.address }

// StuckThreads lists the waits that were unfinished at the end of the last window that a selection touches.
func StuckThreads(ctx context.Context, rec *store.Recording, selection protocol.Selection) (all []Stuck, err error) {
	selected := threadFilter(rec, selection)
	err = eachWindow(ctx, rec, rec.OneJVM(selection), func(w *window) error {
		earlier := map[protocol.ThreadID]Stuck{}
		for _, s := range all {
			earlier[s.Thread] = s
		}
		all = nil
		for _, s := range w.stuck {
			if before, was := earlier[s.Thread]; was && before.Site == s.Site && before.Until == s.Since {
				s.Since, s.Dumps = before.Since, s.Dumps+before.Dumps
			}
			if selected(s.Thread, s.Since) && selection.Range.Overlaps(s.Since, s.Until) {
				all = append(all, s)
			}
		}
		return nil
	})
	return all, err
}

// Without a dump, a wait is taken for unfinished only if so many samples found the thread in it, up to the end.
const fewestSightings = 5

// A sighting is a thread in a dump.
type sighting struct {
	at    protocol.Nanos
	dump  protocol.EventRef
	shape int32
	cpu   protocol.Nanos
	lock  threaddump.Lock
	// of the monitor that it is blocked on
	holder  protocol.ThreadID
	holding store.StackID
	heldIn  origin.Place
}

// addUnfinished adds the waits that have no event because the recording began or ended during them.
func (b *builder) addUnfinished() {
	sightings := b.readDumps()
	ended := b.endedWaits()
	rebuilt := b.spareFor(len(b.slices))[:0]
	add := func(thread protocol.ThreadID, own []slice) {
		own = b.withFirstWait(thread, own, sightings[thread])
		rebuilt = append(rebuilt, b.withLastWait(thread, own, sightings[thread], ended)...)
		delete(sightings, thread)
	}
	b.eachThread(add)
	for thread := range sightings {
		add(thread, nil)
	}
	b.slices, b.spare = rebuilt, b.slices
	b.sort()
	slices.SortFunc(b.stuck, func(x, y Stuck) int { return int(x.Thread) - int(y.Thread) })
}

// endedWaits returns the places at which some thread was seen to wait, and then to go on.
func (b *builder) endedWaits() map[origin.Place]bool {
	byShape := make([]bool, len(b.shapes))
	b.eachThread(func(_ protocol.ThreadID, own []slice) {
		for i, s := range own {
			if s.evidence == Measured || i+1 < len(own) && own[i+1].activity != s.activity {
				byShape[s.activity] = true
			}
		}
	})
	ended := map[origin.Place]bool{}
	for i := range b.shapes {
		if byShape[i] && b.shapes[i].State.IsWait() {
			ended[b.shapes[i].Site] = true
		}
	}
	return ended
}

// withFirstWait puts in front the wait that a thread was in when the recording began. It lasted until the thread's first sign of life.
func (b *builder) withFirstWait(thread protocol.ThreadID, own []slice, seen []sighting) []slice {
	if !b.first || len(own) == 0 || len(seen) == 0 || b.facts(thread).started {
		return own
	}
	first := seen[0]
	if !b.shapes[first.shape].State.IsWait() || first.at > b.span.From+second || own[0].evidence != Measured || own[0].from <= first.at {
		return own
	}
	wait := slice{b.span.From, own[0].from, b.span.From, own[0].from - b.span.From, first.dump, thread, first.shape, Unfinished}
	return append([]slice{wait}, own...)
}

// withLastWait ends a thread's slices with the wait that it was still in, in place of the samples that saw it there.
func (b *builder) withLastWait(thread protocol.ThreadID, own []slice, seen []sighting, ended map[origin.Place]bool) []slice {
	if b.rec.Threads.IsVirtual(thread) && len(seen) == 0 {
		return own
	}
	life := b.facts(thread).life
	stuck := Stuck{Thread: thread, Since: life.From, Until: life.To}
	index := int32(-1)
	switch last := len(own) - 1; {
	case life.To < b.span.To:
		return own
	case len(seen) > 0 && (last < 0 || own[last].to <= seen[len(seen)-1].at || own[last].evidence == Sampled):
		index = seen[len(seen)-1].shape
	case last >= 0 && own[last].evidence == Sampled:
		index = own[last].activity
	}
	if index < 0 || !b.shapes[index].State.IsWait() {
		return own
	}
	kept := len(own)
	for kept > 0 && own[kept-1].evidence == Sampled && b.sameWait(own[kept-1].activity, index) {
		kept--
	}
	if kept > 0 {
		stuck.Since = max(own[kept-1].to, own[kept-1].from+1) // after a sample too, which has no length yet
	}
	active, samples := b.trace(&stuck, index, seen), len(own)-kept
	neverEnds := !active && !ended[b.shapes[index].Site] && stuck.Until-stuck.Since >= 2*second
	switch {
	case stuck.Since >= stuck.Until:
		return own
	case samples > 0 && !stuck.Still && !neverEnds:
		return own // they may be of many short waits
	case stuck.Dumps == 0 && (samples < fewestSightings || stuck.Until-own[len(own)-1].at > 3*own[len(own)-1].weight):
		return own
	}
	if stuck.Dumps == 0 {
		stuck.Dump = own[kept].event
	}
	for kept < len(own) && own[kept].at < stuck.Since {
		kept++
	}
	b.stuck = append(b.stuck, stuck)
	return append(own[:kept:kept], slice{stuck.Since, stuck.Until, stuck.Since, stuck.Until - stuck.Since, stuck.Dump, thread, index, Unfinished})
}

// trace follows a wait back through the dumps, and reports whether the thread is known to have used CPU time in it.
func (b *builder) trace(stuck *Stuck, index int32, seen []sighting) (active bool) {
	const stillLoad = 0.0005 // a loop of short waits takes more
	for i := len(seen) - 1; i >= 0 && seen[i].at >= stuck.Since; i-- {
		last := seen[len(seen)-1]
		apart := last.at - seen[i].at
		if !b.sameWait(seen[i].shape, index) || float64(last.cpu-seen[i].cpu) > stillLoad*float64(apart) {
			stuck.Since, active = seen[i].at, true
			break
		}
		stuck.Dumps++
		stuck.Still = apart >= second && last.cpu >= 0
		stuck.Dump, stuck.Lock, stuck.address = last.dump, last.lock.Class, last.lock.Address
		stuck.Holder, stuck.Holding, stuck.HeldIn = last.holder, last.holding, last.heldIn
	}
	load, _, known := b.cpuLoad(stuck.Thread, protocol.Range{From: stuck.Since, To: stuck.Until})
	stuck.Still = stuck.Still || known && load < stillLoad
	return active || known && load >= stillLoad
}

func (b *builder) sameWait(x, y int32) bool {
	return b.shapes[x].State == b.shapes[y].State && b.shapes[x].Site == b.shapes[y].Site && b.shapes[x].Entry == b.shapes[y].Entry
}

// describeStuck gives the stuck threads the activities that their last slices ended up with.
func (b *builder) describeStuck() {
	next := 0
	b.eachThread(func(thread protocol.ThreadID, own []slice) {
		if next < len(b.stuck) && b.stuck[next].Thread == thread {
			last := b.shapeOf(&own[len(own)-1])
			b.stuck[next].Activity, b.stuck[next].Stack = *last.Activity, last.key.stack
			b.stuck[next].Lock = strings.Clone(b.stuck[next].Lock)
			next++
		}
	})
}
