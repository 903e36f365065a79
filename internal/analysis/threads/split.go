package threads

import (
	"context"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const maxCauses = 8

// An edge is where the time of a cause begins or ends.
type edge struct {
	at     protocol.Nanos
	cause  int32
	begins bool
}

type causeKey struct {
	state   protocol.State
	subject string
}

type splitter struct {
	*reader
	protocol.TimeParts
	monitors *monitors
	edges    []edge
	places   map[causeKey]int32 // in Causes
	blames   []blame            // by cause
}

// TimeSplit parts a range by what one thread was doing. Each moment counts once, for the
// first state that applies: a GC pause during a wait is a GC pause.
func TimeSplit(ctx context.Context, open store.Slots, q protocol.TimeSplit) (protocol.TimeParts, error) {
	r, err := newReader(ctx, open, protocol.Selection{Slot: q.Slot, JVM: q.JVM, Range: q.Range})
	if err != nil || q.Range.Length() <= 0 {
		return protocol.TimeParts{}, err
	}
	r.narrow(q.Thread)
	s := splitter{reader: r, monitors: r.monitors(), places: map[causeKey]int32{}}
	r.pauses(s.addEvents)
	if q.Thread != protocol.NoThread {
		r.events(waits, s.addEvents)
		r.samples(s.addSamples)
	}
	s.sweep()
	for i := range s.Causes {
		s.Causes[i].Holder = s.blames[i].holder(r.rec)
	}
	s.Causes = slices.DeleteFunc(s.Causes, func(c protocol.Cause) bool { return c.Time == 0 || c.State.IsSampled() })
	sort.SliceStable(s.Causes, func(i, j int) bool { return s.Causes[i].Time > s.Causes[j].Time })
	s.Causes, s.Notes = s.Causes[:min(len(s.Causes), maxCauses)], r.notes()
	return s.TimeParts, r.err
}

func (s *splitter) addEvents(b *store.Batch, intervals []interval) error {
	events, err := b.Events()
	if err != nil {
		return err
	}
	for _, p := range intervals {
		if s.selection.Range.Clip(p.from, p.to) == 0 {
			continue
		}
		cause := s.add(p, subject(events, p.row))
		if e := s.monitors.at(b.Ref(p.row)); e != nil {
			s.blames[cause].addWait(s.monitors, e, s.selection.Range)
		}
	}
	return nil
}

// addSamples takes only samples from within the range, as its flame graph does, and
// runs of samples that reach into it.
func (s *splitter) addSamples(b *store.Batch, intervals []interval) error {
	within := s.selection.Range
	for _, p := range intervals {
		at := b.Start[p.row]
		if last := p.to - (at - p.from) - 1; within.Overlaps(at, max(at, last)) {
			s.add(p, "")
			if p.state == protocol.Running {
				s.Samples++
			}
		}
	}
	return nil
}

func (s *splitter) add(p interval, subject string) int32 {
	cause, known := s.places[causeKey{p.state, subject}]
	if !known {
		cause = int32(len(s.Causes))
		s.places[causeKey{p.state, subject}] = cause
		s.Causes, s.blames = append(s.Causes, protocol.Cause{State: p.state, Subject: subject}), append(s.blames, blame{})
	}
	s.Causes[cause].Events++
	s.edges = append(s.edges, edge{max(p.from, s.selection.Range.From), cause, true}, edge{min(p.to, s.selection.Range.To), cause, false})
	return cause
}

func (s *splitter) sweep() {
	sort.Slice(s.edges, func(i, j int) bool {
		a, b := s.edges[i], s.edges[j]
		return a.at < b.at || a.at == b.at && a.begins && !b.begins
	})
	var current [protocol.Unexplained][]int32 // the causes that have begun and not ended
	at := s.selection.Range.From
	s.Parts[protocol.Unexplained] = s.selection.Range.Length()
	for _, e := range s.edges {
		for state, causes := range current {
			if len(causes) > 0 {
				s.Causes[causes[len(causes)-1]].Time += e.at - at
				s.Parts[state] += e.at - at
				s.Parts[protocol.Unexplained] -= e.at - at
				break
			}
		}
		causes := &current[s.Causes[e.cause].State]
		at = e.at
		if e.begins {
			*causes = append(*causes, e.cause)
		} else {
			i := slices.Index(*causes, e.cause)
			*causes = slices.Delete(*causes, i, i+1)
		}
	}
}
