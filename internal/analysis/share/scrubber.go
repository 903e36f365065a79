package share

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

const (
	removed = "[removed]"
	// Texts already scrubbed are remembered, within bounds: most repeat.
	maxRemembered     = 1 << 14
	longestRemembered = 1 << 10
)

// A scrubber replaces the sensitive parts of strings.
type scrubber struct {
	options  protocol.Scrub
	patterns [][]string // in lower case, cut at each *
	known    knownWords
	report   *report // nil unless this is a preview

	numbers    map[string]map[string]int // by label and text
	roles      map[*parser.Field]role
	remembered map[fieldText]string
}

type fieldText struct {
	field *parser.Field
	text  string
}

// A span is a sensitive part of a string.
type span struct {
	from, to int
	kind     protocol.Sensitive
	// label, if set, makes a stand-in such as "[path 3]". The same text gets the
	// same number, so grouping by file or host still works in the copy.
	label string
}

func newScrubber(ctx context.Context, rec *store.Recording, options protocol.Scrub, seen *report) (*scrubber, error) {
	s := &scrubber{
		options: options, report: seen,
		numbers: map[string]map[string]int{}, roles: map[*parser.Field]role{}, remembered: map[fieldText]string{},
	}
	for _, pattern := range options.Patterns {
		if strings.Trim(pattern, "* ") == "" {
			return nil, errors.New("a pattern needs some text besides *")
		}
		s.patterns = append(s.patterns, strings.Split(foldCase(pattern), "*"))
	}
	if options.Secrets || seen != nil {
		return s, s.known.learn(ctx, rec)
	}
	return s, nil
}

func (s *scrubber) hasWork() bool {
	for kind := range protocol.SensitiveKinds {
		if s.options.Removes(kind) {
			return true
		}
	}
	return s.report != nil
}

// drops reports whether an event of a type that can be dropped is.
func (s *scrubber) drops(d *dropped, event parser.Event) bool {
	if s.report != nil {
		example := event.Field(d.example).Text()
		switch d.kind {
		case protocol.SensitiveProcesses:
			example, _, _ = strings.Cut(example, " ")
		case protocol.SensitiveDumps:
			example, _, _ = strings.Cut(example, "\n")
		}
		s.report.found[d.kind].add(example)
	}
	return s.options.Removes(d.kind)
}

func (s *scrubber) text(owner *parser.Type, field *parser.Field, text string) string {
	role, known := s.roles[field]
	if !known {
		role = roleOf(owner, field)
		s.roles[field] = role
	}
	if text == "" || role == fixedWords && s.patterns == nil {
		return text
	}
	scrubbed, known := s.remembered[fieldText{field, text}]
	if known {
		return scrubbed
	}
	spans := s.find(role, text)
	scrubbed = s.replace(text, slices.Clone(spans))
	if s.report != nil {
		s.report.note(owner.ModernName+" "+field.Name, role, spans, text, scrubbed, &s.options)
	}
	if len(s.remembered) == maxRemembered {
		clear(s.remembered)
	}
	if len(text) <= longestRemembered {
		s.remembered[fieldText{field, text}] = scrubbed
	}
	return scrubbed
}

// find returns every sensitive part, removed or not. They may overlap.
func (s *scrubber) find(role role, text string) (spans []span) {
	folded := foldCase(text)
	for _, pattern := range s.patterns {
		spans = findPattern(spans, folded, pattern)
	}
	whole := func(kind protocol.Sensitive, label string) { spans = append(spans, span{0, len(text), kind, label}) }
	switch role {
	case fixedWords:
		return spans
	case argument:
		whole(protocol.SensitiveArguments, "")
	case message:
		whole(protocol.SensitiveMessages, "")
	case address:
		whole(protocol.SensitiveAddresses, "address")
	case hostName:
		if isHostName(folded) {
			whole(protocol.SensitiveNames, "host")
		}
	}
	spans = s.known.find(spans, text, folded)
	spans = findHomes(spans, folded)
	for _, password := range vitals.Passwords(text) {
		spans = append(spans, span{password[0], password[1], protocol.SensitivePasswords, ""})
	}
	if role == path {
		whole(protocol.SensitivePaths, "path")
		return spans
	}
	spans = findLocations(spans, text)
	if role != version {
		spans = findIPs(spans, folded)
	}
	return spans
}

// replace goes by the spans of the original text, so that nothing is found in a
// stand-in, and no end of one span is left beside another's stand-in.
func (s *scrubber) replace(text string, spans []span) string {
	spans = slices.DeleteFunc(spans, func(found span) bool { return !s.options.Removes(found.kind) })
	if len(spans) == 0 {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	var out strings.Builder
	done := 0
	for _, found := range spans {
		if found.from >= done {
			out.WriteString(text[done:found.from])
			out.WriteString(s.standIn(found.label, text[found.from:found.to]))
		}
		done = max(done, found.to)
	}
	out.WriteString(text[done:])
	return out.String()
}

func (s *scrubber) standIn(label, text string) string {
	if label == "" {
		return removed
	}
	if s.numbers[label] == nil {
		s.numbers[label] = map[string]int{}
	}
	numbers := s.numbers[label]
	if numbers[text] == 0 {
		numbers[strings.Clone(text)] = len(numbers) + 1
	}
	return "[" + label + " " + strconv.Itoa(numbers[text]) + "]"
}

func (s *scrubber) matchesPattern(texts []string) bool {
	folded := foldCase(strings.Join(texts, "\n"))
	return slices.ContainsFunc(s.patterns, func(pattern []string) bool { return findPattern(nil, folded, pattern) != nil })
}
