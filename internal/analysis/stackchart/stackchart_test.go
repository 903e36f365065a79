package stackchart

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const ms = 1_000_000

func chartOf(t *testing.T, open store.Slots, q protocol.StackChart) *protocol.StackBars {
	t.Helper()
	bars, err := Chart(t.Context(), open, q)
	if err != nil {
		t.Fatal(err)
	}
	return &bars
}

// spell writes each row as its bars, with their ends in milliseconds.
func spell(bars *protocol.StackBars, rows *protocol.ChartRows) (lines []string) {
	for row := range rows.Ends {
		var line []string
		for i, end := rows.Row(row); i < end; i++ {
			line = append(line, fmt.Sprintf("%s %d-%d", bars.Symbols[rows.Symbol[i]].Name, rows.From[i]/ms, rows.To[i]/ms))
		}
		lines = append(lines, strings.Join(line, ", "))
	}
	return lines
}

// written has a sample for each 20 ms that it stands for, a wait, and a gap.
func written(t *testing.T) store.Slots {
	t.Helper()
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("jdk.FileRead", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace)
	c.DeclareEvent("app.Job", jfrwrite.Duration, jfrwrite.EventThread, "String name")
	for at, stack := range map[int64]string{10: "a.M.parse", 30: "a.M.parse;java.util.List.add;java.util.List.grow", 50: "a.M.check", 510: "a.M.check"} {
		c.Sample(at*ms, "main", "a.M.main;"+stack)
	}
	c.Event("jdk.FileRead", 60*ms, 100*ms, c.Thread("main"), c.Stack("a.M.main;a.M.check"))
	c.Event("app.Job", 0, 200*ms, c.Thread("main"), "outer")
	c.Event("app.Job", 20*ms, 100*ms, c.Thread("main"), "inner")
	c.Sample(900*ms, "other", "a.M.rest")
	return store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}
}

func TestSamplesAndWaitsHangDownInOrderAndGapsStay(t *testing.T) {
	open := written(t)
	q := protocol.StackChart{Selection: protocol.Selection{Range: protocol.Range{To: 1000 * ms}}, Columns: 500, Search: "list.grow"}
	bars := chartOf(t, open, q)
	want := []string{
		"a.M.main 0-160, a.M.main 500-520",
		"a.M.parse 0-40, a.M.check 40-160, a.M.check 500-520",
		"java.util.List.add 20-40, [file I/O] 60-160",
		"java.util.List.grow 20-40",
	}
	if got := spell(bars, &bars.Frames); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := spell(bars, &bars.Events); !slices.Equal(got, []string{"app.Job outer 0-200", "app.Job inner 20-120"}) {
		t.Errorf("the events are %q", got)
	}
	if !slices.Equal(bars.Samples, []int64{10 * ms, 30 * ms, 50 * ms, 510 * ms}) || bars.Matched != 20*ms || bars.Covered != 180*ms {
		t.Errorf("samples at %v; %d of %d match", bars.Samples, bars.Matched, bars.Covered)
	}
	q.MyCode = true
	bars = chartOf(t, open, q)
	if got := spell(bars, &bars.Frames); len(got) != 3 || got[2] != "JDK 20-40, [file I/O] 60-160" {
		t.Errorf("my code is %q", got)
	}
}

func TestAColumnShowsOnlyWhatMostOfItAgreesOn(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	for i, leaf := range []string{"a.M.x", "a.M.y", "a.M.z", "a.M.x", "a.M.rare"} {
		c.Sample(int64(10+20*i)*ms, "main", "a.M.main;"+leaf)
	}
	open := store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}
	bars := chartOf(t, open, protocol.StackChart{Columns: 10, Search: "rare"})
	if got := spell(bars, &bars.Frames); !slices.Equal(got, []string{"a.M.main 0-100", "… 0-100"}) {
		t.Errorf("got %q", got)
	}
	if !slices.Equal(bars.Matches, []protocol.Range{{From: 80 * ms, To: 100 * ms}}) {
		t.Errorf("the hidden match is at %v", bars.Matches)
	}
}

func TestEveryFrameLiesUnderOneCallerAtAnyZoom(t *testing.T) {
	open, random := analysistest.Open(t, fixture.Chunks), rand.New(rand.NewPCG(1, 1))
	for range 12 {
		from := random.Int64N(open[0].Info.Duration)
		within := protocol.Range{From: from, To: from + 1 + open[0].Info.Duration>>random.IntN(12)}
		q := protocol.StackChart{Selection: protocol.Selection{Range: within}, Columns: 300, MyCode: random.IntN(2) == 0, Restore: true}
		frames := chartOf(t, open, q).Frames
		for row := range frames.Ends {
			caller, lastCaller := frames.Row(row - 1)
			first, end := frames.Row(row)
			for i := first; i < end; i++ {
				for caller < lastCaller-1 && frames.To[caller] < frames.To[i] {
					caller++
				}
				overlaps := i > first && frames.From[i] < frames.To[i-1]
				if overlaps || row > 0 && (frames.From[i] < frames.From[caller] || frames.To[i] > frames.To[caller]) {
					t.Fatalf("in %v, bar %d of row %d is out of place", within, i-first, row)
				}
			}
		}
	}
}

func TestJavacsPhasesComeInOrder(t *testing.T) {
	bars := chartOf(t, analysistest.Open(t, fixture.Chunks), protocol.StackChart{Columns: 2000, Restore: true})
	before := int64(-1)
	for _, phase := range []string{"parseFiles", "enterTrees", "attribute", "generate"} {
		first := int64(1 << 62)
		for i, symbol := range bars.Frames.Symbol {
			if bars.Symbols[symbol].Name == "com.sun.tools.javac.main.JavaCompiler."+phase {
				first = min(first, bars.Frames.From[i])
			}
		}
		if first <= before || first == 1<<62 {
			t.Errorf("%s begins at %d, and the phase before at %d", phase, first, before)
		}
		before = first
	}
}

func TestStartUpGoesToTheInnermostLoaderOrInitialiser(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("jdk.JVMInformation", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)", "String jvmName")
	c.DeclareEvent("jdk.ThreadPark", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace)
	c.Event("jdk.JVMInformation", 0, c.Start.UnixMilli()-400, "OpenJDK")
	for at, stack := range map[int64]string{
		10: "java.lang.ClassLoader.loadClass", 30: "a.B.<clinit>;java.lang.ClassLoader.loadClass", 50: "a.B.<clinit>;a.B.fill", 190: "a.M.work", 5010: "a.M.stop",
	} {
		c.Sample(at*ms, "main", "a.M.main;"+stack)
	}
	c.Event("jdk.ThreadPark", 200*ms, 4000*ms, c.Thread("main"), c.Stack("a.M.main;java.util.concurrent.CountDownLatch.await"))
	start, err := StartUp(t.Context(), store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}, protocol.StartUp{})
	var got [protocol.StartUpParts]int64
	for part := range got {
		got[part] = start.Parts[part].Time / ms
	}
	want := [protocol.StartUpParts]int64{
		protocol.BeforeRecording: 400, protocol.LoadingClasses: 40, protocol.StaticInitialisers: 20, protocol.Interpreting: 20, protocol.StartUpUnknown: 120,
	}
	if err != nil || got != want {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
	if late, _ := StartUp(t.Context(), written(t), protocol.StartUp{}); late.Thread != protocol.NoThread {
		t.Errorf("a recording that does not say when its JVM began has %+v", late)
	}
}
