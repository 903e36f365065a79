package parser_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/parser"
)

type (
	list    = jfrwrite.List
	encoded = jfrwrite.Encoded
)

func javaChunk() *jfrwrite.Chunk {
	c := jfrwrite.New()
	c.DeclareJava()
	return c
}

func sampleOf(stack string) string {
	return `jdk.ExecutionSample{sampledThread=main stackTrace=[` + stack + `] state="STATE_RUNNABLE"}`
}

func addSampleOfFrames(c *jfrwrite.Chunk, key int64, frames ...any) {
	c.Constant("jdk.types.StackTrace", key, false, frames)
	c.Event("jdk.ExecutionSample", 0, c.Thread("main"), key, c.Named("jdk.types.ThreadState", "STATE_RUNNABLE"))
}

func TestOpenJ9(t *testing.T) {
	build := func(between ...byte) []byte {
		c := javaChunk()
		c.ForwardChain, c.MetadataFirst, c.Duration = true, true, 0
		c.Constant("jdk.types.Symbol", 0, "run")
		c.Checkpoint()
		c.Constant("jdk.types.Method", 500, c.Class("App"), 0, 0, 1, false)
		addSampleOfFrames(c, 501, list{500, 1, 0, c.Named("jdk.types.FrameType", "JIT_INLINED")})
		c.Raw(between...)
		return c.Bytes()
	}
	want := []string{sampleOf("App.run/JIT_INLINED")}
	expect(t, build(), want)
	// Past a record of size 0, only the chain leads to the last checkpoint.
	expect(t, build(0), want, "impossible size")
}

func TestNativeImage(t *testing.T) {
	c := javaChunk()
	c.State = 3 // an emergency dump is complete, and does not say so
	c.Constant("jdk.types.FrameType", 0, "AOT compiled")
	addSampleOfFrames(c, 500, list{c.Method("App.run"), 1, 0, 0})
	expect(t, c.Bytes(), []string{sampleOf("App.run/AOT compiled")}, "still being written")
}

func TestMissionControlsWriter(t *testing.T) {
	c := jfrwrite.New()
	c.NextID, c.Minor, c.Region = 1, 0, nil
	c.Declare("demo.Pair", "int a", "int b") // has the id of a checkpoint
	c.Add(&jfrwrite.Type{Name: "demo.Timeless", Super: jfrwrite.EventSuper, Fields: []jfrwrite.Field{{Name: "pair", Type: "demo.Pair", Pooled: true}}})
	c.Constant("demo.Pair", 1, 3, 4)
	c.Event("demo.Timeless", 1)
	expect(t, c.Bytes(), []string{"demo.Timeless{pair={a=3 b=4}}"})
	for event := range mustRead(t, c.Bytes()).chunks[0].Events() {
		if !event.Start().Equal(c.Start) {
			t.Errorf("an event without a time starts at %v", event.Start())
		}
	}
}

func TestAsyncProfiler(t *testing.T) {
	c := javaChunk()
	c.MetadataFirst, c.SizeWidth = true, 5
	c.DeclareEvent("profiler.Span", "*String tag")
	c.Pool(c.Type("jdk.types.ThreadState")) // empty
	c.Constant("java.lang.String", 3, "checkout")
	c.Event("profiler.Span", 0, 3)
	expect(t, c.Bytes(), []string{`profiler.Span{tag="checkout"}`})
}

func TestFormatOneNames(t *testing.T) {
	c := jfrwrite.New()
	c.Major, c.Minor = 1, 0
	for _, name := range []string{"CPULoad", "AllocationRequiringGc", "GCG1MMU"} {
		c.Event(c.DeclareEvent("com.oracle.jdk."+name).Name, 0)
	}
	expect(t, c.Bytes(), []string{"jdk.CPULoad{}", "jdk.AllocationRequiringGC{}", "jdk.G1MMU{}"})
}

func TestOddStacks(t *testing.T) {
	c := javaChunk()
	interpreted := c.Named("jdk.types.FrameType", "Interpreted")
	addSampleOfFrames(c, 500)
	addSampleOfFrames(c, 501, list{0, -1, 0, interpreted}, list{999, -1, 0, interpreted})
	expect(t, c.Bytes(), []string{sampleOf(""), sampleOf("null/Interpreted undefined/Interpreted")})
}

func TestFieldsGoByName(t *testing.T) {
	c := javaChunk()
	c.DeclareEvent("jdk.ThreadSleep", jfrwrite.EventThread, "String spanName", jfrwrite.Duration, "long time")
	c.Event("jdk.ThreadSleep", time.Second, c.Thread("main"), "extra", time.Minute, 7)
	for event := range mustRead(t, c.Bytes()).chunks[0].Events() {
		ints := make([]int64, 5)
		if !event.Ints(ints) || ints[4] != 7 || event.Duration() != time.Minute || event.Field("time").Int() != 7 {
			t.Errorf("ints %v, duration %v", ints, event.Duration())
		}
	}
}

