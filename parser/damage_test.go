package parser_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

// Places in a chunk's header.
const sizeAt, checkpointAt, metadataAt, rateAt, stateAt, flagsAt = 8, 16, 24, 56, 64, 67

func withHeader(chunk []byte, placesAndValues ...int64) []byte {
	chunk = slices.Clone(chunk)
	for pair := range slices.Chunk(placesAndValues, 2) {
		if pair[0] >= stateAt {
			chunk[pair[0]] = byte(pair[1])
		} else {
			binary.BigEndian.PutUint64(chunk[pair[0]:], uint64(pair[1]))
		}
	}
	return chunk
}

func chunkWithSample(method string, metadataFirst bool) []byte {
	c := javaChunk()
	c.MetadataFirst = metadataFirst
	c.Sample(0, "main", method)
	return c.Bytes()
}

func TestUnfinishedChunks(t *testing.T) {
	before, after := chunkWithSample("A.before", false), chunkWithSample("A.after", false)
	late, early := chunkWithSample("A.it", false), chunkWithSample("A.it", true)
	pools := int(binary.BigEndian.Uint64(early[checkpointAt:]))
	const nameless = "jdk.ExecutionSample{sampledThread=undefined stackTrace=undefined state=undefined}"
	it := sampleOf("A.it/Interpreted")

	for name, c := range map[string]struct {
		chunk  []byte
		event  string
		damage []string
	}{
		"killed after a flush":           {append(withHeader(late, stateAt, 3), 9, 200, 1), it, []string{"still being written", "after the JVM's last flush"}},
		"killed while writing a header":  {withHeader(late, stateAt, 255), it, []string{"still being written"}},
		"killed before the first flush":  {withHeader(late, stateAt, 1, sizeAt, 68, checkpointAt, 0, metadataAt, 0)[:90], "", []string{"nothing in it can be decoded", "still being written"}},
		"async-profiler still running":   {withHeader(early, sizeAt, 1<<30, checkpointAt, 0, metadataAt, 0)[:pools], nameless, []string{"still being written"}},
		"Native Image before a flush":    {withHeader(late, sizeAt, 0, checkpointAt, 0, metadataAt, 0)[:68], "", []string{"nothing in it can be decoded", "still being written"}},
		"cut short, with early metadata": {early[:pools+3], nameless, []string{"cut short"}},
		"cut short, with late metadata":  {late[:len(late)-20], "", []string{"nothing in it can be decoded", "cut short"}},
		"a clock that stands still":      {withHeader(late, rateAt, 0), "", []string{"header is damaged"}},
		"a size too large":               {withHeader(late, sizeAt, 1<<50), it, []string{"cut short"}},
		"junk":                           {[]byte("command terminated\n"), "", []string{"not part of a recording"}},
	} {
		want := []string{sampleOf("A.before/Interpreted")}
		if c.event != "" {
			want = append(want, c.event)
		}
		t.Run(name+", last", func(t *testing.T) { expect(t, slices.Concat(before, c.chunk), want, c.damage...) })
		t.Run(name+", in the middle", func(t *testing.T) {
			expect(t, slices.Concat(before, c.chunk, after), append(want, sampleOf("A.after/Interpreted")), c.damage...)
		})
	}
}

func TestAKilledJVMsChunkIsRead(t *testing.T) {
	f := mustRead(t, fixture.Bytes(t, fixture.Killed))
	found := slices.ContainsFunc(f.events(), func(event string) bool { return strings.Contains(event, "Shop.priceBasket") })
	if !found || !f.chunks[0].Unfinished || len(f.damage) == 0 {
		t.Errorf("priceBasket found: %v; damage %q", found, f.damage)
	}
}

