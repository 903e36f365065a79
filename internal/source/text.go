package source

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// LargestFile is more than any that a person wrote.
const LargestFile = 8 << 20

// A Text is a source file that has been read.
type Text struct {
	Root, Path string
	Lines      []string
	Classes    []string // the top-level ones that it compiles to, with their package
	Garbled    bool     // it is not UTF-8, and some characters were replaced

	tokens []Token
	starts []int32                // of each line in tokens, and then their end
	bodies map[string][]lineRange // of Java's methods, by name
}

// Name returns the file's name.
func (t *Text) Name() string { return path.Base(t.Path) }

// Place tells the file from every other of a tree.
func (t *Text) Place() string { return t.Root + "/" + t.Path }

// Tokens returns the parts of a line, which is counted from one. Together they are the line.
func (t *Text) Tokens(line int) []Token { return t.tokens[t.starts[line-1]:t.starts[line]] }

func read(file *File) (string, error) {
	content, err := file.Open()
	if err != nil {
		return "", unreadable(file, err)
	}
	defer content.Close()
	decoded := transform.NewReader(content, textunicode.BOMOverride(textunicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, LargestFile+1))
	switch {
	case err != nil:
		return "", unreadable(file, err)
	case len(data) > LargestFile:
		return "", fmt.Errorf("%s is larger than %d MiB, which is too much to show.", file.Path, LargestFile>>20)
	}
	return string(data), nil
}

func unreadable(file *File, err error) error {
	return fmt.Errorf("%s could not be read (%w). If it has changed or moved, add the source again.", file.Path, err)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse splits a file into lines and tokens, and finds the classes that it declares.
func Parse(root, file, content string) *Text {
	content = strings.TrimSuffix(lineEnds.Replace(content), "\n")
	t := &Text{Root: root, Path: file, Lines: strings.Split(content, "\n"), Garbled: strings.ContainsRune(content, utf8.RuneError)}
	l := lexer{language: languageOf(file)}
	for i, line := range t.Lines {
		t.starts = append(t.starts, int32(len(l.tokens)))
		l.scan(line, i+1)
	}
	t.tokens, t.starts = l.tokens, append(t.starts, int32(len(l.tokens)))
	code := t.code()
	t.findClasses(code)
	t.bodies = methodBodies(code)
	return t
}

// code returns the tokens that are neither blank nor comments.
func (t *Text) code() []Token {
	return slices.DeleteFunc(slices.Clone(t.tokens), func(token Token) bool { return token.Kind == Blank || token.Kind == Comment })
}

var classKeywords = []string{"class", "interface", "@interface", "enum", "record", "object", "trait"}

func (t *Text) findClasses(code []Token) {
	var pkg []string
	names := []string{classNamedAfter(t.Name())}
	depth := 0
	for i := 0; i+1 < len(code); i++ {
		token, next := code[i], code[i+1]
		switch {
		case token.Text == "{":
			depth++
		case token.Text == "}":
			depth--
		case token.Text == "JvmName" && pkg == nil && i+2 < len(code): // after "@file:" or "@file:kotlin.jvm."
			facade := strings.Trim(code[i+2].Text, `"`)
			names = append(names, facade, facade+"__"+names[0]) // the second if several files share the name
		case depth > 0 || i > 0 && (code[i-1].Text == "." || code[i-1].Text == ":"): // as in String.class
		case token.Text == "package" && next.Text == "object" && i+2 < len(code):
			names = append(names, code[i+2].Text+".package")
		case token.Text == "package": // Scala may have several, which nest
			pkg = append(pkg, dottedName(code[i+1:]))
		case slices.Contains(classKeywords, token.Text) && next.Kind == Word:
			names = append(names, strings.Trim(next.Text, "`"))
		}
	}
	for _, name := range names {
		class := strings.Join(append(slices.Clone(pkg), name), ".")
		if !slices.Contains(t.Classes, class) {
			t.Classes = append(t.Classes, class)
		}
	}
}

func dottedName(code []Token) string {
	var parts []string
	for i := 0; i < len(code) && (i == 0 || code[i-1].Text == "."); i += 2 {
		parts = append(parts, strings.Trim(code[i].Text, "`"))
	}
	return strings.Join(parts, ".")
}

// classNamedAfter returns the class that a compiler makes of what stands outside any class of a file.
func classNamedAfter(file string) string {
	if languageOf(file) == kotlin {
		return stemOf(file) + "Kt"
	}
	return stemOf(file)
}

var notInNames = strings.NewReplacer(".", "_", "-", "_", " ", "_")

// stemOf returns a file's name without its extension, as it is spelt in the name of a class.
func stemOf(file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	if languageOf(file) != kotlin || stem == "" {
		return stem
	}
	first, size := utf8.DecodeRuneInString(stem)
	return notInNames.Replace(string(unicode.ToUpper(first)) + stem[size:])
}
