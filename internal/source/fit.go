package source

import (
	"slices"
	"strings"
)

// A Sighting is a line at which a recording saw a method.
type Sighting struct {
	Method string // its name alone
	Line   int
	Calls  string // the name of a method that it called there, if any
}

// Misfits returns the sightings that this text cannot have given, if they are enough to show that
// it is not the source of the code that ran. A few are no proof: compilers add code of their own.
func (t *Text) Misfits(sightings []Sighting) []Sighting {
	var misfits []Sighting
	for _, s := range sightings {
		if !t.fits(s) {
			misfits = append(misfits, s)
		}
	}
	if 4*len(misfits) < len(sightings) {
		return nil
	}
	return misfits
}

// InlinesBeyond reports whether a line past the file's end is to be expected: Kotlin numbers the code of inline functions so.
func (t *Text) InlinesBeyond() bool { return languageOf(t.Path) == kotlin }

func (t *Text) fits(s Sighting) bool {
	if s.Line > len(t.Lines) {
		return t.InlinesBeyond()
	}
	tokens := t.Tokens(s.Line)
	if !slices.ContainsFunc(tokens, func(token Token) bool { return token.Kind != Blank && token.Kind != Comment }) {
		return false
	}
	// The other languages make too many methods of their own. Java's stand at a class's first line, or at an annotation.
	generates := func(token Token) bool { return token.Kind == Annotation || slices.Contains(classKeywords, token.Text) }
	if languageOf(t.Path) != java || slices.ContainsFunc(tokens, generates) {
		return true
	}
	if s.Calls == s.Method { // a bridge, which stands where its class starts
		return true
	}
	name := s.Method
	if parts := strings.Split(name, "$"); len(parts) == 3 && parts[0] == "lambda" {
		name = parts[1]
	}
	ranges, declared := t.bodies[name]
	if declared && !slices.ContainsFunc(ranges, func(r lineRange) bool { return r.first <= s.Line && s.Line <= r.last }) {
		return t.mentions(s.Line, "new") // the bridge of an anonymous class
	}
	if s.Line > 1 && strings.HasPrefix(strings.TrimSpace(t.Lines[s.Line-1]), "(") && t.mentions(s.Line-1, s.Calls) {
		return true // a call has the line of its bracket
	}
	return !isWrittenOut(s.Calls) || t.mentions(s.Line, s.Calls) || t.mentions(s.Line, ":")
}

func (t *Text) mentions(line int, text string) bool {
	return slices.ContainsFunc(t.Tokens(line), func(token Token) bool { return token.Text == text })
}

// javac and the JVM call these where the source has a loop, a cast, a plus, a switch or the first use of a class.
var implicitCalls = wordSet("iterator hasNext next valueOf append toString close hashCode equals ordinal getClass requireNonNull " +
	"intValue longValue doubleValue floatValue booleanValue charValue shortValue byteValue loadClass checkPackageAccess findNative")

func isWrittenOut(method string) bool {
	return method != "" && !implicitCalls[method] && !strings.ContainsAny(method, "<$")
}

type lineRange struct{ first, last int }

// methodBodies finds Java's methods: a name, parameters, perhaps a throws clause, and braces.
func methodBodies(code []Token) map[string][]lineRange {
	partner := make([]int, len(code))
	var open []int
	for i, token := range code {
		switch {
		case token.Kind != Sign:
		case token.Text == "(" || token.Text == "{":
			open = append(open, i)
		case (token.Text == ")" || token.Text == "}") && len(open) > 0:
			partner[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
	bodies := map[string][]lineRange{}
	for i := 1; i+1 < len(code); i++ {
		if code[i].Kind != Word || code[i+1].Text != "(" || partner[i+1] == 0 {
			continue
		}
		brace := partner[i+1] + 1
		for brace < len(code) && (code[brace].Kind == Word || slices.Contains([]string{"throws", ".", ",", "[", "]"}, code[brace].Text)) {
			brace++
		}
		if brace < len(code) && code[brace].Text == "{" && partner[brace] > 0 {
			bodies[code[i].Text] = append(bodies[code[i].Text], lineRange{int(code[i].Line), int(code[partner[brace]].Line)})
		}
	}
	return bodies
}

// Declaration returns the first line at which a method is probably declared, or zero.
func (t *Text) Declaration(method string) int {
	if bodies := t.bodies[method]; len(bodies) > 0 {
		return bodies[0].first
	}
	for i := 2; i < len(t.tokens); i++ {
		if t.tokens[i].Text == method && (t.tokens[i-2].Text == "fun" || t.tokens[i-2].Text == "def") {
			return int(t.tokens[i].Line)
		}
	}
	return 0
}
