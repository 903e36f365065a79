// Package vitals holds the rules that tables, findings and saved copies must agree
// on: what looks like a secret, which parks are contention, what a thread dump says
// about deadlocks, and where the heap's floor lies.
package vitals

import (
	"slices"
	"strings"
)

// Masked stands in for a secret. It does not give away the length.
const Masked = "••••••••"

var (
	secretStems = strings.Fields("password passwd passphrase secret token credential apikey accesskey privatekey authorization storepass keypass")
	secretWords = strings.Fields("pass pwd pw key auth salt dsn cookie")
	// A name that ends in one of these tells about a secret, and holds none.
	harmlessEnds  = strings.Fields("file path dir location url uri endpoint type provider class algorithm enabled length size ttl timeout name header tokens tokenizer")
	tokenPrefixes = strings.Fields("AKIA ghp_ gho_ ghs_ github_pat_ glpat- xoxb- xoxp- sk_live_ sk- eyJ")
)

// LooksSecret reports whether a variable, property or option seems to hold a
// secret, by its name or its value. Given no value, it judges the name alone.
func LooksSecret(name, value string) bool {
	if value == "" {
		return isSecretName(name)
	}
	return Mask(name, value) != value
}

func isSecretName(name string) bool {
	lower := strings.ToLower(strings.TrimPrefix(name, "-D"))
	words := strings.FieldsFunc(lower, func(r rune) bool { return r < 'a' || r > 'z' })
	if len(words) == 0 || name == "PWD" {
		return false
	}
	joined := strings.Join(words, "")
	if slices.ContainsFunc(harmlessEnds, func(end string) bool { return strings.HasSuffix(joined, end) }) {
		return false
	}
	last := words[len(words)-1]
	return slices.Contains(secretWords, last) && (last != "key" || len(words) > 1) ||
		slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(joined, stem) })
}

// Mask returns a value without what looks secret: all of it if its name says so,
// and otherwise its [Passwords]. The name may be empty.
func Mask(name, value string) string {
	if value == "" || value == "true" || value == "false" {
		return value
	}
	if isSecretName(name) || strings.Contains(value, "PRIVATE KEY-----") {
		return Masked
	}
	var masked strings.Builder
	done := 0
	for _, span := range Passwords(value) {
		masked.WriteString(value[done:span[0]] + Masked)
		done = span[1]
	}
	if done == 0 {
		return value
	}
	return masked.String() + value[done:]
}

// Passwords finds the value in "token=…" and in "--password …", the password in
// "scheme://user:password@host", and well-known kinds of token. It returns where
// each starts and ends, in order.
func Passwords(text string) (spans [][2]int) {
	const spaces, separators = " \t\r\n", " \t\r\n\"'=&?;,"
	for at := 0; at < len(text); {
		end := until(text, at, separators)
		word, from, to := text[at:end], end, end
		switch {
		case isToken(word):
			from = at
		case end == len(text) || word == "":
		case text[end] == '=' && isSecretName(word[strings.LastIndexByte(word, '/')+1:]):
			// An option's value runs to the next space. In a URL, another parameter can follow.
			ends := spaces
			if word[0] != '-' {
				ends = spaces + "&;\"'"
			}
			from, to = valueAt(text, end+1, ends)
		case text[end] == ' ' && (word[0] == '-' && isSecretName(word) && !strings.HasPrefix(text[end:], " -") || word == "Bearer"):
			from, to = valueAt(text, end+1, spaces)
		}
		if scheme := strings.Index(word, "://"); scheme >= 0 && from == to {
			from, to = passwordOfURL(text, at+scheme+len("://"))
		}
		if value := text[from:to]; value != "" && value != "true" && value != "false" {
			spans = append(spans, [2]int{from, to})
		}
		at = max(to, end) + 1
	}
	return spans
}

func isToken(word string) bool {
	const shortest = 20
	return len(word) >= shortest && slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

func until(text string, from int, ends string) int {
	if i := strings.IndexAny(text[from:], ends); i >= 0 {
		return from + i
	}
	return len(text)
}

func valueAt(text string, at int, ends string) (from, to int) {
	if at < len(text) && (text[at] == '"' || text[at] == '\'') {
		return at + 1, until(text, at+1, text[at:at+1]+"\n")
	}
	return at, until(text, at, ends)
}

// passwordOfURL returns an empty span if the authority that starts at the given place has none.
func passwordOfURL(text string, at int) (from, to int) {
	authority := text[at:until(text, at, " \t\r\n/")]
	colon, sign := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || sign < colon {
		return at, at
	}
	return at + colon + 1, at + sign
}
