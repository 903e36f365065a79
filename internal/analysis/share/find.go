package share

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// These functions read every string of a recording, for which package regexp is too slow.
// Those that take lower expect the result of lowerInPlace.

// lowerInPlace is strings.ToLower, except that every character stays in its place.
func lowerInPlace(text string) string {
	if lower, isASCII := lowerASCII(text); isASCII {
		return lower
	}
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

// lowerASCII takes eight characters at a time.
func lowerASCII(text string) (lower string, isASCII bool) {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	padded := make([]byte, (len(text)+7)&^7)
	copy(padded, text)
	var all uint64
	for rest := padded; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		capitals := (word + (0x80-'A')*each) &^ (word + (0x7f-'Z')*each) & highBits
		binary.LittleEndian.PutUint64(rest, word|capitals>>2)
		all |= word
	}
	return unsafe.String(unsafe.SliceData(padded), len(text)), all&highBits == 0
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return (b|0x20)-'a' < 26 || b >= utf8.RuneSelf }

// inWord reports whether text has a letter or a digit at i.
func inWord(text string, i int) bool {
	return i >= 0 && i < len(text) && (isDigit(text[i]) || isLetter(text[i]))
}

// A byteSet tells in one step whether it has a byte.
type byteSet [256]bool

func setOf(characters string) *byteSet {
	set := new(byteSet)
	for i := range len(characters) {
		set[characters[i]] = true
	}
	return set
}

// until returns where the first of the characters stands from from on, or the end.
func until(text string, from int, characters *byteSet) int {
	for from < len(text) && !characters[text[from]] {
		from++
	}
	return from
}

// runStart returns where the run of bytes that leads up to at begins, but nothing before limit.
// They are the bytes in the set, or else those outside it.
func runStart(text string, limit, at int, set *byteSet, inSet bool) int {
	for at > limit && set[text[at-1]] == inSet {
		at--
	}
	return at
}

const (
	spaceCharacters     = " \t\r\n"
	quoteCharacters     = spaceCharacters + "\"'<>"
	separatorCharacters = quoteCharacters + "()[]{},;=|"
)

var (
	spaces, quotes, separators = setOf(spaceCharacters), setOf(quoteCharacters), setOf(separatorCharacters)
	nameEnds, windowsNameEnds  = setOf(separatorCharacters + `/\:`), setOf("\\\n")
	// Every URL, path and e-mail address has one of these.
	locationMarks = setOf(`/\@`)
)

// findPattern looks for parts in order, with anything but spaces between them.
func findPattern(spans []span, lower string, parts []string) []span {
	takesStart := parts[0] == ""
	for parts[0] == "" {
		parts = parts[1:]
	}
	for at := 0; ; {
		i := strings.Index(lower[at:], parts[0])
		if i < 0 {
			return spans
		}
		from := at + i
		to, reach := from+len(parts[0]), 0
		for _, part := range parts[1:] {
			reach = until(lower, to, spaces)
			next := reach - to
			if part != "" {
				next = strings.Index(lower[to:min(len(lower), reach+len(part))], part)
			}
			if next < 0 {
				to = -1
				break
			}
			to += next + len(part)
		}
		switch {
		case to >= 0:
			if takesStart {
				from = runStart(lower, at, from, spaces, false)
			}
			spans, at = append(spans, span{from, to, protocol.SensitivePatterns, ""}), to
		case strings.ContainsAny(strings.Join(parts, ""), spaceCharacters):
			at = from + 1
		default:
			at = reach // a later start in the same word would fail too
		}
	}
}

