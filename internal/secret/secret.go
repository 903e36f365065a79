// Package secret finds passwords, keys and tokens in text. The screen, the findings
// and a scrubbed copy all use these rules, so they cannot disagree.
//
// A secret is known by the name that it stands under (names.go), by the form in which
// it is written (forms.go), by its own shape (tokens.go), or because the recording gives
// it away in another place (known.go).
package secret

import (
	"slices"
	"strings"
)

// Masked stands in for a secret. It does not give away the length.
const Masked = "••••••••"

// Removed stands in for what a copy or a report has lost.
const Removed = "[removed]"

// A Span is where a secret starts and ends in a text, in bytes.
type Span struct{ From, To int }

// Find returns the secrets in a text, in order and without overlap. name is that of the
// field, variable or property that holds the text, and may be empty.
func Find(name, text string) []Span { return (*Known)(nil).Find(name, text) }

// Mask returns a text with [Masked] in the place of each secret.
func Mask(name, text string) string { return (*Known)(nil).Mask(name, text) }

// Replace returns a text with each span replaced by what standIn makes of it.
func Replace(text string, spans []Span, standIn func(secret string) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.From])
		out.WriteString(standIn(text[span.From:span.To]))
		done = span.To
	}
	out.WriteString(text[done:])
	return out.String()
}

// merge sorts spans, and joins those that overlap.
func merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.From - b.From })
	merged := spans[:0]
	for _, span := range spans {
		last := len(merged) - 1
		if last >= 0 && span.From < merged[last].To {
			merged[last].To = max(merged[last].To, span.To)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
