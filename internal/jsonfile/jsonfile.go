// Package jsonfile reads the versioned JSON formats that the product stores. Unlike
// json.Unmarshal, it refuses unknown and repeated keys, and says where a mistake is.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Checker is a part of a file that has rules of its own. Check is called once the
// part has been read, and may tidy it. Its error is reported at the part's place.
type Checker interface{ Check() error }

// At marks the error of an object's Check as being about one of its keys.
func At(key string, err error) error { return &keyError{key, err} }

type keyError struct {
	key string
	error
}

// An Error is a mistake at a place in a file.
type Error struct {
	File         string
	Line, Column int // from 1; a column counts characters
	Problem      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s, line %d, column %d: %s", e.File, e.Line, e.Column, e.Problem)
}

// Decode fills the struct that target points to. The file must be an object with a
// "version" from 1 to newest. Any error is an *Error.
func Decode(name string, data []byte, newest int, target any) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	d := decoder{name: name, text: text, tokens: json.NewDecoder(bytes.NewReader(text))}
	if err != nil {
		return d.errorAt(len(text), "this character is not UTF-8: save the file as UTF-8")
	}
	// The version comes first, as a newer file may well have keys that are unknown here.
	var top map[string]json.RawMessage
	err = json.Unmarshal(text, &top)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return d.brokenJSON(syntax)
	}
	if top == nil {
		return d.errorAt(d.next(), `the file must be one object, such as {"version": %d}`, newest)
	}
	version, _ := strconv.Atoi(string(top["version"]))
	if version > newest {
		return d.errorAt(d.next(), "the file has version %d, and this jfrscope reads up to %d: use a newer jfrscope", version, newest)
	}
	start := d.next()
	if err := d.value(reflect.ValueOf(target).Elem(), "the file"); err != nil {
		return err
	}
	if version < 1 {
		return d.errorAt(start, `the file needs its version: write "version": %d`, newest)
	}
	return nil
}

func (d *decoder) errorAt(offset int, format string, args ...any) error {
	before := d.text[:offset]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return &Error{d.name, 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[lineStart:]), fmt.Sprintf(format, args...)}
}

const whitespace = " \t\r\n"

// brokenJSON names the slips that people make when they type JSON.
func (d *decoder) brokenJSON(syntax *json.SyntaxError) error {
	if len(bytes.Trim(d.text, whitespace)) == 0 {
		return d.errorAt(0, "the file is empty")
	}
	// The offset is the same for a wrong last byte and for a missing one. One more byte tells them apart.
	longer, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(append(bytes.Clone(d.text), 0), new(any)))
	at := int(longer.Offset) - 1
	if at >= len(d.text) {
		return d.errorAt(len(bytes.TrimRight(d.text, whitespace)), "the file ends too early: a closing quote or bracket is missing")
	}
	wrong, _ := utf8.DecodeRune(d.text[at:])
	before := bytes.TrimRight(d.text[:at], whitespace)
	var previous byte
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	switch {
	case previous == '\\':
		return d.errorAt(len(before)-1, `a backslash starts an escape in JSON: write \\ or / instead`)
	case previous == ',' && (wrong == '}' || wrong == ']'):
		return d.errorAt(len(before)-1, "JSON allows no comma before %c: remove it", wrong)
	case wrong == '/' || wrong == '#':
		return d.errorAt(at, "JSON allows no comments: remove this one")
	case strings.ContainsRune("'‘’“”„", wrong):
		return d.errorAt(at, `JSON takes only straight double quotes: write " for %c`, wrong)
	case wrong == '\n' || wrong == '\r':
		return d.errorAt(at, "the line ends inside a value: a closing quote may be missing")
	case wrong >= utf8.RuneSelf:
		return d.errorAt(at, "JSON allows the character %#U only inside quotes: remove it", wrong)
	}
	return d.errorAt(at, "this is not valid JSON (%v): look for a missing comma, quote or bracket", syntax)
}
