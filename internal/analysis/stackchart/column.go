package stackchart

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

const none = -1

// A voter is a slice that has a say in what its column shows.
type voter struct {
	*slice
	path []int32 // in the symbols of paths
}

func (v *voter) weight() protocol.Nanos { return max(v.to-v.from, 1) }

// at returns a key for what the voter has at a depth: a frame, its marker as a number below none, or none.
func (v *voter) at(depth int) int32 {
	switch {
	case depth < len(v.path):
		return v.path[depth]
	case depth == len(v.path):
		return none - 1 - v.marker
	default:
		return none
	}
}

// addColumn draws one wide slice, or the narrow ones of a column.
func (b *builder) addColumn(column []slice) {
	first, last := &column[0], &column[len(column)-1]
	span := protocol.Range{From: first.from, To: last.to}
	// Samples come a little early or late, which is no gap. Nor is what is too narrow to see.
	slack := b.column
	if len(column) == 1 && first.sampled {
		slack = max(slack, span.Length()/2)
	}
	voters := b.choose(column)
	b.addState(voters, span)
	if len(column) == 1 && first.sampled && span.Length() >= 2*b.column {
		b.Samples = append(b.Samples, first.at)
	}
	b.frames.begin(span, slack)
	total := weightOf(voters)
	for depth := 0; ; depth++ {
		key := leader(voters, func(v *voter) int32 { return v.at(depth) })
		var agree, deeper protocol.Nanos
		for i := range voters {
			if voters[i].at(depth) == key {
				agree += voters[i].weight()
			}
			if voters[i].at(depth) != none {
				deeper += voters[i].weight()
			}
		}
		switch {
		case 2*deeper <= total:
			return
		case 2*agree <= total || key == none:
			b.frames.add(b.mixed())
			return
		case key < none:
			b.frames.add(none - 1 - key)
		default:
			b.frames.add(b.frame(key))
		}
		kept := 0
		for i := range voters {
			if voters[i].at(depth) == key {
				voters[kept], voters[i] = voters[i], voters[kept]
				kept++
			}
		}
		voters = voters[:kept]
	}
}

// choose accounts for a column's slices, and returns some that are spread over it. A truncated
// stack says nothing of the outer frames, so it votes only if all the others are truncated too.
func (b *builder) choose(column []slice) []voter {
	if b.voters == nil {
		b.voters = make([]voter, mostVoters+1)
	}
	count, step := 0, (len(column)+mostVoters-1)/mostVoters
	for i := range column {
		v, votes := &b.voters[count], i%step == 0
		v.slice, v.path = &column[i], v.path[:0]
		if votes || b.found != nil {
			v.path = b.paths.Append(v.path, v.stack)
		}
		v.truncated = v.stack != 0 && b.rec.Stacks.IsTruncated(v.stack)
		b.account(v.slice, v.path)
		if votes {
			count++
		}
	}
	voters := b.voters[:count]
	slices.SortStableFunc(voters, func(x, y voter) int { return asNumber(x.truncated) - asNumber(y.truncated) })
	if whole := slices.IndexFunc(voters, func(v voter) bool { return v.truncated }); whole > 0 {
		return voters[:whole]
	}
	return voters
}

func asNumber(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

func weightOf(voters []voter) (total protocol.Nanos) {
	for i := range voters {
		total += voters[i].weight()
	}
	return total
}

// leader returns the key that has most of the weight, if any has: it is Boyer and Moore's vote.
func leader(voters []voter, keyOf func(*voter) int32) (key int32) {
	var margin protocol.Nanos
	for i := range voters {
		own, weight := keyOf(&voters[i]), voters[i].weight()
		switch {
		case own == key:
			margin += weight
		case weight > margin:
			key, margin = own, weight-margin
		default:
			margin -= weight
		}
	}
	return key
}

func (b *builder) addState(voters []voter, span protocol.Range) {
	state := protocol.State(leader(voters, func(v *voter) int32 { return int32(v.state) }))
	if last := len(b.States) - 1; last >= 0 && b.States[last].State == state && span.From-b.States[last].To < b.column {
		b.States[last].To = span.To
		return
	}
	b.States = append(b.States, protocol.Bar{From: span.From, To: span.To, State: state})
}

func (b *builder) mixed() int32 {
	index := b.named("…", protocol.Unexplained)
	b.Symbols[index].Mixed = true
	return index
}

type bar struct {
	protocol.Range
	symbol int32
}

// rows takes stacks in the order of time, and joins the frames that one has in common with the one before.
type rows struct {
	bars    [][]bar
	span    protocol.Range
	depth   int // of the next frame
	joining int // how many frames of the stack before may still be joined
}

func (r *rows) begin(span protocol.Range, slack protocol.Nanos) {
	r.joining = r.depth
	if span.From-r.span.To >= slack {
		r.joining = 0
	}
	r.span, r.depth = span, 0
}

func (r *rows) add(symbol int32) {
	if r.depth == len(r.bars) {
		r.bars = append(r.bars, nil)
	}
	row := r.bars[r.depth]
	if r.depth < r.joining && row[len(row)-1].symbol == symbol {
		row[len(row)-1].To = r.span.To
	} else {
		r.bars[r.depth], r.joining = append(row, bar{r.span, symbol}), 0
	}
	r.depth++
}

func (r *rows) finish() (all protocol.ChartRows) {
	for _, row := range r.bars {
		for _, b := range row {
			all.From, all.To, all.Symbol = append(all.From, b.From), append(all.To, b.To), append(all.Symbol, b.symbol)
		}
		all.Ends = append(all.Ends, int32(len(all.From)))
	}
	return all
}
