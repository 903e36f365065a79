package secret

import (
	"slices"
	"strings"
)

// Anything shorter turns up in other text by chance.
const shortestKnown = 6

// Known holds the secrets that a recording gives away in one place, such as a variable,
// and that may turn up bare in any other. A nil or zero Known holds none.
type Known struct {
	secrets map[string]bool
	lengths map[string][]int // of the secrets, by their first shortestKnown bytes
	starts  [1 << 10]bool    // by bucket
}

// Learn remembers the secrets that [Find] finds.
func (k *Known) Learn(name, text string) {
	for _, span := range Find(name, text) {
		k.add(text[span.From:span.To])
	}
	// "Bearer abc" under a secret's name is a secret, and so is "abc" alone.
	for _, span := range scan(text) {
		k.add(text[span.From:span.To])
	}
}

func (k *Known) add(secret string) {
	if len(secret) < shortestKnown || k.secrets[secret] {
		return
	}
	if k.secrets == nil {
		k.secrets, k.lengths = map[string]bool{}, map[string][]int{}
	}
	secret = strings.Clone(secret)
	k.secrets[secret], k.starts[bucket(secret[0], secret[1])] = true, true
	start := secret[:shortestKnown]
	if !slices.Contains(k.lengths[start], len(secret)) {
		k.lengths[start] = append(k.lengths[start], len(secret))
	}
}

// With returns the secrets of both.
func (k *Known) With(other *Known) *Known {
	if k == nil {
		return other
	}
	both := new(Known)
	for _, known := range []*Known{k, other} {
		for secret := range known.secrets {
			both.add(secret)
		}
	}
	return both
}

// Find is like the function [Find], and also finds the known secrets.
func (k *Known) Find(name, text string) []Span {
	if IsValue(name, text) {
		return []Span{{0, len(text)}}
	}
	spans := scan(text)
	if k == nil || k.secrets == nil {
		return merge(spans)
	}
	for at := 0; at+shortestKnown <= len(text); at++ {
		if !k.starts[bucket(text[at], text[at+1])] {
			continue
		}
		for _, length := range k.lengths[text[at:at+shortestKnown]] {
			to := at + length
			if to <= len(text) && k.secrets[text[at:to]] && (!isPlainWord(text[at:to]) || standsAlone(text, at, to)) {
				spans = append(spans, Span{at, to})
			}
		}
	}
	return merge(spans)
}

// Mask is like the function [Mask], and also masks the known secrets.
func (k *Known) Mask(name, text string) string {
	return Replace(text, k.Find(name, text), func(string) string { return Masked })
}

// isPlainWord reports whether a secret could be part of a name or a number by chance. Masking
// a password "postgres" within org.postgresql.Driver would spoil the name, and give it away.
func isPlainWord(secret string) bool {
	const longest = 12
	isAll := func(is func(byte) bool) bool {
		return !slices.ContainsFunc([]byte(secret), func(b byte) bool { return !is(b) })
	}
	return len(secret) <= longest && (isAll(isLetter) || isAll(isDigit))
}

func standsAlone(text string, from, to int) bool {
	joins := func(i, beyond int) bool {
		return isWordAt(text, i) || isWordAt(text, beyond) && strings.IndexByte("._-$", text[i]) >= 0
	}
	return !joins(from-1, from-2) && !joins(to, to+1)
}
