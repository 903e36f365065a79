package threads

import "github.com/jfrscope/jfrscope/internal/protocol"

// whole is one bucket, in the fixed-point positions that keep long sums exact.
const whole = 1 << 16

// A grid parts a range into buckets.
type grid struct {
	protocol.Range
	buckets  int
	perNano  float64        // positions
	wideFrom protocol.Nanos // the length from which a piece is drawn as a bar of its own
}

func newGrid(r protocol.Range, buckets int) grid {
	const wideBuckets = 3
	return grid{r, buckets, float64(buckets) * whole / float64(r.Length()), r.Length()/protocol.Nanos(buckets)*wideBuckets + 1}
}

func (g *grid) position(at protocol.Nanos) int64 {
	return min(int64(float64(min(max(at, g.From), g.To)-g.From)*g.perNano), int64(g.buckets)*whole)
}

// A coverage holds how much of each bucket some pieces cover. Until it is summed,
// it holds the differences between neighbours, so that a long piece costs no more than a short one.
type coverage []int64

func (c *coverage) add(g *grid, from, to protocol.Nanos) {
	if *c == nil {
		*c = make(coverage, g.buckets+2)
	}
	left := min(g.position(from), int64(g.buckets)*whole-1)
	right := max(g.position(to), left+1)
	d := *c
	d[left/whole] += whole - left%whole
	d[left/whole+1] += left % whole
	d[right/whole] -= whole - right%whole
	d[right/whole+1] -= right % whole
}

func (c *coverage) sum() {
	for d, i := *c, 1; i < len(d); i++ {
		d[i] += d[i-1]
	}
}

func (c *coverage) at(bucket int) int64 {
	if *c == nil {
		return 0
	}
	return (*c)[bucket]
}

// A tracer joins equal neighbours into marks.
type tracer struct {
	marks [protocol.Span + 1][]protocol.Mark // kept apart, so that a canvas seldom changes colour
}

func (t *tracer) add(bucket int, state protocol.State, low, high int) {
	marks := t.marks[state]
	if n := len(marks) - 1; n >= 0 && int(marks[n].To) == bucket && int(marks[n].Low) == low && int(marks[n].High) == high {
		marks[n].To++
		return
	}
	t.marks[state] = append(marks, protocol.Mark{From: uint16(bucket), To: uint16(bucket + 1), State: state, Low: uint8(low), High: uint8(high)})
}

func (t *tracer) all() (all []protocol.Mark) {
	for _, marks := range t.marks {
		all = append(all, marks...)
	}
	return all
}

// stack piles up the shares of one bucket, of which full fills the lane, in steps of
// some levels. Every share gets a step while there are any; the largest gives way.
func (t *tracer) stack(bucket int, shares *[protocol.Unexplained]int64, full int64, step int) {
	var heights [protocol.Unexplained]int
	room, total := protocol.LaneLevels/step, 0
	for state, share := range shares {
		if share > 0 {
			heights[state] = max(1, int((min(share, full)*int64(room)+full/2)/full))
			total += heights[state]
		}
	}
	for ; total > room; total-- {
		tallest := 0
		for state, height := range heights {
			if height >= heights[tallest] {
				tallest = state
			}
		}
		heights[tallest]--
	}
	low := 0
	for state, height := range heights {
		if high := low + height; height > 0 {
			t.add(bucket, protocol.State(state), low*step, high*step)
			low = high
		}
	}
}
