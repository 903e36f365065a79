package query

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A histogram counts values between round edges: powers of two for sizes, and otherwise 1, 2, 5, 10.
type histogram struct {
	path   *filter.Path
	column protocol.Column
	edges  []int64
	counts []int64
}

func newHistogram(path *filter.Path, column protocol.Column) *histogram {
	edges := []int64{math.MinInt64, 0}
	if column.Unit == protocol.Bytes {
		for power := range 63 {
			edges = append(edges, 1<<power)
		}
	} else {
		for decade, i := int64(1), 0; i < 19; decade, i = decade*10, i+1 {
			edges = append(edges, decade, 2*decade, 5*decade)
		}
	}
	return &histogram{path: path, column: column, edges: edges, counts: make([]int64, len(edges))}
}

func (h *histogram) add(b *store.Batch) error {
	reader, err := h.path.Bind(b)
	if reader == nil || !reader.IsNumber() {
		return err
	}
	for _, row := range b.Rows {
		v := reader.At(row)
		n := v.Int()
		switch {
		case v.Kind == protocol.Missing:
			continue
		case v.Kind == protocol.Float:
			n = int64(math.Floor(min(max(v.Float(), -6e18), 6e18)))
		case v.Kind == protocol.Uint && n < 0:
			n = math.MaxInt64
		}
		bin, isEdge := slices.BinarySearch(h.edges, n)
		if !isEdge {
			bin--
		}
		h.counts[bin]++
	}
	return nil
}

// bins runs from the first that has values to the last.
func (h *histogram) bins() (bins []protocol.Bin) {
	used := 0
	for i, count := range h.counts {
		if count == 0 && bins == nil {
			continue
		}
		bin := protocol.Bin{From: h.edges[i], To: math.MaxInt64, Count: count}
		if i > 0 {
			bin.Where = protocol.Compare(h.column, ">=", protocol.IntValue(bin.From))
		}
		if i+1 < len(h.edges) {
			bin.To = h.edges[i+1]
			bin.Where = protocol.And(bin.Where, protocol.Compare(h.column, "<", protocol.IntValue(bin.To)))
		}
		bins = append(bins, bin)
		if count > 0 {
			used = len(bins)
		}
	}
	return bins[:used]
}
