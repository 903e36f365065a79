package site

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// expandPairs reads the format as its comment describes it. Every browser test shows that the loader does too.
func expandPairs(rest []byte) (data []byte) {
	var table [256][]byte
	for i := range table {
		size := int(rest[0])
		table[i], rest = rest[1:1+size], rest[1+size:]
	}
	for ; len(rest) > 0; rest = rest[1:] {
		run := table[rest[0]]
		if len(run) == 0 {
			rest = rest[1:]
			run = rest[:1]
		}
		data = append(data, run...)
	}
	return data
}

func TestBytePairsExpandToWhatTheyWere(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range []int{0, 1, 2, 300, 20_000} {
		for _, alphabet := range []int{1, 3, 256} {
			data := make([]byte, size)
			for i := range data {
				data[i] = byte(random.IntN(alphabet))
			}
			encoded := encodePairs(data)
			if !bytes.Equal(expandPairs(encoded), data) {
				t.Errorf("%d bytes of %d kinds came back changed", size, alphabet)
			}
			if size > 1000 && alphabet < 256 && len(encoded) > size*3/4 {
				t.Errorf("%d bytes of %d kinds take %d", size, alphabet, len(encoded))
			}
		}
	}
}
