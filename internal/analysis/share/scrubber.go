package share

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/parser"
)

const (
	removed = secret.Removed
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

	numbers      map[string]map[string]int // by label and text
	fields       map[*parser.Field]*textField
	latestFields [256]knownField // by the field's index: an event's fields come in turn
	plainField   textField       // of free text, as most are
	remembered   int             // texts, in all fields
}

type knownField struct {
	field *parser.Field
	about *textField
}

// A textField is what the rules know of a field.
type textField struct {
	fieldRules
	scrubbed map[string]string // by the recorded text
}

type fieldRules struct {
	role       role
	secretName string // its name, if that is a secret's
	hasKey     bool   // another field names its value
	isProgram  bool   // it starts with the main class, or with a jar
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
		numbers: map[string]map[string]int{}, fields: map[*parser.Field]*textField{},
	}
	for _, pattern := range options.Patterns {
		if strings.Trim(pattern, "* ") == "" {
			return nil, errors.New("a pattern needs some text besides *")
		}
		s.patterns = append(s.patterns, strings.Split(lowerInPlace(pattern), "*"))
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
		example := s.known.secrets.Mask("", event.Field(d.example).Text())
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
	about := s.about(owner, field)
	if text == "" || about.role == fixedWords && s.patterns == nil {
		return text
	}
	scrubbed, known := about.scrubbed[text]
	if known {
		return scrubbed
	}
	spans := s.find(about, text)
	if about.isProgram {
		spans = sparingMainClass(spans, text)
	}
	scrubbed = s.replace(text, slices.Clone(spans))
	if s.report != nil {
		s.note(owner.ModernName+" "+field.Name, about.role, spans, text, scrubbed)
	}
	if len(text) <= longestRemembered {
		s.remember(about, text, scrubbed)
	}
	return scrubbed
}

func (s *scrubber) remember(about *textField, text, scrubbed string) {
	if s.remembered == maxRemembered {
		s.remembered = 0
		for _, each := range s.fields {
			each.scrubbed = nil
		}
	}
	if about.scrubbed == nil {
		about.scrubbed = map[string]string{}
	}
	about.scrubbed[text] = scrubbed
	s.remembered++
}

func (s *scrubber) about(owner *parser.Type, field *parser.Field) *textField {
	latest := &s.latestFields[field.Index%len(s.latestFields)]
	if latest.field == field {
		return latest.about
	}
	about := s.fields[field]
	if about == nil {
		_, value := pairOf(owner)
		about = &textField{fieldRules: fieldRules{role: roleOf(owner, field), hasKey: field == value}}
		about.isProgram = owner.ModernName == "jdk.JVMInformation" && field.Name == "javaArguments"
		if secret.IsName(field.Name) {
			about.secretName = field.Name
		}
		// Fields that the rules treat alike share what is remembered. A preview lists each field's texts.
		if s.report == nil && about.fieldRules == s.plainField.fieldRules {
			about = &s.plainField
		}
		s.fields[field] = about
	}
	*latest = knownField{field, about}
	return about
}

// find returns the sensitive parts, some of which may not be removed. They may overlap.
func (s *scrubber) find(field *textField, text string) (spans []span) {
	lower := lowerInPlace(text)
	for _, pattern := range s.patterns {
		spans = findPattern(spans, lower, pattern)
	}
	whole := func(kind protocol.Sensitive, label string) { spans = append(spans, span{0, len(text), kind, label}) }
	switch field.role {
	case fixedWords:
		return spans
	case argument:
		whole(protocol.SensitiveArguments, "")
	case message:
		whole(protocol.SensitiveMessages, "")
	case address:
		whole(protocol.SensitiveAddresses, "address")
	case userName:
		whole(protocol.SensitiveNames, "user")
	case certificate:
		whole(protocol.SensitiveNames, "certificate")
	case hostName:
		if isHostName(lower) {
			whole(protocol.SensitiveNames, "host")
		}
	}
	spans = s.known.findNames(spans, lower)
	spans = findHomes(spans, lower)
	if field.hasKey && s.known.underSecretKey[text] {
		whole(protocol.SensitivePasswords, "")
	}
	for _, found := range s.known.secrets.Find(field.secretName, text) {
		spans = append(spans, span{found.From, found.To, protocol.SensitivePasswords, ""})
	}
	if field.role == path {
		whole(protocol.SensitivePaths, "path")
		return spans
	}
	// Only a preview tells of what stays.
	if s.report != nil || s.options.Paths || s.options.Addresses {
		spans = findLocations(spans, text)
	}
	if field.role != version && (s.report != nil || s.options.Addresses) {
		spans = findIPs(spans, lower)
	}
	return spans
}

var mainClass = regexp.MustCompile(`^([\w.]+/)?(\w+\.)*[A-Z][\w$]*( |$)`)

// sparingMainClass treats the main class as code. It tells whose code is the application's, so a copy's figures depend on it.
func sparingMainClass(spans []span, text string) (kept []span) {
	end := len(mainClass.FindString(text))
	for _, found := range spans {
		if found.kind == protocol.SensitiveArguments || found.kind == protocol.SensitiveNames {
			found.from = max(found.from, end)
		}
		if found.from < found.to {
			kept = append(kept, found)
		}
	}
	return kept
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

// matchingTypes returns the event types whose names or descriptions match a pattern. A copy keeps those.
func (s *scrubber) matchingTypes(rec *store.Recording) (names []string) {
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		lower := lowerInPlace(strings.Join(append([]string{t.Recorded, t.Label, t.Description}, t.Category...), "\n"))
		if slices.ContainsFunc(s.patterns, func(pattern []string) bool { return findPattern(nil, lower, pattern) != nil }) {
			names = append(names, t.Name)
		}
	}
	return names
}
