package site

import (
	"cmp"
	"slices"
)

// Gzip looks back only 32 KiB, and pays about two bytes for each run that it finds there.
// Byte pair encoding first gives the commonest runs of instructions one byte each, so
// that it sees further and needs fewer. js/unpack.js undoes it.
const (
	pairCount   = 64
	symbolCount = 256 + pairCount // the bytes, and then the pairs
	longestRun  = 255
)

// encodePairs starts with what each of the 256 bytes stands for, as a length and a
// run. A byte with an empty run says that the next stands for itself.
func encodePairs(data []byte) (out []byte) {
	symbols, runs := joinPairs(data)
	rare := rarestBytes(data)
	escape, codes := rare[0], rare[1:len(runs)-256+1]

	table := slices.Clone(runs[:256])
	table[escape] = nil
	for i, code := range codes {
		table[code] = runs[256+i]
	}
	for _, run := range table {
		out = append(append(out, byte(len(run))), run...)
	}
	for _, symbol := range symbols {
		switch {
		case symbol >= 256:
			out = append(out, codes[symbol-256])
		case len(table[symbol]) == 1:
			out = append(out, byte(symbol))
		default:
			out = append(out, escape, byte(symbol))
		}
	}
	return out
}

// joinPairs replaces the commonest pair of symbols by a new one, again and again. It returns the run of each symbol too.
func joinPairs(data []byte) (symbols []uint16, runs [][]byte) {
	symbols = make([]uint16, len(data))
	for i, b := range data {
		symbols[i] = uint16(b)
	}
	for b := range 256 {
		runs = append(runs, []byte{byte(b)})
	}
	for len(runs) < symbolCount {
		first, second, found := commonestPair(symbols, runs)
		if !found {
			break
		}
		kept := symbols[:0]
		for i := 0; i < len(symbols); i++ {
			symbol := symbols[i]
			if symbol == first && i+1 < len(symbols) && symbols[i+1] == second {
				symbol = uint16(len(runs))
				i++
			}
			kept = append(kept, symbol)
		}
		symbols, runs = kept, append(runs, slices.Concat(runs[first], runs[second]))
	}
	return symbols, runs
}

func commonestPair(symbols []uint16, runs [][]byte) (first, second uint16, found bool) {
	counts := make([]int32, symbolCount*symbolCount)
	for i := 1; i < len(symbols); i++ {
		counts[int(symbols[i-1])*symbolCount+int(symbols[i])]++
	}
	var most int32
	for pair, count := range counts {
		a, b := pair/symbolCount, pair%symbolCount
		if count > most && len(runs[a])+len(runs[b]) <= longestRun {
			first, second, most = uint16(a), uint16(b), count
		}
	}
	return first, second, most > 0
}

// rarestBytes returns all bytes, those that data uses least first.
func rarestBytes(data []byte) []byte {
	var counts [256]int
	for _, b := range data {
		counts[b]++
	}
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	slices.SortStableFunc(all, func(a, b byte) int { return cmp.Compare(counts[a], counts[b]) })
	return all
}
