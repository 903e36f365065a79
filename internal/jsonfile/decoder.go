package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/spelling"
)

// A decoder walks valid JSON beside the Go value that it fills.
type decoder struct {
	name   string
	text   []byte
	tokens *json.Decoder
}

// next returns where the next key or value starts.
func (d *decoder) next() int {
	return len(d.text) - len(bytes.TrimLeft(d.text[d.tokens.InputOffset():], whitespace+",:"))
}

// value reads one value. what names it in a message.
func (d *decoder) value(v reflect.Value, what string) error {
	start := d.next()
	var keys map[string]int
	var err error
	switch opening := d.text[start]; {
	case v.Kind() == reflect.Pointer && opening != 'n':
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(v.Elem(), what)
	case v.Kind() == reflect.Struct && opening == '{':
		keys, err = d.object(v)
	case v.Kind() == reflect.Slice && opening == '[':
		err = d.list(v, what)
	default:
		err = d.tokens.Decode(v.Addr().Interface())
		if _, is := errors.AsType[*json.UnmarshalTypeError](err); is {
			return d.errorAt(start, "%s must be %s", what, expected(v.Kind()))
		}
		if err != nil {
			return d.errorAt(start, "%v", err)
		}
	}
	checker, hasRules := v.Addr().Interface().(Checker)
	if err != nil || !hasRules {
		return err
	}
	err = checker.Check()
	if err == nil {
		return nil
	}
	if about, is := errors.AsType[*keyError](err); is && keys[about.key] > 0 {
		start = keys[about.key]
	}
	return d.errorAt(start, "%v", err)
}

// object returns where each key stands.
func (d *decoder) object(v reflect.Value) (map[string]int, error) {
	fields, names := map[string]reflect.Value{}, []string(nil)
	for field, value := range v.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields[name], names = value, append(names, name)
		}
	}
	keys := map[string]int{}
	d.skipBracket()
	for d.tokens.More() {
		at := d.next()
		token, _ := d.tokens.Token()
		key, _ := token.(string)
		field, known := fields[key]
		switch {
		case !known:
			return nil, d.unknownKey(at, key, names)
		case keys[key] > 0:
			return nil, d.errorAt(at, "the key %q is here twice: join the two", key)
		}
		keys[key] = at
		if err := d.value(field, strconv.Quote(key)); err != nil {
			return nil, err
		}
	}
	d.skipBracket()
	return keys, nil
}

func (d *decoder) unknownKey(at int, key string, names []string) error {
	if nearest := spelling.Nearest(key, names); nearest != "" {
		return d.errorAt(at, "unknown key %q: did you mean %q?", key, nearest)
	}
	return d.errorAt(at, `unknown key %q: the keys here are "%s"`, key, strings.Join(names, `", "`))
}

func (d *decoder) list(v reflect.Value, what string) error {
	d.skipBracket()
	for d.tokens.More() {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if err := d.value(v.Index(v.Len()-1), "each entry of "+what); err != nil {
			return err
		}
	}
	d.skipBracket()
	return nil
}

// skipBracket cannot fail, as the text is known to be valid.
func (d *decoder) skipBracket() { _, _ = d.tokens.Token() }

func expected(kind reflect.Kind) string {
	switch kind {
	case reflect.Struct:
		return "an object, in { }"
	case reflect.Slice:
		return "a list, in [ ]"
	case reflect.String:
		return "text, in quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.Float32, reflect.Float64:
		return "a number such as 0.5, without quotes"
	}
	return "a whole number, without quotes"
}
