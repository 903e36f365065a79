package flame

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
)

func TestScrollKeepsItsDistanceFromTheRoot(t *testing.T) {
	var s scroll
	s.box.Height = 10 * flamegraph.RowHeight
	check := func(when string, rows int, upward bool, wantAway, wantTop float64) {
		t.Helper()
		s.follow(rows, upward)
		if s.away != wantAway*flamegraph.RowHeight || s.box.ScrollTop != wantTop*flamegraph.RowHeight {
			t.Errorf("%s: %v rows from the root and %v from the top, want %v and %v", when, s.away/flamegraph.RowHeight, s.box.ScrollTop/flamegraph.RowHeight, wantAway, wantTop)
		}
	}
	check("at first", 100, true, 0, 90)
	s.box.ScrollTop = 70 * flamegraph.RowHeight
	check("scrolled", 100, true, 20, 70)
	check("with more rows", 200, true, 20, 170)
	check("turned over", 200, false, 20, 20)
	s.reveal = 31
	check("one row further", 200, false, 21, 21)
	check("with few rows", 5, false, 0, 0)
}
