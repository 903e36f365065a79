package terminal

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/internal/document"
)

// Visible returns a writer that spells out the control characters in what it passes on, for an export
// that goes to a terminal. Close writes what is left of a last character that was cut short.
func Visible(out io.Writer) io.WriteCloser { return &visibleWriter{out: out} }

type visibleWriter struct {
	out  io.Writer
	held []byte // the start of a character, or of a CR LF
}

func (w *visibleWriter) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	last := max(len(w.held)-1, 0)
	for last > 0 && last > len(w.held)-utf8.UTFMax && !utf8.RuneStart(w.held[last]) {
		last--
	}
	if utf8.FullRune(w.held[last:]) && w.held[last] != '\r' {
		last = len(w.held)
	}
	return len(p), w.pass(last)
}

func (w *visibleWriter) Close() error { return w.pass(len(w.held)) }

func (w *visibleWriter) pass(count int) error {
	text := strings.ReplaceAll(string(w.held[:count]), "\r\n", "\n")
	w.held = append(w.held[:0], w.held[count:]...)
	_, err := io.WriteString(w.out, document.Visible(text))
	return err
}
