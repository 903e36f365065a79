package threadtime

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// fillEdges accounts for the silence before a thread's first event and after its last, where
// no dump does. That is a wait at least as long, which the recording cut off. If nine in ten
// of the pool's waits of that length were of one kind, it is taken to be one of them.
func (b *builder) fillEdges() {
	if !b.first && len(b.later) > 0 {
		return
	}
	var added []slice
	for _, p := range b.pools() {
		if len(p) < 2 {
			continue
		}
		var waits []*slice // the longest first
		p.each(func(s *slice) {
			if s.evidence == Measured {
				waits = append(waits, s)
			}
		})
		slices.SortStableFunc(waits, func(x, y *slice) int { return cmp.Compare(y.weight, x.weight) })
		for _, own := range p {
			life, thread := b.lifeOf(own), own[0].thread
			if b.first && life.From == b.span.From && own[0].evidence == Measured {
				added = b.appendLike(added, waits, thread, protocol.Range{From: life.From, To: own[0].from})
			}
			if last := own[len(own)-1]; len(b.later) == 0 && life.To == b.span.To && last.evidence == Measured {
				added = b.appendLike(added, waits, thread, protocol.Range{From: last.to, To: life.To})
			}
		}
	}
	b.insert(added)
}

func (b *builder) appendLike(added []slice, waits []*slice, thread protocol.ThreadID, silence protocol.Range) []slice {
	const fewestExamples, mostExamples, shortest = 3, 200, 50 * millisecond
	count, _ := slices.BinarySearchFunc(waits, silence.Length(), func(s *slice, length protocol.Nanos) int { return cmp.Compare(length, s.weight) })
	if count < fewestExamples || silence.Length() < shortest {
		return added
	}
	kindOf := func(s *slice) string {
		if b.shapeOf(s).Idle {
			return ""
		}
		return b.shapeOf(s).Dependency.Name()
	}
	var kinds majority
	for i := 0; i < count; i += 1 + count/mostExamples {
		kinds.add(kindOf(waits[i]), 1)
	}
	kind, decided := kinds.leader()
	// Going through the examples in large steps gives each of their stacks its share.
	for step := range count {
		like := waits[(len(added)*7919+step)%count]
		// The samples already stand for a cut-off wait in native code.
		if decided && kindOf(like) == kind && !canBeNative(b.shapeOf(like).State) {
			return append(added, slice{silence.From, silence.To, silence.From, silence.Length(), like.event, thread, like.activity, Inferred})
		}
		if !decided || kindOf(like) == kind {
			break
		}
	}
	return added
}