func TestRecordsAreSteppedOverBySize(t *testing.T) {
	c := jfrwrite.New()
	event := c.DeclareEvent("demo.E", "int a", "String b")
	c.Event("demo.E", 0, 1, encoded{jfrwrite.TagEmpty, 0xff, 0xff})
	c.Event("demo.E", 0, 2, encoded{jfrwrite.TagUTF8, 100, 'x'})
	c.Record(event.ID+500, []byte{1, 2, 3})
	c.Event("demo.E", 0)
	c.Event("demo.E", 0, 3, "whole")
	expect(t, c.Bytes(), []string{`demo.E{a=1 b=""}`, "demo.E{a=2 b=null}", "demo.E{a=null b=null}", `demo.E{a=3 b="whole"}`}, "1 records of undeclared types")
}

func TestNumbers(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("demo.E", "byte b", "short s", "int i", "long l", "short us @Unsigned", "int ui @Unsigned", "int padded")
	c.Event("demo.E", 0, -1, -1, -1, int64(math.MinInt64), -1, -1, encoded{0x85, 0x80, 0x80, 0})
	expect(t, c.Bytes(), []string{"demo.E{b=-1 s=-1 i=-1 l=-9223372036854775808 us=65535 ui=4294967295 padded=5}"})
}

func TestStrings(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("demo.E", "String[] s")
	c.Event("demo.E", 0, list{
		nil, "", jfrwrite.Latin1("café"), jfrwrite.UTF16("🚀"), "🚀", "\xc0\x80\xed\xa0\xbd\xed\xba\x80",
		encoded(jfrwrite.AppendVarint([]byte{jfrwrite.TagUTF16, 1}, 0xd83d)), jfrwrite.PooledString(1), jfrwrite.PooledString(2),
	})
	c.Constant("java.lang.String", 1, "defined later")
	expect(t, c.Bytes(), []string{`demo.E{s=[null "" "caf\u00e9" "\U0001f680" "\U0001f680" "\x00\U0001f680" "\ufffd" "defined later" undefined]}`})
}

func TestKeys(t *testing.T) {
	c := jfrwrite.New()
	c.Declare("demo.Name", "String name")
	c.DeclareEvent("demo.E", "*demo.Name[] names")
	c.Constant("demo.Name", -1, "minus one")
	c.Constant("demo.Name", 1<<40, "earliest")
	c.Checkpoint()
	c.Constant("demo.Name", 1<<40, "again")
	c.Event("demo.E", 0, list{-1, int64(1 << 40), 0, 5})
	first := c.Bytes()
	expect(t, first, []string{`demo.E{names=["minus one" "earliest" null undefined]}`})

	// The next chunk has the same metadata, and none of the constants.
	c = jfrwrite.New()
	c.Declare("demo.Name", "String name")
	c.DeclareEvent("demo.E", "*demo.Name[] names")
	c.Constant("demo.Name", 0, "zero")
	c.Event("demo.E", 0, list{-1, 0})
	expect(t, slices.Concat(first, c.Bytes()), []string{`demo.E{names=["minus one" "earliest" null undefined]}`, `demo.E{names=[undefined "zero"]}`})
}

func TestEachChunkHasItsOwnClock(t *testing.T) {
	var data []byte
	for _, rate := range []int64{1e9, 2_400_000_000} {
		c := jfrwrite.New()
		c.StartTicks, c.TicksPerSecond, c.Region = rate*1e6, rate, []string{"gmtOffset", "3600000", "dst", "3600000"}
		c.DeclareEvent("demo.E", jfrwrite.Duration)
		c.Event("demo.E", c.StartTicks+3600*rate, 60*rate)
		c.Event("demo.E", c.StartTicks-rate, 60*rate)
		data = append(data, c.Bytes()...)
	}
	for _, chunk := range mustRead(t, data).chunks {
		events := chunk.EventsOf(chunk.Type("demo.E"))
		got := []time.Duration{events.At(0).Start().Sub(chunk.Start), events.At(1).Start().Sub(chunk.Start), events.At(0).Duration(), chunk.UTCOffset()}
		if want := []time.Duration{time.Hour, -time.Second, time.Minute, 2 * time.Hour}; !slices.Equal(got, want) {
			t.Errorf("at %d Hz: got %v, want %v", chunk.TicksPerSecond, got, want)
		}
	}
}

func TestSentinelsComeBeforeUnits(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("demo.E", "long none @Timespan(MILLISECONDS)", "long ever @Timespan(MILLISECONDS)", "int length", "float share", "long rate @DataAmount(BITS) @Frequency")
	c.Event("demo.E", 0, int64(math.MinInt64), int64(math.MaxInt64), math.MinInt32, math.NaN(), 8)
	chunk := mustRead(t, c.Bytes()).chunks[0]
	event := chunk.EventsOf(chunk.Type("demo.E")).At(0)
	for name, missing := range map[string]bool{"none": true, "ever": false, "length": true, "share": true, "rate": false} {
		if event.Field(name).IsMissing() != missing {
			t.Errorf("%s: IsMissing is not %v", name, missing)
		}
	}
	if ever, _ := event.Field("ever").Duration(); ever != math.MaxInt64 || event.Type().Field("rate").Unit != parser.BitsPerSecond {
		t.Errorf("for ever is %v, and the rate's unit %v", ever, event.Type().Field("rate").Unit)
	}
}
