// Package document holds a result as headings, paragraphs and tables, apart from how it
// is written. Whoever words a result builds a Document; [Document.Markdown] and package
// terminal write it, and see to it that a recording's text stays text.
package document

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Document is a list of blocks. The zero Document is empty, and ready to be added to.
type Document struct{ Blocks []Block }

// A Block is a Heading, a Paragraph, a List, a CodeBlock, a Stack or a Table.
type Block interface{ markdown(out *strings.Builder) }

// A Heading of level 1 names the document, of level 2 a part of it, and of level 3 one
// entry, such as a finding. A terminal indents what follows an entry's heading.
type Heading struct {
	Level int
	Spans []Span
}

// A Paragraph is running text.
type Paragraph []Span

// A List has a bullet for each item.
type List []Paragraph

// A CodeBlock keeps its lines as they are, as a command to copy needs.
type CodeBlock string

// A Stack has a line for each frame. A narrow terminal shortens the names.
type Stack []string

// A Table has a text for each column in each row.
type Table struct {
	Columns []Column
	Rows    [][]string
}

// A Column heads a column of a Table.
type Column struct {
	Label   string
	Numeric bool // aligned to the right, and never cut
	Code    bool // Java names or paths, whose end matters most
}

// A Span is plain text in one style. No character of it is markup.
type Span struct {
	Text  string
	Style Style
}

// A Style says how a Span stands out.
type Style uint8

// The styles. The last three are in the order of protocol.Severity.
const (
	PlainStyle Style = iota
	StrongStyle
	CodeStyle
	MutedStyle
	InfoStyle
	WarningStyle
	CriticalStyle
)

// Text returns a span of running text.
func Text(text string) Span { return Span{text, PlainStyle} }

// Strong returns a span that stands out.
func Strong(text string) Span { return Span{text, StrongStyle} }

// Code returns a span for a name or an expression.
func Code(text string) Span { return Span{text, CodeStyle} }

// Muted returns a span that matters less than what is around it.
func Muted(text string) Span { return Span{text, MutedStyle} }

// Badge returns a severity's name, to stand before a title. It has its colour on a terminal.
func Badge(severity protocol.Severity) Span {
	name := severity.String()
	return Span{strings.ToUpper(name[:1]) + name[1:] + ": ", InfoStyle + Style(min(severity, protocol.Critical))}
}

// Prose returns the spans of a text in which what stands between backquotes is code.
func Prose(text string) (spans []Span) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			spans = append(spans, Code(part))
		} else {
			spans = append(spans, Text(part))
		}
	}
	return spans
}

// Add adds blocks to the end.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Heading adds a [Heading].
func (d *Document) Heading(level int, spans ...Span) { d.Add(Heading{level, spans}) }

// Paragraph adds a [Paragraph].
func (d *Document) Paragraph(spans ...Span) { d.Add(Paragraph(spans)) }

// IsControl reports whether a character would steer a terminal, or reorder the text around it.
func IsControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// Visible returns valid UTF-8 in which each control character but the line feed and
// the tab is spelt as in Java source.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var breaksToSpaces = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ", "\u2028", " ", "\u2029", " ")

// OneLine is [Visible] for text that must stay on its line.
func OneLine(text string) string { return Visible(breaksToSpaces.Replace(text)) }

// Lines returns the block's lines, with their control characters made visible.
func (c CodeBlock) Lines() []string {
	text := strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(string(c))
	return strings.Split(Visible(strings.TrimRight(text, "\n")), "\n")
}
