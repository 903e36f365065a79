package threads

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func (p *painter) finish(s *laneBuilder) protocol.Lane {
	// The inner of two spans is drawn last.
	slices.SortStableFunc(s.Bars, func(a, b protocol.Bar) int {
		return cmp.Or(cmp.Compare(b.State, a.State), cmp.Compare(a.From, b.From), cmp.Compare(b.To, a.To))
	})
	var present []protocol.State
	for state := range s.covers {
		s.covers[state].sum()
		if s.covers[state] != nil && protocol.State(state) != protocol.Span {
			present = append(present, protocol.State(state))
		}
	}
	full, step := int64(whole), 2
	if s.poolSize > 0 {
		s.Peak, step = p.peak(s, present), 1
		full *= int64(s.Peak)
	}
	// A restless lane gets wider columns, which bounds the time to draw it.
	for width := 1; ; width *= 2 {
		if t := p.trace(s, present, width, full, step); t.count <= max(p.buckets*3/4, leastMarks) {
			s.Marks = t.all()
			return s.Lane
		}
	}
}

func (p *painter) trace(s *laneBuilder, present []protocol.State, width int, full int64, step int) *markList {
	t, shares := &markList{}, make([]int64, len(present))
	for first := 0; first < p.buckets; first += width {
		count := min(width, p.buckets-first)
		if s.covers[protocol.Span].mean(first, count) > 0 {
			t.add(first, first+count, protocol.Span, protocol.LaneLevels)
		}
		for i, state := range present {
			shares[i] = s.covers[state].mean(first, count)
		}
		t.stack(first, first+count, present, shares, full, step)
	}
	return t
}

// peak returns the most threads of a pool that were in a known state at once.
func (p *painter) peak(s *laneBuilder, present []protocol.State) int {
	most := int64(1)
	for bucket := range p.buckets {
		sum := int64(0)
		for _, state := range present {
			sum += s.covers[state][bucket]
		}
		most = max(most, sum)
	}
	return min(int((most+whole-1)/whole), s.poolSize)
}

// paintPauses gives each mark the height of its share of the bucket.
func (p *painter) paintPauses() {
	var covers [protocol.Safepoint + 1]coverage
	p.pauses(func(stop pause) { covers[stop.state].add(&p.grid, stop.from, stop.to) })
	covers[protocol.GCPause].sum()
	covers[protocol.Safepoint].sum()
	var t markList
	for bucket := range p.buckets {
		for state := range covers {
			if share := min(covers[state].mean(bucket, 1), whole); share > 0 {
				t.add(bucket, bucket+1, protocol.State(state), int((share*protocol.LaneLevels+whole-1)/whole))
				break
			}
		}
	}
	p.window.Pauses = t.all()
}
