package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/jfrscope/jfrscope/internal/document"
)

// StatusInterval is how often a status line is drawn. Work that is quicker shows none.
const StatusInterval = 300 * time.Millisecond

// A Status is the last line of a terminal, which says what long work is doing.
// It is safe for concurrent use, and writes no line unless it is on a terminal.
type Status struct {
	out    io.Writer
	screen Screen

	lock  sync.Mutex
	text  string
	began time.Time
	timer *time.Timer // nil while nothing is to be shown
	drawn int         // the width of what is on the line
}

// NewStatus returns a status that shows nothing yet.
func NewStatus(out io.Writer, screen Screen) *Status { return &Status{out: out, screen: screen} }

// Show sets the line's text.
func (s *Status) Show(text string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.text = document.OneLine(text)
	if s.timer == nil && s.screen.IsTerminal {
		s.began = time.Now()
		s.timer = time.AfterFunc(StatusInterval, s.draw)
	}
}

func (s *Status) draw() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.timer == nil {
		return
	}
	line := fmt.Sprintf("%s (%d s)", s.text, time.Since(s.began)/time.Second)
	line = runewidth.Truncate(line, max(s.screen.Width, narrowestScreen)-1, "…")
	s.erase()
	fmt.Fprint(s.out, line)
	s.drawn = width(line)
	s.timer.Reset(StatusInterval)
}

func (s *Status) erase() {
	if s.drawn > 0 {
		fmt.Fprint(s.out, "\r"+strings.Repeat(" ", s.drawn)+"\r")
		s.drawn = 0
	}
}

// Clear takes the line away until the next Show.
func (s *Status) Clear() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	s.erase()
}

// Say writes a message that stays, above the line.
func (s *Status) Say(message string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.erase()
	fmt.Fprintln(s.out, document.Visible(message))
}
