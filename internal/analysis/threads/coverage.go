package threads

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// whole is one bucket, in the fixed-point positions that keep long sums exact.
const whole = 1 << 16

// A grid parts a range into buckets.
type grid struct {
	protocol.Range
	buckets  int
	wideFrom protocol.Nanos // the length from which an interval is drawn as a bar of its own

	// Time is cut to 31 bits by shift, and scale has 32 bits of fraction.
	shift, scale uint64
}

func newGrid(r protocol.Range, buckets int) grid {
	const wideBuckets = 3
	shift := uint64(max(bits.Len64(uint64(r.Length()))-31, 0))
	length := uint64(r.Length()) >> shift
	return grid{r, buckets, r.Length()/protocol.Nanos(buckets)*wideBuckets + 1, shift, (uint64(buckets)*whole<<32 + length - 1) / length}
}

func (g *grid) position(at protocol.Nanos) uint64 {
	return uint64(min(max(at, g.From), g.To)-g.From) >> (g.shift & 63) * g.scale >> 32
}

// A coverage holds how much of each bucket some intervals cover. Until it is summed,
// it holds the differences between neighbours, so that a long interval costs no more than a short one.
type coverage []int64

func (c *coverage) add(g *grid, from, to protocol.Nanos) {
	if *c == nil {
		*c = make(coverage, g.buckets+2)
	}
	left := min(g.position(from), uint64(g.buckets)*whole-1)
	right := max(g.position(to), left+1)
	first := (*[2]int64)((*c)[left/whole:])
	if left/whole == right/whole {
		first[0] += int64(right - left)
		first[1] -= int64(right - left)
		return
	}
	last := (*[2]int64)((*c)[right/whole:])
	first[0] += int64(whole - left%whole)
	first[1] += int64(left % whole)
	last[0] -= int64(whole - right%whole)
	last[1] -= int64(right % whole)
}

func (c *coverage) sum() {
	for d, i := *c, 1; i < len(d); i++ {
		d[i] += d[i-1]
	}
}

// mean returns the mean of some buckets, which is zero only if all are.
func (c *coverage) mean(first, count int) (sum int64) {
	if *c == nil {
		return 0
	}
	for _, covered := range (*c)[first : first+count] {
		sum += covered
	}
	return (sum + int64(count) - 1) / int64(count)
}

// A markList joins equal neighbours into marks.
type markList struct {
	marks [protocol.Span + 1][]protocol.Mark
	count int
}

func (t *markList) add(from, to int, state protocol.State, level int) {
	marks := t.marks[state]
	if n := len(marks) - 1; n >= 0 {
		if start, end, _, before := marks[n].Parts(); end == from && before == level {
			marks[n] = protocol.NewMark(start, to, state, level)
			return
		}
	}
	t.marks[state] = append(marks, protocol.NewMark(from, to, state, level))
	t.count++
}

// all returns the marks, those of the state that is stacked highest first.
func (t *markList) all() []protocol.Mark {
	all := make([]protocol.Mark, 0, t.count)
	for state := len(t.marks) - 1; state >= 0; state-- {
		all = append(all, t.marks[state]...)
	}
	return all
}

// stack piles up shares, of which full fills the lane, in steps of some levels.
// Every share gets a step while there are any; the largest gives way.
func (t *markList) stack(from, to int, states []protocol.State, shares []int64, full int64, step int) {
	var all [protocol.Unexplained]int
	heights, room, total := all[:len(states)], protocol.LaneLevels/step, 0
	for i, share := range shares {
		if share > 0 {
			heights[i] = max(1, int((min(share, full)*int64(room)+full/2)/full))
			total += heights[i]
		}
	}
	for ; total > room; total-- {
		tallest := 0
		for i, height := range heights {
			if height >= heights[tallest] {
				tallest = i
			}
		}
		heights[tallest]--
	}
	level := 0
	for i, height := range heights {
		level += height * step
		if height > 0 {
			t.add(from, to, states[i], level)
		}
	}
}