func TestRefusals(t *testing.T) {
	chunk := chunkWithSample("A.b", false)
	future := slices.Clone(chunk)
	future[5] = 9
	for want, data := range map[string][]byte{
		"not a JDK Flight Recorder file": nil,
		"inside its header":              chunk[:30],
		"version 9.1":                    future,
		"fixed-width":                    withHeader(chunk, flagsAt, 0),
	} {
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestImpossibleRecordSizes(t *testing.T) {
	for name, record := range map[string][]byte{"zero": {0}, "smaller than its prefix": {0x81, 0x80, 0, 5}, "past the end": {0xff, 0xff, 0x7f, 5}} {
		t.Run(name, func(t *testing.T) {
			c := javaChunk()
			c.Sample(0, "main", "A.kept")
			c.Checkpoint()
			c.Sample(0, "main", "A.named")
			c.Raw(record...)
			c.Sample(0, "main", "A.lost")
			want := []string{sampleOf("A.kept/Interpreted"), sampleOf("A.named/Interpreted"), sampleOf("A.next/Interpreted")}
			expect(t, append(c.Bytes(), chunkWithSample("A.next", false)...), want, "impossible size")
		})
	}
}

func TestALoopingChainEnds(t *testing.T) {
	c := jfrwrite.New()
	c.MetadataFirst = true
	c.Event(c.DeclareEvent("demo.E").Name, 0)
	c.Raw(0) // so that the chain is needed
	const size = 15
	for _, delta := range []int64{size, -size} {
		link := jfrwrite.AppendVarint(nil, uint64(delta))
		c.Record(1, append(append([]byte{0, 0}, link...), make([]byte, size-4-len(link))...))
	}
	data := c.Bytes()
	last := int(binary.BigEndian.Uint64(data[checkpointAt:]))
	expect(t, withHeader(data, checkpointAt, int64(last-size)), []string{"demo.E{}"}, "impossible size")
}

func TestAPoolThatFailsSpoilsOnlyTheRestOfItsCheckpoint(t *testing.T) {
	c := jfrwrite.New()
	c.Declare("demo.Name", "String name")
	c.Declare("demo.Other", "String name")
	c.DeclareEvent("demo.E", "*demo.Name before", "*demo.Other after", "*demo.Other later")
	c.Constant("demo.Name", 1, "before")
	c.EncodedConstant(&jfrwrite.Type{ID: 777}, 1, []byte{1})
	c.Constant("demo.Other", 1, "after")
	c.Checkpoint()
	c.Constant("demo.Other", 2, "later")
	c.Event("demo.E", 0, 1, 1, 2)
	expect(t, c.Bytes(), []string{`demo.E{before="before" after=undefined later="later"}`}, "1 of 2 tables of constants")
}

func cyclicConstants() []byte {
	c := jfrwrite.New()
	c.Declare("demo.Node", "int n", "*demo.Node next")
	c.Declare("demo.Alias", "*demo.Alias of")
	c.DeclareEvent("demo.E", "*demo.Node node", "*demo.Alias alias", "String text")
	c.Constant("demo.Node", 1, 1, 2)
	c.Constant("demo.Node", 2, 2, 1)
	c.Constant("demo.Alias", 1, 1)
	c.Constant("java.lang.String", 1, jfrwrite.PooledString(1))
	c.Event("demo.E", 0, 1, 1, jfrwrite.PooledString(1))
	return c.Bytes()
}

func TestCyclicConstantsEnd(t *testing.T) {
	expect(t, cyclicConstants(), []string{"demo.E{node={n=1 next={n=2 next={n=1 next={n=2 next={n=1 next=…}}}}} alias=null text=null}"})
	exercise(cyclicConstants())
}

func TestMalformedTypesSpoilOnlyTheirOwnEvents(t *testing.T) {
	for name, declare := range map[string]func(*jfrwrite.Chunk){
		"contains itself": func(c *jfrwrite.Chunk) { c.Declare("demo.T0", "int a", "demo.T0 self") },
		"contains itself through another": func(c *jfrwrite.Chunk) {
			c.Declare("demo.T0", "int a", "demo.T1[] other")
			c.Declare("demo.T1", "int a", "demo.T0 back")
		},
		"is not declared": func(*jfrwrite.Chunk) {},
		"doubles thirty times": func(c *jfrwrite.Chunk) {
			for i := range 30 {
				c.Declare(fmt.Sprint("demo.T", i), fmt.Sprint("demo.T", i+1, " a"), fmt.Sprint("demo.T", i+1, " b"))
			}
			c.Declare("demo.T30")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := jfrwrite.New()
			declare(c)
			c.DeclareEvent("demo.Bad", "demo.T0 value")
			c.DeclareEvent("demo.Good", "int n")
			c.Event("demo.Bad", 0, encoded{1, 1, 1})
			c.Event("demo.Good", 0, 7)
			expect(t, c.Bytes(), []string{"demo.Bad{value=null}", "demo.Good{n=7}"}, "demo.Bad events cannot be decoded")
			exercise(c.Bytes())
		})
	}
}

func TestFalseCountsAllocateLittle(t *testing.T) {
	huge := jfrwrite.AppendVarint(nil, 1<<31)
	c := javaChunk()
	c.DeclareEvent("demo.E", "long[] numbers")
	c.DeclareEvent("demo.S", "String text")
	c.Event("demo.E", 0, encoded(huge))
	for _, tag := range []byte{jfrwrite.TagUTF8, jfrwrite.TagUTF16, jfrwrite.TagLatin1} {
		c.Event("demo.S", 0, encoded(append([]byte{tag}, huge...)))
	}
	c.Record(1, slices.Concat([]byte{0, 0, 0, 0, 1, byte(c.Type("jdk.types.Symbol").ID)}, huge))
	if allocated := allocatedBy(func() { exercise(c.Bytes()) }); allocated > 1<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}
