package threads

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// TimeSplit divides a range by what one thread was doing. The parts are those of the Requests
// view. Beyond them, a pause of the JVM counts where nothing else is known of the thread.
func TimeSplit(ctx context.Context, open store.Slots, q protocol.TimeSplit) (split protocol.TimeParts, err error) {
	r, err := newReader(ctx, open, protocol.Selection{Slot: q.Slot, JVM: q.JVM, Range: q.Range})
	if err != nil || q.Range.Length() <= 0 {
		return split, err
	}
	shades, err := timeparts.ShadesOf(ctx, r.rec)
	if err != nil {
		return split, err
	}
	r.narrow(q.Thread)
	s := splitter{holders: r.holders()}
	if q.Thread != protocol.NoThread {
		r.walk(s.add)
	}
	left := s.fit(q.Range.Length())
	for state, time := range r.pausesOutside(s.covered) {
		time = min(time, left)
		left -= time
		index := s.cause(&threadtime.Activity{State: [...]threadtime.State{threadtime.GCPause, threadtime.Safepoint}[state]})
		s.causes[index].Add(protocol.Spent{Time: time, Measured: time})
	}
	for i := range s.causes {
		cause := &s.causes[i]
		cause.Holder = s.blames[i].holder(r.rec)
		if cause.State != protocol.Idle {
			cause.Shade = shades[cause.Name]
		}
	}
	split.Causes = slices.DeleteFunc(s.causes, func(c protocol.Cause) bool { return c.Time == 0 })
	slices.SortStableFunc(split.Causes, func(a, b protocol.Cause) int { return cmp.Compare(b.Time, a.Time) })
	split.Unexplained, split.Notes = left, r.notes()
	return split, r.err
}

type splitter struct {
	holders *holders
	parts   timeparts.Tally
	causes  []protocol.Cause // in the order of parts
	blames  []blame
	covered []protocol.Range
}

func (s *splitter) cause(a *threadtime.Activity) int {
	index := s.parts.Index(a)
	if index == len(s.causes) {
		s.causes = append(s.causes, protocol.Cause{TimePart: s.parts.Parts[index].TimePart})
		s.blames = append(s.blames, blame{})
	}
	return index
}

func (s *splitter) add(slice *threadtime.Slice) {
	index := s.cause(slice.Activity)
	cause := &s.causes[index]
	cause.Add(timeparts.Spent(slice))
	cause.Unfinished = cause.Unfinished || slice.Evidence == threadtime.Unfinished
	if slice.Evidence == threadtime.Sampled && !slice.State.IsPause() {
		cause.Samples++
	}
	s.holders.add(s.blames[index], slice)
	s.covered = append(s.covered, protocol.Range{From: slice.From, To: slice.To})
}

// fit scales the estimates down if they exceed what events leave of a length, as a sample can stand for work before
// and after it. It returns the time that is left.
func (s *splitter) fit(length protocol.Nanos) (left protocol.Nanos) {
	var all protocol.Spent
	for i := range s.causes {
		all.Add(s.causes[i].Spent)
	}
	if all.Time <= length {
		return length - all.Time
	}
	left = length - all.Measured
	estimated := all.Time - all.Measured
	for i := range s.causes {
		cause := &s.causes[i]
		if own := cause.Time - cause.Measured; own > 0 {
			scaled := min(protocol.Nanos(float64(own)/float64(estimated)*float64(left)), left)
			cause.Time, left, estimated = cause.Measured+scaled, left-scaled, estimated-own
		}
	}
	return left
}

// pausesOutside returns the time of GC pauses and of other safepoints in the range, less some stretches, which are in order.
func (r *reader) pausesOutside(covered []protocol.Range) (times [protocol.Safepoint + 1]protocol.Nanos) {
	var all []pause
	r.pauses(func(p pause) { all = append(all, p) })
	slices.SortFunc(all, func(a, b pause) int { return cmp.Compare(a.from, b.from) })
	within := r.selection.Range
	total := func(upTo protocol.State) (time protocol.Nanos) {
		reached, rest := within.From, covered
		for _, p := range all {
			own := protocol.Range{From: max(p.from, reached), To: min(p.to, within.To)}
			if p.state > upTo || own.Length() <= 0 {
				continue
			}
			reached = own.To
			time += own.Length()
			for len(rest) > 0 && rest[0].To <= own.From {
				rest = rest[1:]
			}
			for i := 0; i < len(rest) && rest[i].From < own.To; i++ {
				time -= own.Clip(rest[i].From, rest[i].To)
			}
		}
		return time
	}
	times[protocol.GCPause] = total(protocol.GCPause)
	times[protocol.Safepoint] = total(protocol.Safepoint) - times[protocol.GCPause]
	return times
}
