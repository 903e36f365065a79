package events

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// longestKey is how many bytes of a text decide its place.
const longestKey = 1024

// An order is the sorted events of a selection, of which it holds one page. A
// scan fills the page with the events that follow a given one, and counts those
// before it. A random sample says which event to start from for a far-off row.
// So memory is bounded however many events there are.
type order struct {
	rec        *store.Recording
	scope      store.Scope
	by         string
	descending bool
	pageSize   int

	total  int
	sample []entry // sorted
	page   []entry
	first  int // the row of page[0]
}

// An entry is an event's place in an order.
type entry struct {
	number uint64 // a value's bits, changed so that they sort as it does
	start  protocol.Nanos
	text   string
	ref    protocol.EventRef
	class  uint8
}

const (
	numberClass = iota
	textClass
	missingClass
)

func (o *order) compare(a, b *entry) int {
	c := 0
	switch {
	case a.class != b.class:
		return int(a.class) - int(b.class)
	case a.number < b.number:
		c = -1
	case a.number > b.number:
		c = 1
	case a.class == textClass:
		c = strings.Compare(a.text, b.text)
	}
	switch {
	case c != 0 && o.descending:
		return -c
	case c != 0:
		return c
	case a.start != b.start:
		return cmp.Compare(a.start, b.start)
	default:
		return cmp.Or(int(a.ref.Chunk-b.ref.Chunk), int(a.ref.Part-b.ref.Part), int(a.ref.Row-b.ref.Row))
	}
}

func (e *entry) setKey(v protocol.Value, asFloat bool) {
	const sign = 1 << 63
	e.class, e.number, e.text = numberClass, v.Bits, ""
	switch {
	case v.Kind == protocol.Missing:
		e.class = missingClass
	case v.Kind == protocol.Text:
		e.class, e.text = textClass, v.Text[:min(len(v.Text), longestKey)]
	case v.Kind == protocol.Float || asFloat:
		e.number = math.Float64bits(v.Float()) ^ sign
		if e.number < sign {
			e.number ^= sign - 1
		}
	case v.Kind == protocol.Int:
		e.number ^= sign
	}
}

// kept returns a copy that does not hold on to all of a long text.
func (e *entry) kept() entry {
	kept := *e
	if len(kept.text) == longestKey {
		kept.text = strings.Clone(kept.text)
	}
	return kept
}

// kindsDiffer reports whether chunks disagree on the kind of the field to sort by.
func (o *order) kindsDiffer() bool {
	var kinds []protocol.Kind
	for _, t := range filter.Forms(o.rec, o.scope.Types...) {
		if field := filter.Resolve(t, o.by); field != nil {
			kinds = append(kinds, field.Kind)
		}
	}
	return len(slices.Compact(kinds)) > 1
}

// load fills the page with the events from one on, or from the first if that is nil.
func (o *order) load(ctx context.Context, from *entry) error {
	page, sample := smallest{order: o}, reservoir{size: o.pageSize / 8}
	path, asFloat := filter.NewPath(o.rec, o.by), o.kindsDiffer()
	total, before := 0, 0
	err := query.Scan(ctx, o.rec, o.scope, func(b *store.Batch) error {
		reader, err := path.Bind(b)
		if err != nil {
			return err
		}
		e := entry{ref: b.Ref(0)}
		for _, row := range b.Rows {
			e.start, e.ref.Row = b.Start[row], row
			if o.by == "" {
				e.setKey(protocol.IntValue(e.start), false)
			} else {
				e.setKey(reader.At(row), asFloat)
			}
			if from == nil {
				sample.offer(&e)
			} else if o.compare(&e, from) < 0 {
				before++
				continue
			}
			page.offer(&e)
		}
		total += len(b.Rows)
		return nil
	})
	if err != nil {
		return err
	}
	page.trim()
	o.total, o.first, o.page = total, before, o.sorted(page.entries)
	if from == nil && total > len(o.page) {
		o.sample = o.sorted(sample.entries)
	}
	return nil
}

func (o *order) sorted(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int { return o.compare(&a, &b) })
	return entries
}

// rows returns up to count entries from the row first on. count is at most a quarter of a page.
func (o *order) rows(ctx context.Context, first, count int) ([]entry, error) {
	// The row to start the page at lies between two events of the sample.
	low, lowRow, high, highRow := -1, 0, len(o.sample), o.total
	for {
		first = min(first, o.total)
		end, pageEnd := min(first+count, o.total), o.first+len(o.page)
		if first == end {
			return nil, nil
		} else if o.first <= first && end <= pageEnd {
			return o.page[first-o.first : end-o.first], nil
		}
		aim, guess := max(first-o.pageSize/2, 0), -1
		var from *entry
		switch {
		case aim == 0:
		case o.first < aim && aim < pageEnd:
			from = &o.page[aim-o.first]
		case high-low > 1:
			guess = min(max(low+(aim-lowRow)*(high-low)/max(highRow-lowRow, 1), low+1), high-1)
			from = &o.sample[guess]
		case lowRow <= o.first && o.first < aim: // the sample has no nearer event, so walk
			from = &o.page[len(o.page)-1]
		case low >= 0:
			from = &o.sample[low]
		}
		if err := o.load(ctx, from); err != nil {
			return nil, err
		}
		if guess >= 0 && o.first > first {
			high, highRow = guess, o.first
		} else if guess >= 0 {
			low, lowRow = guess, o.first
		}
	}
}
