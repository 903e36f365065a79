package parser_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/parser"
)

// Numbers of every length, in records with sizes and type ids of every length,
// up to the last byte of the chunk.
func TestBlocksOfIntsAreThePlantedNumbers(t *testing.T) {
	for seed := range uint64(20) {
		random, c := rand.New(rand.NewPCG(seed, 3)), jfrwrite.New()
		c.NextID, c.SizeWidth, c.MetadataFirst = 2+random.Int64N(1<<(seed%18)), int(seed%3*2), true
		c.DeclareEvent("demo.Numbers", "long big", "int small", "String text")
		var want []int64
		for range 5000 {
			row := []int64{random.Int64() >> random.IntN(64), int64(random.Uint64()) >> random.IntN(64), int64(int32(random.Uint32()) >> random.IntN(32))}
			c.Event("demo.Numbers", row[0], row[1], row[2], fmt.Sprintf("%*s", random.IntN(130), ""))
			want = append(want, row...)
		}
		chunk, err := new(parser.Parser).Parse(c.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		events, block := chunk.EventsOf(chunk.Type("demo.Numbers")), make([]int64, 100)
		var got []int64
		for rows := 1; rows > 0; got = append(got, block[:3*rows]...) {
			rows = events.Ints(len(got)/3, 3, block)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: %d numbers differ from the %d planted", seed, len(got), len(want))
		}
	}
}

func TestABlockStopsAtAnEventThatEndsEarly(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("demo.Pair", "long second")
	c.Event("demo.Pair", 1, 2)
	c.Event("demo.Pair", 3)
	c.Event("demo.Pair", 5, 6)
	chunk, err := new(parser.Parser).Parse(c.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if rows := chunk.EventsOf(chunk.Type("demo.Pair")).Ints(0, 2, make([]int64, 6)); rows != 1 {
		t.Errorf("%d rows, want 1", rows)
	}
}

// The fast path sums events by the key of their stack, and decodes each stack once.
func ExampleEventList_Ints() {
	c := jfrwrite.New() // stands in for a file
	c.DeclareJava()
	for _, stack := range []string{"App.main;App.parse", "App.main;App.render", "App.main;App.parse"} {
		c.Sample(0, "main", stack)
	}
	chunk, _ := new(parser.Parser).Parse(c.Bytes())

	samples := chunk.Type("jdk.ExecutionSample")
	field := samples.Field("stackTrace")
	events, stacks, width := chunk.EventsOf(samples), chunk.Pool(field.Type), field.Index+1
	counts, block := make([]int, stacks.Len()), make([]int64, 256*width)
	for done := 0; done < events.Len(); {
		rows := events.Ints(done, width, block)
		for row := range rows {
			if entry := stacks.Find(block[row*width+field.Index]); entry >= 0 {
				counts[entry]++
			}
		}
		done += max(rows, 1) // past a damaged event, too
	}
	for entry, count := range counts {
		for leaf := range stacks.At(entry).Field("frames").Items() {
			fmt.Println(leaf.Field("method").Field("name").Text(), count)
			break
		}
	}
	// Output:
	// parse 2
	// render 1
}
