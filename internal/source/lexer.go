package source

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Kind says how to colour a token.
type Kind uint8

// The kinds.
const (
	Blank Kind = iota
	Word
	Sign
	Keyword
	Literal // a string or a character
	Number
	Annotation
	Comment
)

// A Token is a part of one line.
type Token struct {
	Text string
	Line int32
	Kind Kind
}

type language uint8

const (
	java language = iota
	kotlin
	scala
	groovy
)

func languageOf(file string) language {
	return language(max(slices.Index(extensions, path.Ext(file)), 0))
}

const sharedKeywords = "abstract catch class do else enum false final finally for if import null package private protected return " +
	"sealed super this throw true try var while "

const javaKeywords = sharedKeywords + "assert boolean break byte case char continue default double extends float implements instanceof int " +
	"interface long native new permits public record short static switch synchronized throws transient void volatile yield "

var keywords = [...]map[string]bool{
	java: wordSet(javaKeywords),
	kotlin: wordSet(sharedKeywords + "as break by companion const constructor continue data fun in init inline interface internal is " +
		"lateinit object open operator override public suspend typealias val when"),
	scala:  wordSet(sharedKeywords + "case def extends given implicit lazy match new object override then trait type using val with yield"),
	groovy: wordSet(javaKeywords + "as def in trait"),
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// A lexer knows just enough of the four languages to colour them and to match their braces.
type lexer struct {
	language
	tokens    []Token
	comments  int    // how many are open
	textBlock string // the quotes that close the open one
}

func (l *lexer) scan(line string, number int) {
	for line != "" {
		kind, length := l.next(line)
		l.tokens = append(l.tokens, Token{Text: line[:length], Line: int32(number), Kind: kind})
		line = line[length:]
	}
}

// next returns the kind and the length, which is never zero, of the token that rest starts with.
func (l *lexer) next(rest string) (Kind, int) {
	switch first := rest[0]; {
	case l.comments > 0 || l.textBlock == "" && strings.HasPrefix(rest, "/*"):
		return Comment, l.blockComment(rest)
	case l.textBlock != "":
		return Literal, l.inTextBlock(rest)
	case strings.HasPrefix(rest, "//"):
		return Comment, len(rest)
	case strings.HasPrefix(rest, `"""`) || l.language == groovy && strings.HasPrefix(rest, "'''"):
		l.textBlock = rest[:3]
		return Literal, 3 + l.inTextBlock(rest[3:])
	case first == '"' || first == '\'' || first == '`':
		return quoted(rest)
	case first == ' ' || first == '\t' || first == '\f':
		return Blank, len(rest) - len(strings.TrimLeft(rest, " \t\f"))
	case first == '@':
		return Annotation, 1 + wordLength(rest[1:])
	case first >= '0' && first <= '9':
		return Number, wordLength(rest)
	case wordLength(rest) == 0:
		return Sign, 1
	case keywords[l.language][rest[:wordLength(rest)]]:
		return Keyword, wordLength(rest)
	default:
		return Word, wordLength(rest)
	}
}

func (l *lexer) blockComment(rest string) int {
	nests := l.language == kotlin || l.language == scala
	for i := 0; i+1 < len(rest); i++ {
		switch {
		case rest[i:i+2] == "/*" && (nests || l.comments == 0):
			l.comments++
			i++
		case rest[i:i+2] == "*/":
			l.comments--
			i++
			if l.comments == 0 {
				return i + 1
			}
		}
	}
	return len(rest)
}

func (l *lexer) inTextBlock(rest string) int {
	end, closed := closing(rest, l.textBlock, l.language == java || l.language == groovy)
	if closed {
		l.textBlock = ""
	}
	return end
}

// quoted takes a quote that its line never closes for a sign, as Scala's symbols have one.
func quoted(rest string) (Kind, int) {
	end, closed := closing(rest[1:], rest[:1], true)
	switch {
	case !closed:
		return Sign, 1
	case rest[0] == '`':
		return Word, 1 + end
	default:
		return Literal, 1 + end
	}
}

// closing returns the end of the first quotes in a text, or else the text's.
func closing(text, quotes string, escapes bool) (end int, found bool) {
	for i := 0; i < len(text); i++ {
		if escapes && text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quotes) {
			return i + len(quotes), true
		}
	}
	return len(text), false
}

func wordLength(text string) int {
	for i := range len(text) {
		c := text[i]
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z' || c >= utf8.RuneSelf
		if !isLetter && (c < '0' || c > '9') && c != '_' && c != '$' {
			return i
		}
	}
	return len(text)
}
