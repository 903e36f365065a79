package parser_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/parser"
)

// exercise calls every accessor on some events and constants of every type. It
// returns how many events there are, and panics if a chunk that the parser
// writes does not parse.
func exercise(data []byte) (total int) {
	f, _ := read(data)
	for _, chunk := range f.chunks {
		for range chunk.Events() {
			total++
		}
		w := walker{}
		for _, t := range chunk.EventTypes() {
			events := chunk.EventsOf(t)
			events.Ints(0, len(t.Fields), make([]int64, 16*len(t.Fields)))
			events.Ints(events.Len()-1, 1, make([]int64, 4))
			for i := 0; i < events.Len(); i += 1 + events.Len()/4 {
				event := events.At(i)
				_, _, _ = event.Start(), event.Duration(), event.Ints(make([]int64, len(t.Fields)))
				w.steps = 100
				w.visit(event.Value())
			}
			for _, field := range t.Fields {
				field.Kind()
				if events.Len() > 0 {
					w.steps = 20
					w.visit(chunk.Pool(field.Type).At(0))
				}
			}
		}
		rewritten := chunk.Rewrite(parser.Edit{Text: func(_ *parser.Type, _ *parser.Field, text string) string { return strings.TrimSuffix(text, "e") }})
		for _, written := range [][]byte{chunk.Subset(chunk.EventTypes()), rewritten} {
			if _, err := checker.Parse(written); err != nil {
				panic(err)
			}
		}
	}
	return total
}

var checker parser.Parser

type walker struct {
	steps int // constants may form circles
	ints  []int64
	text  []byte
}

func (w *walker) visit(v parser.Value) {
	w.steps--
	if w.steps < 0 {
		return
	}
	_, _, _, _, _, _, _ = v.Bool(), v.Int(), v.Float(), v.IsMissing(), v.IsUndefined(), v.PoolIndex(), v.Len()
	_, _ = v.Time()
	_, _ = v.Duration()
	w.text = v.AppendTo(w.text[:0])
	w.ints, _ = v.AppendInts(w.ints[:0])
	for field, value := range v.Fields() {
		v.Get(field)
		w.visit(value)
	}
	for item := range v.Items() {
		w.visit(item)
		if w.steps < 0 {
			break
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func corrupt(random *rand.Rand, data []byte) []byte {
	if random.IntN(5) == 0 {
		return data[:random.IntN(len(data))]
	}
	data = slices.Clone(data)
	for range 1 + random.IntN(8) {
		at := random.IntN(len(data))
		if random.IntN(16) == 0 {
			at = random.IntN(68)
		}
		fill := []byte{0, 0xff, 0x80, byte(random.IntN(8)), byte(random.IntN(256))}[random.IntN(5)]
		for i := at; i < min(len(data), at+1+random.IntN(9)); i++ {
			data[i] = fill
		}
	}
	return data
}

func TestCorruptedRecordings(t *testing.T) {
	for _, c := range []struct {
		name   string
		data   []byte
		rounds int
	}{
		{fixture.Values25, fixture.Bytes(t, fixture.Values25), 400},
		{fixture.Values8, fixture.Bytes(t, fixture.Values8), 300},
		{fixture.Killed, fixture.Bytes(t, fixture.Killed), 200},
		{fixture.Chunks, fixture.Bytes(t, fixture.Chunks), 20},
		{"built", slices.Concat(chunkWithSample("A.main;B.work", true), cyclicConstants()), 5000},
	} {
		t.Run(c.name, func(t *testing.T) {
			usual, salvaged := allocatedBy(func() { exercise(c.data) }), 0
			for round := range c.rounds {
				data := corrupt(rand.New(rand.NewPCG(1, uint64(round))), c.data)
				if allocated := allocatedBy(func() { salvaged += min(1, exercise(data)) }); allocated > 4*usual+1<<20 {
					t.Errorf("round %d allocated %d bytes, against %d for the whole recording", round, allocated, usual)
				}
			}
			if salvaged < c.rounds/10 {
				t.Errorf("only %d of %d rounds had events to decode", salvaged, c.rounds)
			}
		})
	}
}

func FuzzRecording(f *testing.F) {
	f.Add(chunkWithSample("A.main;B.work", false))
	f.Add(slices.Concat(chunkWithSample("A.main", true), cyclicConstants()))
	f.Add(everyEncoding().Bytes())
	f.Fuzz(func(_ *testing.T, data []byte) { exercise(data) })
}
