package document

import (
	"regexp"
	"strings"
)

// Markdown writes the document as GitHub reads it. Its headings start at the second
// level, as it usually goes into a ticket that has a title.
func (d Document) Markdown() string {
	var out strings.Builder
	for i, block := range d.Blocks {
		if i > 0 {
			out.WriteByte('\n')
		}
		block.markdown(&out)
	}
	return out.String()
}

func (h Heading) markdown(out *strings.Builder) {
	out.WriteString(strings.Repeat("#", h.Level+1) + " " + inline(h.Spans) + "\n")
}

func (p Paragraph) markdown(out *strings.Builder) { out.WriteString(inline(p) + "\n") }

func (l List) markdown(out *strings.Builder) {
	for _, item := range l {
		out.WriteString("- " + inline(item) + "\n")
	}
}

func (c CodeBlock) markdown(out *strings.Builder) {
	text := strings.Join(c.Lines(), "\n")
	fence := fenceFor(text, "```")
	out.WriteString(fence + "\n" + text + "\n" + fence + "\n")
}

func (s Stack) markdown(out *strings.Builder) { CodeBlock(strings.Join(s, "\n")).markdown(out) }

func (t Table) markdown(out *strings.Builder) {
	line := func(cell func(i int, column Column) string) {
		for i, column := range t.Columns {
			out.WriteString("| " + cell(i, column) + " ")
		}
		out.WriteString("|\n")
	}
	line(func(_ int, column Column) string { return escape(OneLine(column.Label)) })
	line(func(_ int, column Column) string {
		if column.Numeric {
			return "---:"
		}
		return "---"
	})
	for _, row := range t.Rows {
		line(func(i int, column Column) string {
			if column.Code {
				return strings.ReplaceAll(codeSpan(OneLine(row[i])), "|", `\|`)
			}
			return escape(OneLine(row[i]))
		})
	}
}

// blockMarker matches what would start a list or a rule.
var blockMarker = regexp.MustCompile(`^(?:[-+=]|\d+[.)](?: |$))`)

func inline(spans []Span) string {
	var out strings.Builder
	for _, span := range joined(spans) {
		text := OneLine(span.Text)
		switch span.Style {
		case CodeStyle:
			out.WriteString(codeSpan(text))
		case StrongStyle:
			out.WriteString(strong(text))
		default:
			out.WriteString(escape(text))
		}
	}
	line := strings.TrimSpace(out.String())
	if marker := strings.TrimSpace(blockMarker.FindString(line)); marker != "" {
		last := len(marker) - 1
		return line[:last] + `\` + line[last:]
	}
	return line
}

// joined makes one span of neighbours in the same style, whose markers would run together.
func joined(spans []Span) (result []Span) {
	for _, span := range spans {
		if span.Style != CodeStyle && span.Style != StrongStyle {
			span.Style = PlainStyle
		}
		last := len(result) - 1
		switch {
		case span.Text == "":
		case last >= 0 && result[last].Style == span.Style:
			result[last].Text += span.Text
		default:
			result = append(result, span)
		}
	}
	return result
}

// strong keeps spaces outside the markers, where Markdown needs them.
func strong(text string) string {
	inner := strings.TrimSpace(text)
	if inner == "" {
		return text
	}
	before, after, _ := strings.Cut(text, inner)
	return before + "**" + escape(inner) + "**" + after
}

func codeSpan(text string) string {
	if strings.TrimSpace(text) == "" {
		return text
	}
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor returns a run of backquotes that text does not contain.
func fenceFor(text, shortest string) string {
	longest, run := 0, 0
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(len(shortest), longest+1))
}

var unlink = strings.NewReplacer("://", `\://`, "www.", `www\.`)

// escape keeps text from becoming markup or a link.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|#~&!$@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return unlink.Replace(out.String())
}
