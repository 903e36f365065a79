package query

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/ranks"
)

// exactValues is how many values one question keeps for its percentiles: 64 MB.
const exactValues = 8 << 20

// A budget is shared by all the percentiles of a question.
type budget struct {
	left        int
	approximate bool
}

// quantiles keeps values for percentiles: each of them while the budget lasts,
// and then a histogram whose bins are 1/128 of their values wide.
type quantiles struct {
	kind      protocol.Kind
	exact     []uint64 // in the form of ordered
	bins      map[uint64]int64
	n         int64
	low, high float64 // of what is in the bins
}

const (
	signBit = 1 << 63
	binBits = 52 - 7 // the bits of a float64 that a bin ignores
	// Fewer values than this take less room than their histogram.
	worthBinning = 1024
)

// ordered maps a number to an integer that sorts as it does.
func ordered(v protocol.Value) uint64 {
	switch {
	case v.Kind == protocol.Uint:
		return v.Bits
	case v.Kind == protocol.Float && v.Bits&signBit != 0:
		return ^v.Bits
	default:
		return v.Bits ^ signBit
	}
}

func unordered(kind protocol.Kind, key uint64) protocol.Value {
	if kind == protocol.Float && key&signBit == 0 {
		key = ^key
	} else if kind != protocol.Uint {
		key ^= signBit
	}
	return protocol.Value{Kind: kind, Bits: key}
}

func (q *quantiles) add(v protocol.Value, b *budget) {
	q.n++
	if v.Kind != q.kind { // event types that disagree about the field
		for i, key := range q.exact {
			if q.kind != protocol.Float {
				q.exact[i] = ordered(protocol.FloatValue(unordered(q.kind, key).Float()))
			}
		}
		q.kind, v = protocol.Float, protocol.FloatValue(v.Float())
	}
	if q.bins == nil && (b.left > 0 || len(q.exact) < worthBinning) {
		q.exact = append(q.exact, ordered(v))
		b.left--
		return
	}
	if q.bins == nil {
		q.bins, q.low, q.high = map[uint64]int64{}, v.Float(), v.Float()
		for _, key := range q.exact {
			q.addToBin(unordered(q.kind, key).Float())
		}
		b.left, q.exact = b.left+len(q.exact), nil
	}
	q.addToBin(v.Float())
}

func (q *quantiles) addToBin(f float64) {
	q.bins[ordered(protocol.FloatValue(f))>>binBits]++
	q.low, q.high = min(q.low, f), max(q.high, f)
}

func (q *quantiles) percentile(percent float64, b *budget) protocol.Value {
	// In millionths of a percent, so that 99.9 % of 1000 is 999 and not a hair more.
	const whole = 100e6
	rank := min(max((int64(math.Round(percent*1e6))*q.n+whole-1)/whole, 1), q.n)
	if q.bins == nil {
		return unordered(q.kind, ranks.Nth(q.exact, int(rank-1)))
	}
	b.approximate = true
	keys := make([]uint64, 0, len(q.bins))
	for key := range q.bins {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	middle := q.high
	for _, key := range keys {
		rank -= q.bins[key]
		if rank <= 0 {
			middle = min(max(unordered(protocol.Float, key<<binBits|1<<(binBits-1)).Float(), q.low), q.high)
			break
		}
	}
	if q.kind != protocol.Float && math.Abs(middle) < 1<<62 {
		return protocol.IntValue(int64(math.Round(middle)))
	}
	return protocol.FloatValue(middle)
}
