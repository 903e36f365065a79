package terminal

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrscope/jfrscope/internal/document"
)

const (
	widestProse     = 100 // longer lines are hard to read, however wide the screen
	narrowestScreen = 20
	entryIndent     = "  "
)

// Text writes a document for a screen. No control character of the document gets through.
func Text(d document.Document, screen Screen) string {
	if screen.Width != 0 {
		screen.Width = max(screen.Width, narrowestScreen)
	}
	w := &writer{Screen: screen}
	for i, block := range d.Blocks {
		_, isHeading := block.(document.Heading)
		if i > 0 && (isHeading || w.indent == "") {
			w.out.WriteByte('\n')
		}
		w.block(block)
	}
	return w.out.String()
}

type writer struct {
	Screen
	out    strings.Builder
	indent string // within an entry, whose blocks follow each other without a gap
}

func (w *writer) block(block document.Block) {
	switch block := block.(type) {
	case document.Heading:
		w.heading(block)
	case document.Paragraph:
		w.wrap(block, w.indent, w.indent)
	case document.List:
		for _, item := range block {
			w.wrap(item, w.indent+"- ", w.indent+"  ")
		}
	case document.CodeBlock: // it is there to be copied, so the terminal may wrap it but we do not
		for _, line := range block.Lines() {
			w.line(w.indent + "    " + line)
		}
	case document.Stack:
		for _, frame := range block {
			frame = document.OneLine(frame)
			if w.Width != 0 {
				frame = shortenName(frame, w.Width-len(w.indent)-4)
			}
			w.line(w.indent + "    " + w.styled(frame, document.CodeStyle))
		}
	case document.Table:
		w.table(block)
	}
}

func (w *writer) heading(heading document.Heading) {
	spans := slices.Clone(heading.Spans)
	for i := range spans {
		if spans[i].Style == document.PlainStyle {
			spans[i].Style = document.StrongStyle
		}
	}
	w.indent = ""
	if heading.Level >= 3 {
		w.indent = entryIndent
	}
	w.wrap(spans, "", w.indent)
}

func (w *writer) line(text string) { w.out.WriteString(strings.TrimRight(text, " ") + "\n") }

var escapes = map[document.Style]string{
	document.StrongStyle: "1", document.CodeStyle: "36", document.MutedStyle: "2",
	document.InfoStyle: "1;34", document.WarningStyle: "1;33", document.CriticalStyle: "1;31",
}

func (w *writer) styled(text string, style document.Style) string {
	if !w.Colour || text == "" || style == document.PlainStyle {
		return text
	}
	return "\x1b[" + escapes[style] + "m" + text + "\x1b[0m"
}

// wrap writes running text, after first on its first line and after rest on the others.
func (w *writer) wrap(spans []document.Span, first, rest string) {
	room := widestProse
	if w.Width != 0 {
		room = min(w.Width, widestProse)
	}
	line, used := first, len(first)
	newLine := func() {
		w.line(line)
		line, used = rest, len(rest)
	}
	for i, word := range wordsOf(spans) {
		switch {
		case i == 0:
		case used+1+word.width() > room:
			newLine()
		default:
			line, used = line+" ", used+1
		}
		for _, span := range word {
			// A word is broken only where the screen would break it anyway.
			for w.Width != 0 && used+width(span.Text) > w.Width {
				head := runewidth.Truncate(span.Text, w.Width-used, "")
				line += w.styled(head, span.Style)
				span.Text = span.Text[len(head):]
				newLine()
			}
			line += w.styled(span.Text, span.Style)
			used += width(span.Text)
		}
	}
	w.line(line)
}

// A word has no space in it, but may change its style.
type word []document.Span

func (spans word) width() (sum int) {
	for _, span := range spans {
		sum += width(span.Text)
	}
	return sum
}

func wordsOf(spans []document.Span) []word {
	words := []word{nil}
	for _, span := range spans {
		for i, part := range strings.Split(document.OneLine(span.Text), " ") {
			if i > 0 {
				words = append(words, nil)
			}
			if last := len(words) - 1; part != "" {
				words[last] = append(words[last], document.Span{Text: part, Style: span.Style})
			}
		}
	}
	return slices.DeleteFunc(words, func(w word) bool { return w == nil })
}

func width(text string) int { return runewidth.StringWidth(text) }

// shortenName fits a Java name or a path. It gives up its packages or folders first, and then its end.
func shortenName(name string, room int) string {
	rest := name
	for width(name) > room {
		qualified, _, _ := strings.Cut(rest, "(")
		at := strings.IndexAny(qualified, `./\`)
		if at < 0 || !strings.ContainsAny(qualified[at+1:], `./\`) {
			break
		}
		rest = rest[at+1:]
		name = "…" + rest
	}
	return runewidth.Truncate(name, room, "…")
}
