package parser_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/parser"
)

// anyLength returns one of a few integers of each length, up to nine bytes.
func anyLength(random *rand.Rand) int64 { return int64(1+random.Uint64N(2)) << (7 * random.IntN(9)) }

func parsed(t *testing.T, c *jfrwrite.Chunk) *parser.Chunk {
	t.Helper()
	chunk, err := new(parser.Parser).Parse(c.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return chunk
}

func TestRepeatedEventsDecodeToWhatWasWritten(t *testing.T) {
	random, c := rand.New(rand.NewPCG(1, 9)), jfrwrite.New()
	c.DeclareEvent("app.Flood", "long a", "long b")
	var want [][parser.RepeatWidth]int64
	for range 5000 {
		row := [parser.RepeatWidth]int64{random.Int64() >> random.IntN(63), anyLength(random), anyLength(random)}
		c.Event("app.Flood", row[0], row[1], row[2])
		want = append(want, row)
	}
	chunk := parsed(t, c)
	decoder, got := chunk.EventsOf(chunk.Type("app.Flood")).NewRepeatDecoder(3), make([][parser.RepeatWidth]int64, len(want)+1)
	if rows := decoder.Decode(0, got[:100]) + decoder.Decode(100, got[100:]); !slices.Equal(got[:rows], want) {
		t.Errorf("the %d rows are not the %d that were written", rows, len(want))
	}
}

func TestArraysThatEndAlikeDecodeToWhatWasWritten(t *testing.T) {
	random, c := rand.New(rand.NewPCG(2, 9)), jfrwrite.New()
	c.Declare("Pair", "long a", "long b")
	c.Declare("List", "Pair[] pairs", "Pair[] last")
	var written [][]int64
	var numbers []int64
	for key := range 2000 {
		numbers = slices.Clone(numbers[2*random.IntN(1+len(numbers)/4):])
		for range 2 * random.IntN(8) {
			numbers = slices.Insert(numbers, 0, anyLength(random)<<random.IntN(2))
		}
		var pairs []any
		for pair := range slices.Chunk(numbers, 2) {
			pairs = append(pairs, []any{pair[0], pair[1]})
		}
		c.Constant("List", int64(key+1), []any{}, pairs)
		written = append(written, numbers)
	}
	chunk := parsed(t, c)
	pool, allShared := chunk.Pool(chunk.Type("List")), 0
	for i := 1; i < len(written); i++ {
		got, shared, ok := pool.At(i).Field("last").AppendIntsBefore(nil, pool.At(i-1).Field("last"))
		if got = append(got, written[i-1][len(written[i-1])-2*shared:]...); !ok || !slices.Equal(got, written[i]) {
			t.Fatalf("%v became %v, with %d items shared", written[i], got, shared)
		}
		allShared += shared
	}
	if allShared == 0 {
		t.Error("no item was shared")
	}
}
