package parser_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/parser"
)

func TestRewriteKeepsEveryValue(t *testing.T) {
	for _, name := range []string{fixture.Values8, fixture.Values25, fixture.ShopSampling, fixture.Killed} {
		original := mustRead(t, fixture.Bytes(t, name))
		same := parser.Edit{Text: func(_ *parser.Type, _ *parser.Field, text string) string { return text }}
		copied := mustRead(t, original.chunks[0].Rewrite(same))
		if !slices.Equal(copied.events(), original.events()) || copied.damage != nil {
			t.Errorf("%s: the copy's events differ, or it has damage: %q", name, copied.damage)
		}
	}
}

// everyEncoding has the word "secret" in each way that a chunk can hold text.
func everyEncoding() *jfrwrite.Chunk {
	c := javaChunk()
	c.Declare("demo.Alias", "*jdk.types.Symbol symbol")
	c.Declare("demo.Pair", "int n", "String text")
	c.Declare("demo.Words", "String[] words")
	c.DeclareEvent("demo.E", "String[] inline", "*String bare", "*jdk.types.Symbol symbol", "jdk.types.Symbol inlineSymbol",
		"*demo.Alias alias", "demo.Pair pair", "*demo.Words words", jfrwrite.EventThread, "int last")
	c.DeclareEvent("demo.Dropped", jfrwrite.StackTrace)
	c.Constant("java.lang.String", 1, "secret 4")
	c.Constant("java.lang.String", 2, "secret 5")
	c.Constant("java.lang.String", 3, "secret, unused")
	c.Constant("demo.Alias", 1, c.Named("jdk.types.Symbol", "secret 8"))
	c.Constant("demo.Words", 1, list{"secret 10"})
	c.Checkpoint()
	c.Constant("java.lang.String", 1, "secret, redefined")
	c.Event("demo.E", 0, list{"secret 1", jfrwrite.UTF16("secret 2"), jfrwrite.Latin1("secret 3"), jfrwrite.PooledString(1), nil}, 2,
		c.Named("jdk.types.Symbol", "secret 6"), list{"secret 7"}, 1, list{1, "secret 9"}, 1, c.Thread("secret-11"), encoded("\x07secret, trailing"))
	c.Event("demo.E", 0, list{"secret, in an event that ends early"})
	c.Event("demo.Dropped", 0, c.Stack("secret.App.main"))
	c.Record(999, []byte("secret, undeclared"))
	return c
}

func TestRewriteLeavesNoTraceOfReplacedText(t *testing.T) {
	copied := mustRead(t, everyEncoding().Bytes()).chunks[0].Rewrite(parser.Edit{
		Keep: func(event parser.Event) bool { return event.Type().Name == "demo.E" },
		Text: func(_ *parser.Type, _ *parser.Field, text string) string {
			return strings.ReplaceAll(text, "secret", "x")
		},
	})
	expect(t, copied, []string{`demo.E{inline=["x 1" "x 2" "x 3" "x 4" null] bare="x 5" symbol="x 6" inlineSymbol="x 7" alias="x 8" ` +
		`pair={n=1 text="x 9"} words=["x 10"] eventThread=x-11 last=7}`})
	// ASCII is the same bytes in all three encodings.
	if at := bytes.Index(copied, []byte("secret")); at >= 0 {
		t.Errorf("still there: %q", copied[at:min(len(copied), at+20)])
	}
}

func TestRewriteEditsASharedStringByField(t *testing.T) {
	c := javaChunk()
	c.DeclareEvent("demo.E", "*jdk.types.Symbol kept", "*jdk.types.Symbol changed")
	c.Event("demo.E", 0, c.Named("jdk.types.Symbol", "both"), c.Named("jdk.types.Symbol", "both"))
	copied := mustRead(t, c.Bytes()).chunks[0].Rewrite(parser.Edit{Text: func(_ *parser.Type, field *parser.Field, text string) string {
		return map[string]string{"kept": text, "changed": "other"}[field.Name]
	}})
	expect(t, copied, []string{`demo.E{kept="both" changed="other"}`})
}

func TestRewriteNarrowsTheHeaderAndKeepsTimes(t *testing.T) {
	c := javaChunk()
	c.StartTicks, c.TicksPerSecond = 77, 2_400_000_000
	c.Sample(77+3*2_400_000_000, "main", "A.b")
	from := c.Start.Add(2 * time.Second)
	chunk := mustRead(t, mustRead(t, c.Bytes()).chunks[0].Rewrite(parser.Edit{From: from, To: from.Add(3 * time.Second)})).chunks[0]
	event := chunk.EventsOf(chunk.Type("jdk.ExecutionSample")).At(0)
	if !chunk.Start.Equal(from) || chunk.Duration != 3*time.Second || event.Start().Sub(from) != time.Second {
		t.Errorf("the chunk starts at %v and lasts %v; its event is at %v", chunk.Start, chunk.Duration, event.Start())
	}
}

// A record's size counts its own bytes, which is delicate where it needs one more.
func TestRewriteSizesRecords(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("demo.E", "String text")
	for _, around := range []int{1 << 7, 1 << 14} {
		for size := around - 12; size < around+4; size++ {
			c.Event("demo.E", 0, strings.Repeat("x", size))
		}
	}
	original := mustRead(t, c.Bytes())
	expect(t, original.chunks[0].Rewrite(parser.Edit{}), original.events())
}
