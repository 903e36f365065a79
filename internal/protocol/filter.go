package protocol

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// CheckFilter asks what a filter means, and how it could go on at the caret.
// All positions are byte offsets into Text.
type CheckFilter struct {
	Expects[FilterFacts]
	Slot  Slot
	Text  string
	Caret int
	Zone  string   // of the times of day that the user sees, if they see any: "UTC+01:00"
	Types []string // complete the fields of these types only; none means all
}

// FilterFacts describes a filter.
type FilterFacts struct {
	Text                   string // the filter to apply: each time of day has its zone. A problem's place is in this text
	Problem                string // empty if the filter is sound
	ProblemFrom, ProblemTo int
	PlainText              bool
	Types                  []string // the event types that it narrows; it leaves all others alone

	Completions              []Column // Name is what to insert
	CompleteFrom, CompleteTo int      // what a completion replaces
}

// Narrows reports whether the filter applies to any of the event types.
func (f *FilterFacts) Narrows(types ...string) bool {
	return slices.ContainsFunc(types, func(name string) bool { return slices.Contains(f.Types, name) })
}

// Equals spells the filter that keeps the events whose field has exactly this value.
func Equals(column Column, v Value) string {
	if strings.Contains(v.Text, "*") && !strings.HasSuffix(column.Name, ".pool") { // after =, it would stand for any text
		return Compare(column, "===", v)
	}
	return Compare(column, "=", v)
}

// RelatedPath spells the path of a field of another event: one that encloses this one on its thread or,
// with keys, one whose key has the value of this one's.
func RelatedPath(field, eventType, ownKey, theirKey string) string {
	path := field + "@" + eventType
	switch ownKey {
	case "":
		return path
	case theirKey:
		return path + "[" + ownKey + "]"
	default:
		return path + "[" + ownKey + ":" + theirKey + "]"
	}
}

// Compare spells a comparison of a field with a value, without rounding it.
func Compare(column Column, operator string, v Value) string {
	return column.Name + " " + operator + " " + literal(v, column.Unit)
}

func literal(v Value, unit Unit) string {
	switch {
	case v.Kind == Missing:
		return "missing"
	case v.Kind == Text:
		return Quote(v.Text)
	case v.Kind == Bool:
		return strconv.FormatBool(v.Bits != 0)
	case v.Kind == Float && (unit == Duration || unit == Instant):
		return strconv.FormatFloat(v.Float(), 'g', -1, 64) + "ns"
	case v.Kind == Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case v.Kind == Uint && unit == Address:
		return "0x" + strconv.FormatUint(v.Bits, 16)
	case v.Kind == Uint:
		return strconv.FormatUint(v.Bits, 10)
	case unit == Duration || unit == Instant:
		return timeLiteral(v.Int())
	default:
		return strconv.FormatInt(v.Int(), 10)
	}
}

func timeLiteral(n Nanos) string {
	if n == math.MaxInt64 {
		return "forever"
	}
	suffixes := []string{"ns", "us", "ms", "s"}
	for len(suffixes) > 1 && n%1000 == 0 {
		n, suffixes = n/1000, suffixes[1:]
	}
	return strconv.FormatInt(n, 10) + suffixes[0]
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Quote spells text as a string of the filter language. Alone, that is a search for it.
func Quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// And spells the filter that keeps what all of the filters keep. Empty ones are left out.
func And(filters ...string) string {
	var parts []string
	for _, filter := range filters {
		filter = strings.TrimFunc(filter, IsBlank)
		if filter != "" && !slices.Contains(parts, filter) {
			parts = append(parts, filter)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	for i, part := range parts {
		if IsPlainText(part) {
			parts[i] = Quote(part)
		} else if strings.Contains(part, "|") || slices.Contains(wordsOf(part), "or") {
			parts[i] = "(" + part + ")"
		}
	}
	return strings.Join(parts, " and ")
}

// IsBlank reports whether r is space in a filter, as are the invisible characters that come along with pasted text.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// FilterQuotes are the characters that start a string: straight, curly and low quotes, and guillemets.
const FilterQuotes = "\"'`“”„‘’«"

// IsPlainText reports whether a filter is text to search for, and not an expression.
func IsPlainText(filter string) bool {
	filter = strings.ReplaceAll(strings.ReplaceAll(filter, "<init>", ""), "<clinit>", "")
	// An apostrophe within a word is no quote.
	if strings.ContainsAny(filter, "=<>~≠≤≥\"“”„«") || strings.Contains(filter, "&&") || strings.Contains(filter, "||") {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(filter), IsBlank)
	for i, word := range words {
		if strings.IndexAny(word, FilterQuotes) == 0 || i == 0 && word[0] == '!' || len(words) > 1 && isKeyword(words, i) {
			return false
		}
	}
	return !strings.Contains(filter, "('")
}

// isKeyword reports whether a word stands where only an expression would have it.
func isKeyword(words []string, i int) bool {
	last := i == len(words)-1
	afterField := i == 1 || i == 2 && words[1] == "not"
	switch word := words[i]; word {
	case "and", "or":
		return true
	case "not":
		return i == 0
	case "missing":
		return last
	case "null": // but not in "the name of this order is null"
		return last && i <= 3 && i > 1 && words[1] == "is"
	case "in":
		return afterField && !last && words[i+1][0] == '('
	case "like":
		return afterField && !last && strings.Contains(words[i+1], "%")
	default:
		return afterField && strings.HasPrefix(word, "in(")
	}
}

func wordsOf(filter string) []string {
	return strings.FieldsFunc(strings.ToLower(filter), func(r rune) bool { return !unicode.IsLetter(r) })
}
