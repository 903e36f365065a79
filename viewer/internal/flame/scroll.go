package flame

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// scroll keeps the distance from the root, which may be at either end of the scrolled element.
type scroll struct {
	box    ui.Box
	away   float64
	reveal int // one more than the row to bring into view

	// How the element stood after the last render.
	room, scrollTop float64
	upward          bool
}

// follow takes up what the user scrolled, and returns the height of the scrolled element.
func (s *scroll) follow(rows int, upward bool) (height float64) {
	height = max(float64(rows)*flamegraph.RowHeight, s.box.Height)
	if s.box.Height == 0 {
		return height
	}
	room := height - s.box.Height
	// A browser moves the scroll position itself when the room shrinks.
	if room == s.room && upward == s.upward && math.Abs(s.box.ScrollTop-s.scrollTop) >= 1 {
		s.away = s.flipped(s.box.ScrollTop)
	}
	if top := float64(s.reveal-1) * flamegraph.RowHeight; s.reveal > 0 && (top < s.away || top+flamegraph.RowHeight > s.away+s.box.Height) {
		if adjacent := top >= s.away-flamegraph.RowHeight && top <= s.away+s.box.Height; adjacent {
			s.away = min(max(s.away, top+flamegraph.RowHeight-s.box.Height), top)
		} else {
			s.away = math.Round(top - s.box.Height/3)
		}
	}
	s.reveal, s.room, s.upward, s.away = 0, room, upward, min(max(s.away, 0), room)
	s.scrollTop = s.flipped(s.away)
	if math.Abs(s.box.ScrollTop-s.scrollTop) >= 1 {
		s.box.ScrollTo(s.scrollTop)
	}
	return height
}

// flipped converts between the distances from the root and from the top.
func (s *scroll) flipped(distance float64) float64 {
	if s.upward {
		return s.room - distance
	}
	return distance
}
