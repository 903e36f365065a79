package events

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// Neighbours in a sorted table can lie in as many chunks. Decoding a block
	// of rows around the window spares the next scrolls from reading them again.
	blockSize   = 1024
	widestBlock = 16 << 10 // cells
)

// pageSize is large enough that the sample mostly finds a far-off row in one scan.
func pageSize(events int64) int { return int(min(max(events/32, 32<<10), 256<<10)) }

// A listing is the table that was last asked for.
type listing struct {
	question string // without its window
	order    order
	block    protocol.EventWindow
}

// List answers with a window of the sorted events of a type.
func List(ctx context.Context, open store.Slots, q protocol.ListEvents) (protocol.EventWindow, error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return protocol.EventWindow{}, err
	}
	first, count := max(q.First, 0), min(max(q.Count, 0), blockSize)
	q.First, q.Count = 0, 0

	// Other questions run in between, so work on a copy.
	type key struct{}
	last := store.Memo(rec, key{}, func() *listing { return new(listing) })
	l := *last
	if question := string(protocol.Marshal(q)); l.question != question {
		l = listing{question: question, order: newOrder(rec, q)}
		if err := l.order.load(ctx, nil); err != nil {
			return protocol.EventWindow{}, err
		}
		*last = l
	}
	first = min(first, l.order.total)
	end := min(first+count, l.order.total)
	if first < l.block.First || end > l.block.First+len(l.block.Rows) {
		if err := l.decode(ctx, first, end); err != nil {
			return protocol.EventWindow{}, err
		}
		*last = l
	}
	from, to := first-l.block.First, end-l.block.First
	return protocol.EventWindow{Total: l.order.total, First: first, Rows: l.block.Rows[from:to], Refs: l.block.Refs[from:to]}, nil
}

func newOrder(rec *store.Recording, q protocol.ListEvents) order {
	scope := store.Scope{Selection: q.Selection, Types: append([]string{q.Type}, q.Others...)}
	return order{rec: rec, scope: scope, by: q.SortBy, descending: q.Descending, pageSize: pageSize(rec.Info.Count(scope.Types...))}
}

// EachRow visits every row that List would give a window of, with its texts whole.
func EachRow(ctx context.Context, rec *store.Recording, q protocol.ListEvents, visit func([]protocol.Value) error) error {
	o := newOrder(rec, q)
	const mostCells = 1 << 20
	size := max(min(o.pageSize/4, mostCells/max(len(Columns(rec, o.scope.Types...)), 1)), 1)
	err := o.load(ctx, nil)
	for first := 0; first < o.total && err == nil; first += size {
		var block protocol.EventWindow
		block, err = o.window(ctx, first, size, math.MaxInt)
		for i := 0; i < len(block.Rows) && err == nil; i++ {
			err = visit(block.Rows[i])
		}
	}
	return err
}

// decode makes the block hold the rows from first to end, and some on either side.
func (l *listing) decode(ctx context.Context, first, end int) (err error) {
	columns := Columns(l.order.rec, l.order.scope.Types...)
	size := max(min(blockSize, widestBlock/max(len(columns), 1)), end-first)
	l.block, err = l.order.window(ctx, max(first-(size-(end-first))/2, 0), size, protocol.LongestCell)
	return err
}

// window decodes rows chunk by chunk, and cuts texts to a length.
func (o *order) window(ctx context.Context, first, count, longest int) (none protocol.EventWindow, err error) {
	rec := o.rec
	var paths []string
	for _, column := range Columns(rec, o.scope.Types...) {
		paths = append(paths, column.Name)
	}
	row := filter.NewRow(rec, paths...)
	entries, err := o.rows(ctx, first, count)
	if err != nil {
		return none, err
	}
	block := protocol.EventWindow{First: first, Rows: make([][]protocol.Value, len(entries))}
	byChunk := make([]int, len(entries))
	for i := range entries {
		block.Refs, byChunk[i] = append(block.Refs, entries[i].ref), i
	}
	slices.SortFunc(byChunk, func(i, j int) int {
		return cmp.Or(int(block.Refs[i].Chunk-block.Refs[j].Chunk), int(block.Refs[i].Part-block.Refs[j].Part))
	})
	var b *store.Batch
	for _, i := range byChunk {
		ref := block.Refs[i]
		if b == nil || b.Ref(ref.Row) != ref {
			b, err = rec.BatchOf(ctx, ref)
			if err != nil {
				return none, err
			}
		}
		if err := row.Move(b, ref.Row); err != nil {
			return none, err
		}
		block.Rows[i] = make([]protocol.Value, len(paths))
		for column := range paths {
			block.Rows[i][column] = shortened(row.Value(column), longest)
		}
		if err := pace.Step(ctx); err != nil {
			return none, err
		}
	}
	return block, nil
}

// shortened cuts a text of more than limit bytes, and ends it in a note that says so.
func shortened(v protocol.Value, limit int) protocol.Value {
	if len(v.Text) > limit {
		v.Text = strings.ToValidUTF8(v.Text[:limit], "") + "… (cut from " + units.Plural(int64(utf8.RuneCountInString(v.Text)), "character") + ")"
	}
	return v
}
