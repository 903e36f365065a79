package widget

import (
	"math"

	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Browsers cap an element's height at some millions of pixels. A taller table gets
// a scroll bar to scale, and keeps its true position itself, so that the wheel and
// the keys still move by rows.
const tallest = 4 << 20

const overscan = 6 // rows beyond each edge, for scrolling between frames

type scroll struct {
	box       ui.Box
	top       float64 // the true position
	scrollTop float64 // the element's position that stands for top
	height    float64 // of the scrolled element
	count     int
	reveal    int // one more than the place to scroll to
	serial    int
}

func (s *scroll) id(a *app.App) int {
	if s.serial == 0 {
		s.serial = a.Serial()
	}
	return s.serial
}

func (s *scroll) scaled() bool { return float64(s.count)*RowHeight > tallest }

func (s *scroll) room() float64 { return max(s.box.Height-RowHeight, RowHeight) }

// ratio returns the true pixels per scrolled pixel.
func (s *scroll) ratio() float64 {
	if !s.scaled() {
		return 1
	}
	return (float64(s.count)*RowHeight - s.room()) / (tallest - s.room())
}

func (s *scroll) moveTo(top float64) {
	s.top = max(0, min(top, float64(s.count)*RowHeight-s.room()))
	s.scrollTop = math.Round(s.top / s.ratio())
	s.box.ScrollTo(s.scrollTop)
}

func (s *scroll) wheel(e *ui.Event) {
	if !e.Mod && !e.Shift && math.Abs(e.DeltaY) > math.Abs(e.DeltaX) {
		e.Consume()
		s.moveTo(s.top + e.DeltaY)
	}
}

// sync takes up what the user scrolled.
func (s *scroll) sync() {
	if !s.scaled() || math.Abs(s.box.ScrollTop-s.scrollTop) >= 1 {
		s.scrollTop, s.top = s.box.ScrollTop, s.box.ScrollTop*s.ratio()
	}
	s.top = max(0, min(s.top, float64(s.count)*RowHeight-s.room()))
}

// follow returns the places in view, and where in the scrolled element the first one goes.
func (s *scroll) follow(count int) (first, end int, offset float64) {
	s.count, s.height = count, min(float64(count)*RowHeight, tallest)
	s.sync()
	if s.reveal > 0 && s.box.Height > 0 {
		rowTop := float64(s.reveal-1) * RowHeight
		if top := min(max(s.top, rowTop+RowHeight-s.room()), rowTop); top != s.top {
			s.moveTo(top)
		}
		s.reveal = 0
	}
	first = min(max(int(s.top/RowHeight)-overscan, 0), count)
	end = min(int((s.top+s.room())/RowHeight)+1+overscan, count)
	return first, end, s.scrollTop - (s.top - float64(first)*RowHeight)
}

// Window returns the rows to fetch: those in view and some around them. It changes
// only every so many rows, so it can go straight into a question. Call it before Render.
func (t *Table) Window() (first, count int) {
	const block = 64
	t.sync()
	top := int(t.top / RowHeight)
	if t.reveal > 0 && (t.reveal <= top || t.reveal > top+int(t.room()/RowHeight)+1) {
		top = t.reveal - 1
	}
	return max(top/block-1, 0) * block, (int(t.room()/RowHeight)/block + 3) * block
}
