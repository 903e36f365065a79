package threadtime

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/narrow"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A long recording has tens of millions of slices, and every question about time walks them.
// So a window keeps them in blocks of narrow columns, which take a third of the memory.
const blockSlices = 1024

type block struct {
	first, last protocol.Nanos // of all its slices
	// Of each slice: its start, and its end, moment and weight as differences, which are small.
	from, length, delay, excess                  narrow.List
	chunk, part, row, thread, activity, evidence narrow.List
}

func packBlocks(all []slice) (blocks []block) {
	var numbers [10][]int64
	for i := range numbers {
		numbers[i] = make([]int64, min(len(all), blockSlices))
	}
	for some := range slices.Chunk(all, blockSlices) {
		first, last := some[0].from, some[0].to
		for i := range some {
			s := &some[i]
			first, last = min(first, s.from), max(last, s.to)
			numbers[0][i], numbers[1][i], numbers[2][i], numbers[3][i] = s.from, s.to-s.from, s.at-s.from, s.weight-(s.to-s.from)
			numbers[4][i], numbers[5][i], numbers[6][i] = int64(s.event.Chunk), int64(s.event.Part), int64(s.event.Row)
			numbers[7][i], numbers[8][i], numbers[9][i] = int64(s.thread), int64(s.activity), int64(s.evidence)
		}
		column := func(i int) narrow.List { return narrow.Pack(numbers[i][:len(some)]) }
		blocks = append(blocks, block{
			first: first, last: last, from: column(0), length: column(1), delay: column(2), excess: column(3),
			chunk: column(4), part: column(5), row: column(6), thread: column(7), activity: column(8), evidence: column(9),
		})
	}
	return blocks
}

// appendSlices appends all that the block has.
func (b *block) appendSlices(out []slice) []slice {
	start := len(out)
	out = slices.Grow(out, b.from.Len())[:start+b.from.Len()]
	for row := range out[start:] {
		b.unpack(row, &out[start+row])
	}
	return out
}

func (b *block) unpack(row int, s *slice) {
	from, length := b.from.At(row), b.length.At(row)
	s.from, s.to, s.at, s.weight = from, from+length, from+b.delay.At(row), length+b.excess.At(row)
	s.event.Chunk, s.event.Part, s.event.Row = int32(b.chunk.At(row)), int32(b.part.At(row)), int32(b.row.At(row))
	s.thread, s.activity, s.evidence = protocol.ThreadID(b.thread.At(row)), int32(b.activity.At(row)), Evidence(b.evidence.At(row))
}

// threadFrom returns the thread of a row, and the first row of a later one.
func (b *block) threadFrom(row int) (thread protocol.ThreadID, end int) {
	own, last := b.thread.At(row), b.thread.Len()-1
	if b.thread.At(last) == own {
		return protocol.ThreadID(own), last + 1
	}
	for end = row; b.thread.At(end) == own; {
		end++
	}
	return protocol.ThreadID(own), end
}
