package events

import (
	"cmp"
	"math"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A planted event starts at its number, in nanoseconds.
type planted struct {
	number   int
	signed   int64
	unsigned uint64
	real     float64
	text     string
}

func plant(random *rand.Rand, count int) (events []planted, data []byte) {
	c := jfrwrite.New()
	c.DeclareEvent("demo.Row", "long signed", "long unsigned @Unsigned", "double real", "String text")
	for _, number := range random.Perm(count) {
		e := planted{number, random.Int63n(40) - 20, random.Uint64(), random.NormFloat64(), "t" + strconv.Itoa(random.Intn(300))}
		if random.Intn(10) == 0 {
			e.signed = math.MinInt64
		}
		c.Event("demo.Row", e.number, e.signed, e.unsigned, e.real, e.text)
		events = append(events, e)
	}
	return events, c.Bytes()
}

// Pages that hold a small part of the events stand in for a table of many millions.
func TestEveryWindowIsThatOfAFullSort(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	events, data := plant(random, 3000)
	rec := analysistest.OpenBytes(t, store.Options{}, data)
	for by, compare := range map[string]func(a, b planted) int{
		"":         func(a, b planted) int { return a.number - b.number },
		"signed":   func(a, b planted) int { return cmp.Compare(a.signed, b.signed) },
		"unsigned": func(a, b planted) int { return cmp.Compare(a.unsigned, b.unsigned) },
		"real":     func(a, b planted) int { return cmp.Compare(a.real, b.real) },
		"text":     func(a, b planted) int { return strings.Compare(a.text, b.text) },
	} {
		for _, direction := range []int{1, -1} {
			slices.SortFunc(events, func(a, b planted) int {
				if by == "signed" && (a.signed == math.MinInt64) != (b.signed == math.MinInt64) {
					return cmp.Compare(b.signed, a.signed)
				}
				return cmp.Or(direction*compare(a, b), a.number-b.number)
			})
			for _, size := range []int{16, 256, 4096} {
				o := order{rec: rec, scope: store.Scope{Types: []string{"demo.Row"}}, by: by, descending: direction < 0, pageSize: size}
				if err := o.load(t.Context(), nil); err != nil {
					t.Fatal(err)
				}
				for _, first := range append(random.Perm(len(events))[:6], len(events)-2, 0, len(events)+5) {
					got, err := o.rows(t.Context(), first, size/4)
					want := events[min(first, len(events)):min(first+size/4, len(events))]
					if err != nil || !slices.EqualFunc(got, want, func(e entry, p planted) bool { return e.start == int64(p.number) }) {
						t.Fatalf("by %q, direction %d, pages of %d: the rows from %d are wrong (%v)", by, direction, size, first, err)
					}
					if len(o.page) > size || len(o.sample) > size {
						t.Fatalf("%d entries and a sample of %d, in pages of %d", len(o.page), len(o.sample), size)
					}
				}
			}
		}
	}
}

func TestChunksThatDisagreeOnAFieldSortAsOne(t *testing.T) {
	var data []byte
	for i, chunk := range []struct {
		field  string
		values []any
	}{{"long size", []any{3, -1}}, {"double size", []any{2.5, 7.5}}, {"long other", []any{9}}} {
		c := jfrwrite.New()
		c.Start = c.Start.Add(c.Duration * 2 << i)
		c.DeclareEvent("demo.Row", chunk.field)
		for _, value := range chunk.values {
			c.Event("demo.Row", 0, value)
		}
		data = append(data, c.Bytes()...)
	}
	open := store.Slots{analysistest.OpenBytes(t, store.Options{}, data)}
	window, err := List(t.Context(), open, protocol.ListEvents{Type: "demo.Row", SortBy: "size", Descending: true, Count: 10})
	var got []string
	for _, row := range window.Rows {
		got = append(got, strconv.FormatFloat(row[1].Float(), 'g', -1, 64)+"/"+strconv.FormatFloat(row[2].Float(), 'g', -1, 64))
	}
	if want := []string{"7.5/NaN", "3/NaN", "2.5/NaN", "-1/NaN", "NaN/9"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v (%v)", got, want, err)
	}
}
