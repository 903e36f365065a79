package analysis

import (
	"context"
	"encoding/json"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

var rounds = flag.Int("rounds", 12, "how many corrupted and how many odd recordings to examine")

// examine reports whether a recording opens. Questions may fail, but not panic or hang.
func examine(ctx context.Context, t *testing.T, data []byte) bool {
	t.Helper()
	e, info, err := newExaminer(ctx, store.Options{CacheBudget: int64(len(data) % 2 * len(data))}, data)
	if err != nil {
		return false
	}
	var selection protocol.Selection
	switch span := info.Span(); len(data) % 3 {
	case 1:
		selection.Range = protocol.Range{From: span.To / 3, To: span.To/2 + 1}
	case 2:
		selection = protocol.Selection{JVM: protocol.JVMID(len(info.JVMs)), Where: "a"}
	}
	e.askAll(&info, selection)
	for format, file := range e.exportAll(selection) {
		if slices.Contains([]string{"json", "findings", "diff", "table"}, format) && !json.Valid(file) {
			t.Errorf("the export %s is no JSON", format)
		}
	}
	return true
}

func examineRounds(t *testing.T, write func(*rand.Rand) []byte) {
	t.Helper()
	opened := 0
	for round := range *rounds {
		t.Run(strconv.Itoa(round), func(t *testing.T) {
			const mostAllocated = 1 << 30 // in all, of which little is alive at once
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			if examine(t.Context(), t, write(rand.New(rand.NewPCG(1, uint64(round))))) {
				opened++
			}
			runtime.ReadMemStats(&after)
			if after.TotalAlloc-before.TotalAlloc > mostAllocated {
				t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
			}
		})
	}
	if opened < *rounds/4 {
		t.Errorf("only %d recordings opened", opened)
	}
}

func pick[T any](random *rand.Rand, list ...T) T { return list[random.IntN(len(list))] }

func TestCorruptedFixturesAnswerEveryQuestion(t *testing.T) {
	examineRounds(t, func(random *rand.Rand) []byte {
		data := fixture.Bytes(t, pick(random, fixture.Stuck, fixture.FaultsHeap, fixture.FaultsStalls, fixture.Values8, fixture.Killed))
		for range 1 << random.IntN(8) {
			// A byte in the midst of a long number changes a value, and leaves the records in their places.
			at := 1 + random.IntN(len(data)-1)
			for at < len(data)-1 && data[at]&data[at-1] < 0x80 {
				at++
			}
			data[at] ^= byte(random.IntN(0x80))
		}
		for range random.IntN(4) {
			data[random.IntN(len(data))] = byte(random.IntN(256))
		}
		if random.IntN(3) == 0 { // the header's times and clock
			data[32+random.IntN(32)] = byte(random.IntN(256))
		}
		return data[:len(data)-random.IntN(2)*random.IntN(6)]
	})
}

func TestOddRecordingsAnswerEveryQuestion(t *testing.T) {
	types := realTypes(t)
	examineRounds(t, func(random *rand.Rand) []byte {
		return slices.Concat(oddChunk(random, types), oddChunk(random, types))
	})
}

func realTypes(tb testing.TB) (types []*parser.Type) {
	tb.Helper()
	var all [][]byte
	for _, name := range []string{fixture.ShopSampling, fixture.Stuck, fixture.Shop25, fixture.FaultsStalls, fixture.FaultsWaits} {
		all = append(all, fixture.Bytes(tb, name))
	}
	for _, t := range filter.Types(analysistest.OpenBytes(tb, store.Options{}, all...)) {
		if !slices.ContainsFunc(types, func(known *parser.Type) bool { return known.Name == t.Name }) {
			types = append(types, t)
		}
	}
	return types
}

// oddChunk is sound in form. It has the JDK's event types, with extreme values, and some fields missing or of another type.
func oddChunk(random *rand.Rand, types []*parser.Type) []byte {
	number := func() int64 {
		return pick[int64](random, 0, 1, -1, 1e9, random.Int64N(1e10), random.Int64N(1e10), random.Int64N(1e10), random.Int64(), -random.Int64(), math.MaxInt64, math.MinInt64)
	}
	c := jfrwrite.New()
	c.Start = c.Start.Add(time.Duration(pick(random, 0, 10e9, 10e9, number())))
	c.Duration, c.TicksPerSecond = time.Duration(pick(random, 10e9, 10e9, number())), pick[int64](random, 1e9, 1e9, 1e9, 1, math.MaxInt64)
	c.DeclareJava()
	values := map[string]func() any{
		"long":              func() any { return number() },
		"int":               func() any { return int32(number()) },
		"boolean":           func() any { return random.IntN(2) == 0 },
		"float":             func() any { return pick(random, 0, 0.95, -1, math.NaN(), math.Inf(1)) },
		"String":            func() any { return pick[any](random, nil, "", "After GC", "G1Full", "System.gc()", "a=b (c", "20 ms") },
		"*java.lang.Thread": func() any { return pick(random, 0, c.Thread("main"), c.Thread("a-1"), c.Thread("a-2")) },
		"*java.lang.Class":  func() any { return pick(random, 0, c.Class("a.B"), c.Class("[")) },
		"*jdk.types.StackTrace": func() any {
			return pick(random, 0, c.Stack("a.B.run;a.B.run"), c.Stack("[truncated];java.lang.Error.<init>"))
		},
	}
	kinds := slices.Sorted(maps.Keys(values))
	for _, t := range types {
		if c.Type(t.Name) != nil {
			c.Sample(number(), "a-1", "a.B.run")
			continue
		}
		var fields []string
		writers := []func() any{values["long"]}
		for _, field := range t.Fields[1:] {
			kind := "String"
			if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.TrimPrefix(kind, "*") == field.Type.Name }); i >= 0 {
				kind = kinds[i]
			}
			switch random.IntN(20) {
			case 0:
				continue
			case 1:
				kind = pick(random, kinds...)
			}
			fields, writers = append(fields, kind+" "+field.Name+annotationOf(field.Unit)), append(writers, values[kind])
		}
		c.DeclareEvent(t.Name, fields...)
		for range random.IntN(8) {
			var event []any
			for _, write := range writers {
				event = append(event, write())
			}
			c.Event(t.Name, event...)
		}
	}
	return c.Bytes()
}

func annotationOf(unit parser.Unit) string {
	switch {
	case unit.IsSpan():
		return " @Timespan(TICKS)"
	case unit.IsTimestamp():
		return " @Timestamp(TICKS)"
	case unit == parser.Bytes:
		return " @DataAmount(BYTES)"
	default:
		return ""
	}
}

func FuzzSession(f *testing.F) {
	types, random := realTypes(f), rand.New(rand.NewPCG(2, 0))
	for some := range slices.Chunk(types, 20) {
		f.Add(oddChunk(random, some))
	}
	f.Fuzz(func(t *testing.T, data []byte) { examine(t.Context(), t, data) })
}
