package share

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A shorter text of the recording turns up in a note by chance, unless it stands in quotes.
const shortestQuotation = 12

// A Bundle scrubs recordings, and texts about them, that are passed on together. A secret that
// one recording gives away goes from all, and a name has the same stand-in everywhere.
type Bundle struct {
	scrubber *scrubber
	events   int64
	types    []string // that match a pattern

	texts  string              // all that are to be scrubbed after the copies
	code   map[string]codeKind // the classes, packages and event types that they name
	quoted map[string]string   // what they quote of the recordings, and what the copies have in its place
}

type codeKind uint8

const (
	packageName codeKind = iota + 1
	className
	eventTypeName // no rule takes it out of a copy
)

var codeKinds = map[string]codeKind{"jdk.types.Package": packageName, "java.lang.Class": className}

// NewBundle learns from the recording and any baseline. texts holds all that will be given to [Bundle.Text].
func NewBundle(ctx context.Context, recordings store.Slots, options protocol.Scrub, texts []string) (*Bundle, error) {
	s, err := newScrubber(ctx, recordings[protocol.Current], options, &report{})
	if baseline := recordings[protocol.Baseline]; err == nil && baseline != nil {
		err = s.known.learn(ctx, baseline)
	}
	return &Bundle{scrubber: s, texts: strings.Join(texts, "\n"), code: map[string]codeKind{}, quoted: map[string]string{}}, err
}

// Copy writes the events of a range of a recording, and returns how many they are.
func (b *Bundle) Copy(ctx context.Context, rec *store.Recording, within protocol.Range, out io.Writer) (int64, error) {
	c := &copier{rec: rec, selection: protocol.Selection{Range: within}, scrubber: b.scrubber, observe: b.observe}
	c.write = func(chunk []byte) error {
		_, err := out.Write(chunk)
		return err
	}
	for i := range rec.Info.Types {
		c.types = append(c.types, rec.Info.Types[i].Name)
		b.noteCode(rec.Info.Types[i].Name, eventTypeName)
	}
	c.types = slices.Compact(c.types)
	err := c.copy(ctx)
	b.events += c.events
	b.types = append(b.types, b.scrubber.matchingTypes(rec)...)
	return c.events, err
}

func (b *Bundle) noteCode(name string, kind codeKind) {
	if name != "" && b.code[name] < kind && strings.Contains(b.texts, name) {
		b.code[strings.Clone(name)] = kind
	}
}

// observe is told of each string that is copied.
func (b *Bundle) observe(owner *parser.Type, field *parser.Field, text, scrubbed string) {
	if kind, isCode := codeKinds[owner.ModernName]; isCode {
		b.noteCode(strings.ReplaceAll(text, "/", "."), kind)
		return
	}
	// An argument may be the main class, or a word such as "true".
	if scrubbed == text || b.scrubber.about(owner, field).role == argument {
		return
	}
	if len(text) >= shortestQuotation && strings.Contains(b.texts, text) {
		b.quoted[strings.Clone(text)] = scrubbed
	}
	if literal := protocol.Quote(text); strings.Contains(b.texts, literal) {
		b.quoted[literal] = protocol.Quote(scrubbed)
	}
}

// Text scrubs a note, a filter or a name, once all is copied. It removes what the rules find in it, and
// what it quotes of text that the copies lost. As in a recording, code loses only the user's own patterns.
func (b *Bundle) Text(text string) string {
	if b.code[text] == eventTypeName {
		return text
	}
	if b.code[strings.TrimPrefix(text, protocol.PackageKey)] != 0 {
		return b.Code(text)
	}
	longestFirst := func(x, y string) int { return cmp.Or(len(y)-len(x), strings.Compare(x, y)) }
	var pairs []string
	for _, quotation := range slices.SortedFunc(maps.Keys(b.quoted), longestFirst) {
		pairs = append(pairs, quotation, b.quoted[quotation])
	}
	text = strings.NewReplacer(pairs...).Replace(text)
	spans := slices.DeleteFunc(b.scrubber.find(&textField{}, text), func(found span) bool {
		return found.kind == protocol.SensitiveNames && (b.isInCode(text, found) || isStandIn(text, found))
	})
	return b.scrubber.replace(text, spans)
}

// isStandIn is for a host that is called "host".
func isStandIn(text string, found span) bool {
	return strings.HasSuffix(text[:found.from], "[") && strings.HasPrefix(text[found.to:], " ") && text[found.from:found.to] == found.label
}

// isInCode reports whether a span lies in a qualified name, as the host "kafka" does in org.apache.kafka.Producer.send.
func (b *Bundle) isInCode(text string, found span) bool {
	for name, kind := range b.code {
		if kind == packageName && !strings.Contains(name, ".") {
			continue // it is a plain word
		}
		from := strings.LastIndex(text[:min(len(text), found.from+len(name))], name)
		to := from + len(name)
		if from >= 0 && kind == className && strings.HasPrefix(text[to:], ".") {
			for to++; inWord(text, to); { // its method
				to++
			}
		}
		if from >= 0 && found.to <= to {
			return true
		}
	}
	return false
}

// Name scrubs the name of a thread or a file, as the copies scrub any text.
func (b *Bundle) Name(text string) string {
	return b.scrubber.replace(text, b.scrubber.find(&textField{}, text))
}

// Code removes the user's own patterns alone.
func (b *Bundle) Code(text string) string {
	return b.scrubber.replace(text, b.scrubber.find(&textField{fieldRules: fieldRules{role: fixedWords}}, text))
}

// Source removes passwords and the user's own patterns from a source file. Every line stays in its place.
func (b *Bundle) Source(text string) string {
	var spans []span
	for _, found := range b.scrubber.find(&textField{}, text) {
		if found.kind != protocol.SensitivePasswords && found.kind != protocol.SensitivePatterns {
			continue
		}
		for line := range strings.SplitSeq(text[found.from:found.to], "\n") {
			spans = append(spans, span{found.from, found.from + len(line), found.kind, ""})
			found.from += len(line) + 1
		}
	}
	return b.scrubber.replace(text, spans)
}

// Preview says what the copies so far have lost, and what text they keep.
func (b *Bundle) Preview() protocol.CopyPreview {
	seen := b.scrubber.report
	slices.Sort(b.types)
	return protocol.CopyPreview{Events: b.events, Found: seen.foundByKind(), Remaining: seen.remainingByField(), InTypes: slices.Compact(b.types)}
}