// findHomes finds the user's name in the path of a home directory.
func findHomes(spans []span, lower string) []span {
	for _, prefix := range [...]string{"/home/", "/users/", `\users\`, "hsperfdata_"} {
		for at := 0; ; {
			i := strings.Index(lower[at:], prefix)
			if i < 0 {
				break
			}
			from := at + i + len(prefix)
			at = until(lower, from, nameEnds)
			// Windows allows spaces in a user's name.
			if end := until(lower[:min(len(lower), from+40)], from, windowsNameEnds); prefix[0] == '\\' && end < len(lower) && lower[end] == '\\' {
				at = end
			}
			// /api/users/42 and java/home/lib are no homes.
			if isHome := prefix[0] != '/' || !inWord(lower, from-len(prefix)-1); isHome && at > from {
				spans = append(spans, span{from, at, protocol.SensitiveNames, "user"})
			}
		}
	}
	return spans
}

// findLocations finds URLs, e-mail addresses and absolute paths.
func findLocations(spans []span, text string) []span {
	var to int
	for mark := until(text, 0, locationMarks); mark < len(text); mark = until(text, to, locationMarks) {
		from := runStart(text, to, mark, separators, false)
		to = until(text, mark, separators)
		word := strings.TrimRight(text[from:to], ".:")
		scheme, _, isURL := strings.Cut(word, "://")
		switch {
		case isURL && !strings.HasSuffix(scheme, "file"):
			to = until(text, to, quotes)
			spans = append(spans, span{from, from + len(strings.TrimRight(text[from:to], ".,;:)")), protocol.SensitiveAddresses, "address"})
		case isPath(word):
			spans = append(spans, span{from, from + len(word), protocol.SensitivePaths, "path"})
		case isEmail(word):
			spans = append(spans, span{from, from + len(word), protocol.SensitiveAddresses, "address"})
		}
	}
	return spans
}

func isPath(word string) bool {
	if strings.Contains(word, `:\`) || strings.HasPrefix(word, `\\`) || strings.HasPrefix(word, "~/") {
		return true
	}
	rooted := strings.HasPrefix(strings.TrimLeft(word, "."), "/") || strings.Contains(word, ":/")
	return rooted && strings.Count(word, "/") >= 2 && !strings.HasPrefix(word, "jrt:")
}

func isEmail(word string) bool {
	name, domain, _ := strings.Cut(word, "@")
	dot := strings.LastIndexByte(domain, '.')
	// A frame such as java.base@25.0.2/Thread.java is none.
	return name != "" && dot > 0 && dot+2 < len(domain) && isLetter(domain[dot+1]) && !strings.Contains(domain, "/")
}

// An ipForm is a way to write an address, which has at least one mark.
type ipForm struct {
	mark       byte
	characters *byteSet
	matches    func(string) bool
}

var ipForms = []ipForm{{'.', setOf("0123456789."), isIPv4}, {':', setOf("0123456789abcdef:."), isIPv6}}

func findIPs(spans []span, lower string) []span {
	for _, form := range ipForms {
		for to := 0; ; {
			mark := strings.IndexByte(lower[to:], form.mark)
			if mark < 0 {
				break
			}
			from := runStart(lower, to, to+mark, form.characters, true)
			for to += mark; to < len(lower) && form.characters[lower[to]]; {
				to++
			}
			if to-from <= 2 {
				continue
			}
			run := strings.TrimLeft(lower[from:to], ".")
			start := to - len(run)
			run = strings.TrimRight(run, ".")
			if len(run) > 2 && !inWord(lower, start-1) && !inWord(lower, start+len(run)) && form.matches(run) {
				spans = append(spans, span{start, start + len(run), protocol.SensitiveAddresses, "address"})
			}
		}
	}
	return spans
}

func isIPv4(run string) bool {
	parts := 0
	for part := range strings.SplitSeq(run, ".") {
		parts++
		if part == "" || len(part) > 3 || len(part) == 3 && part > "255" {
			return false
		}
	}
	return parts == 4
}

func isIPv6(run string) bool {
	return strings.Count(run, ":") >= 7 || strings.Contains(run, "::") && strings.ContainsAny(run, "0123456789")
}

// isHostName tells a name from an address and from the name that every machine has.
func isHostName(lower string) bool {
	return lower != "" && lower != "localhost" && findIPs(nil, lower) == nil
}
