package share

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	maxDistinct    = 1000
	maxExamples    = 50
	maxExampleSize = 300
)

// A report gathers what the preview shows.
type report struct {
	found     [protocol.SensitiveKinds]tally
	remaining []*tally
	byField   map[string]*tally
}

type tally struct {
	protocol.Texts
	isJDKs bool
	seen   map[string]bool
}

func (t *tally) add(text string) {
	if len(text) > maxExampleSize {
		text = strings.ToValidUTF8(text[:maxExampleSize], "") + "…"
	}
	switch {
	case t.seen[text]:
		return
	case t.Distinct == maxDistinct:
		t.More = true
		return
	case t.seen == nil:
		t.seen = map[string]bool{}
	}
	text = strings.Clone(text)
	t.seen[text], t.Distinct = true, t.Distinct+1
	if len(t.Examples) < maxExamples {
		t.Examples = append(t.Examples, text)
	}
}

// note records what was found in a string, and what is left of it.
func (s *scrubber) note(where string, role role, spans []span, text, scrubbed string) {
	r := s.report
	// Where a whole string goes, what else is in it is neither kept nor worth a mention.
	whole := slices.IndexFunc(spans, func(found span) bool { return found.to-found.from == len(text) && s.options.Removes(found.kind) })
	for i, found := range spans {
		switch {
		case whole >= 0 && i != whole && found.kind != protocol.SensitivePatterns:
		case found.kind == protocol.SensitivePasswords:
			r.found[found.kind].add("in " + where)
		case found.kind == protocol.SensitiveArguments:
			for word := range strings.FieldsSeq(s.known.secrets.Mask("", text)) {
				r.found[found.kind].add(optionName(word))
			}
		default:
			r.found[found.kind].add(s.example(found, spans, text))
		}
	}
	if role == fixedWords || whole >= 0 {
		return
	}
	left := r.byField[where]
	if left == nil {
		left = &tally{Texts: protocol.Texts{Where: where}, isJDKs: strings.HasPrefix(where, "jdk.")}
		if r.byField == nil {
			r.byField = map[string]*tally{}
		}
		r.byField[where], r.remaining = left, append(r.remaining, left)
	}
	left.add(scrubbed)
}

// example shows a kept span as the copy has it, and one that goes without the secrets in it.
func (s *scrubber) example(shown span, all []span, text string) string {
	kept := !s.options.Removes(shown.kind)
	var within []span
	for _, other := range all {
		other.from, other.to = max(other.from, shown.from)-shown.from, min(other.to, shown.to)-shown.from
		if other.from < other.to && (kept || other.kind == protocol.SensitivePasswords) {
			within = append(within, other)
		}
	}
	return s.replace(text[shown.from:shown.to], within)
}

// optionName keeps an argument's value off the screen, which others may see.
func optionName(argument string) string {
	name, _, hasValue := strings.Cut(argument, "=")
	switch {
	case argument[0] != '-':
		return "(a value)"
	case hasValue:
		return name + "=…"
	}
	return name
}

func (r *report) foundByKind() (found []protocol.Texts) {
	for i := range r.found {
		found = append(found, r.found[i].Texts)
	}
	return found
}

// remainingByField puts the application's own text first.
func (r *report) remainingByField() (remaining []protocol.Texts) {
	slices.SortFunc(r.remaining, func(a, b *tally) int { return strings.Compare(a.Where, b.Where) })
	for _, isJDKs := range []bool{false, true} {
		for _, left := range r.remaining {
			if left.isJDKs == isJDKs {
				remaining = append(remaining, left.Texts)
			}
		}
	}
	return remaining
}
