package sourceview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A finder searches the file. The browser's own search cannot, as only the lines on screen have elements.
type finder struct {
	field  widget.Search
	text   *source.Text
	sought string
	lines  []int // that match
}

func (s *finder) render(v *view, f file) *ui.Node {
	if f.text == nil {
		return nil
	}
	s.find(f.text, v.state.Search)
	at, onMatch := slices.BinarySearch(s.lines, f.frame.Line)
	s.field.Status = ""
	switch {
	case onMatch:
		s.field.Status = strconv.Itoa(at+1) + " of " + strconv.Itoa(len(s.lines))
	case s.sought != "":
		s.field.Status = units.Plural(int64(len(s.lines)), "line")
	}
	s.field.Step = func(direction int) {
		s.find(f.text, v.state.Search) // Enter may come before the frame that follows the last letter
		next, onMatch := slices.BinarySearch(s.lines, v.listing.selected)
		if onMatch || direction < 0 {
			next += direction
		}
		if len(s.lines) > 0 {
			v.listing.choose(v, f, s.lines[(next+len(s.lines))%len(s.lines)])
		}
	}
	return s.field.Render(v.app, "Search the file", &v.state.Search)
}

func (s *finder) find(text *source.Text, sought string) {
	if s.text == text && s.sought == sought {
		return
	}
	s.text, s.sought, s.lines = text, sought, nil
	sought = strings.ToLower(sought)
	for i, line := range text.Lines {
		if sought != "" && strings.Contains(strings.ToLower(line), sought) {
			s.lines = append(s.lines, i+1)
		}
	}
}

func (s *finder) matches(line int) bool {
	_, found := slices.BinarySearch(s.lines, line)
	return found
}
