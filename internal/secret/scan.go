package secret

import (
	"regexp"
	"strings"
	"sync"
)

// Package regexp reads some megabytes a second, and a recording can hold gigabytes of text.
// So one quick pass looks for hints, such as "pass" and "://", and a rule is tried only there.

// A rule finds secrets where one of its hints starts.
type rule struct {
	hints     string // in lower case, parted by spaces; each has two characters or more
	wordStart bool   // a hint counts only at the start of a word
	// find returns an empty span if there is no secret, and where to go on looking.
	find func(text string, at int) (found Span, next int)
}

type hint struct {
	text string
	rule int
}

type hintIndex struct {
	rules   []rule
	byStart [1 << 10][]hint
	// mayStart goes by three characters, and so rules out nearly every place in one step.
	mayStart [1 << 15]bool
}

// bucket hashes two characters in any case.
func bucket(a, b byte) int { return int(a&31)<<5 | int(b&31) }

var index = sync.OnceValue(func() *hintIndex {
	index := &hintIndex{rules: append(forms(), tokens()...)}
	for i, r := range index.rules {
		for text := range strings.FieldsSeq(r.hints) {
			start := bucket(text[0], text[1])
			index.byStart[start] = append(index.byStart[start], hint{text, i})
			for third := range byte(32) {
				if len(text) == 2 || text[2]&31 == third {
					index.mayStart[start<<5|int(third)] = true
				}
			}
		}
	}
	return index
})

// scan returns what the rules find, in any order.
func scan(text string) (spans []Span) {
	index := index()
	var next []int // by rule; it keeps the work linear
	for at := index.nextCandidate(text, 0); at+1 < len(text); at = index.nextCandidate(text, at+1) {
		for _, h := range index.byStart[bucket(text[at], text[at+1])] {
			r := &index.rules[h.rule]
			if !hasHint(text[at:], h.text) || r.wordStart && isWordAt(text, at-1) || next != nil && at < next[h.rule] {
				continue
			}
			if next == nil {
				next = make([]int, len(index.rules))
			}
			var found Span
			found, next[h.rule] = r.find(text, at)
			if found.To > found.From && !isPlaceholder(text[found.From:found.To]) {
				spans = append(spans, found)
			}
		}
	}
	return spans
}

// nextCandidate returns the first place from at on where a hint may start.
func (index *hintIndex) nextCandidate(text string, at int) int {
	if at+2 >= len(text) {
		return at
	}
	three := bucket(text[at], text[at+1])
	for ; at+2 < len(text); at++ {
		three = (three<<5 | int(text[at+2]&31)) & (len(index.mayStart) - 1)
		if index.mayStart[three] {
			break
		}
	}
	return at
}

func hasHint(text, hint string) bool {
	if len(text) < len(hint) {
		return false
	}
	for i := range len(hint) {
		if text[i]|0x20 != hint[i]|0x20 {
			return false
		}
	}
	return true
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }
func isDigit(b byte) bool  { return b-'0' < 10 }

func isWordAt(text string, i int) bool {
	return i >= 0 && i < len(text) && (isLetter(text[i]) || isDigit(text[i]))
}

// A pattern is a regular expression that is compiled when it is first needed.
type pattern func() *regexp.Regexp

func compile(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// anchored returns a pattern that matches only at the start. Its groups are the
// alternative places of the secret.
func anchored(expression string) pattern { return compile(`^(?:` + expression + `)`) }

// at returns the first group that matches from a place on, or else an empty span at that place.
func (p pattern) at(text string, from int) Span {
	groups := p().FindStringSubmatchIndex(text[from:])
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return Span{from + groups[i], from + groups[i+1]}
		}
	}
	return Span{from, from}
}

// matching returns a rule's find for an expression that starts with the hint.
func matching(expression string) func(text string, at int) (Span, int) {
	p := anchored(expression)
	return func(text string, at int) (Span, int) {
		found := p.at(text, at)
		return found, found.To
	}
}

// These stand where a secret would, and are none: a parameter of SQL, a variable, a mask.
var placeholder = compile(`^(?:(?i:true|false|null|none|nil|undefined|n/a)|\?\d*|\$\d{1,3}|[$#]\{[\w.-]*\}?|\{\}|\[\]|\*+|` +
	Masked + `.*|[\[<](?i:removed|redacted|hidden|masked|protected)[\]>]?)$`)

func isPlaceholder(value string) bool { return len(value) <= 200 && placeholder().MatchString(value) }
