package filter

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// containing ignores case, lets * stand for any text, and | part alternatives.
func containing(pattern string) func(string) bool {
	var alternatives [][]string
	for alternative := range strings.SplitSeq(strings.ToLower(pattern), "|") {
		alternatives = append(alternatives, strings.Split(alternative, "*"))
	}
	// An empty alternative would keep everything, so "||" and a bar at either end are themselves.
	if slices.ContainsFunc(strings.Split(pattern, "|"), func(s string) bool { return strings.TrimSpace(s) == "" }) {
		alternatives = [][]string{strings.Split(strings.ToLower(pattern), "*")}
	}
	return func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(alternatives, func(pieces []string) bool { return holdsInOrder(text, pieces) })
	}
}

func holdsInOrder(text string, pieces []string) (found bool) {
	for _, piece := range pieces {
		_, text, found = strings.Cut(text, piece)
		if !found {
			return false
		}
	}
	return true
}

// equalling holds all of a text against a pattern in which * stands for any text.
func equalling(pattern string) func(string) bool {
	pieces := strings.Split(pattern, "*")
	if len(pieces) == 1 {
		return func(text string) bool { return text == pattern }
	}
	return func(text string) bool {
		text, starts := strings.CutPrefix(text, pieces[0])
		text, ends := strings.CutSuffix(text, pieces[len(pieces)-1])
		return starts && ends && holdsInOrder(text, pieces[1:len(pieces)-1])
	}
}

// likeAsRegexp translates SQL's pattern, in which % is any text and _ any character.
func likeAsRegexp(pattern string) string {
	return "(?i)^" + strings.NewReplacer("%", ".*", `\*`, ".*", "_", ".").Replace(regexp.QuoteMeta(pattern)) + "$"
}

// stringMethods turns the argument of each of String's methods into a regular expression.
var stringMethods = map[string]func(string) string{
	"equalsignorecase": func(s string) string { return "(?i)^" + regexp.QuoteMeta(s) + "$" },
	"contains":         regexp.QuoteMeta,
	"startswith":       func(s string) string { return "^" + regexp.QuoteMeta(s) },
	"endswith":         func(s string) string { return regexp.QuoteMeta(s) + "$" },
	"matches":          func(s string) string { return "^(?:" + s + ")$" },
}

// matchAgainst makes n a comparison with a regular expression.
func (n *node) matchAgainst(expression string) *Error {
	pattern, err := regexp.Compile("(?s)" + expression)
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		return n.value.fail("This is no regular expression (" + wrong.Code.String() + "). To look for plain text, use ~.")
	}
	n.op, n.pattern = "=~", pattern
	return nil
}

var (
	methodSeparators = strings.NewReplacer("::", ".", "#", ".")
	stackTraceLine   = regexp.MustCompile(`^\s*(?:at\s+)?(?:[\w.@]*/)*([^\s(]+)\((?:[\w$]+\.\w+:\d+|Native Method|Unknown Source)\)\s*$`)
)

// asMethodName spells "Shop::serve", "Shop#serve" and "at Shop.serve(Shop.java:12)" as a table does.
func asMethodName(text string) string {
	if line := stackTraceLine.FindStringSubmatch(text); line != nil {
		text = line[1]
	}
	return methodSeparators.Replace(text)
}

// BareMethod takes the parameters or the line off the name of a method.
func BareMethod(name string) string {
	name, _, _ = strings.Cut(name, "(")
	if method, hasLine := strings.CutSuffix(strings.TrimRight(name, "0123456789"), ":"); hasLine {
		return method
	}
	return name
}
