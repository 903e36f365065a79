package profile

import (
	"regexp"
	"strings"
	"sync"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// matching marks the symbols that a search finds. It returns nil for no search,
// and with a complaint for one that cannot be used.
func (s *symbols) matching(search protocol.Search) (matches []bool, complaint string) {
	text := strings.TrimSpace(search.Text)
	if text == "" {
		return nil, ""
	}
	for _, symbol := range s.list[len(s.lower):] {
		s.lower = append(s.lower, strings.ToLower(symbol.Signature()))
	}
	match, withParameters := matchText(strings.ToLower(text)), strings.Contains(text, "(")
	if search.Regexp {
		pattern, err := regexp.Compile("(?i)" + text)
		if err != nil {
			return nil, strings.Replace(strings.TrimPrefix(err.Error(), "error parsing regexp: "), "(?i)", "", 1)
		}
		match, withParameters = pattern.MatchString, strings.Contains(text, `\(`)
	}
	matches = make([]bool, len(s.list))
	for id := 1; id < len(matches); id++ {
		name := s.lower[id]
		if !withParameters && s.list[id].Parameters != "" {
			name = name[:strings.LastIndexByte(name, '(')]
		}
		matches[id] = match(name)
	}
	return matches, ""
}

// traceLine matches a line of a stack trace, such as "at java.base/java.util.HashMap.put(HashMap.java:618)".
var traceLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:at\s+)?(?:\S*/)?([^\s(/:]+)(?:\((?:\w+\.\w+:\d+|native method|unknown source)\)|:\d+)$`)
})

// matchText also takes a method as a stack trace, Javadoc or a method reference spells it.
func matchText(text string) func(name string) bool {
	method := text
	if parts := traceLine().FindStringSubmatch(text); parts != nil {
		method = parts[1]
	}
	method = strings.NewReplacer("::", ".", "#", ".", ", ", ", ", ",", ", ").Replace(method)
	return func(name string) bool {
		return strings.Contains(name, text) || method != text && strings.Contains(name, method)
	}
}
