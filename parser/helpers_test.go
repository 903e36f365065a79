package parser_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/parser"
)

// A file is everything that could be read from some bytes.
type file struct {
	chunks []*parser.Chunk
	damage []string
}

func read(data []byte) (f file, err error) {
	reader, err := parser.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return f, err
	}
	damage := slices.Clone(reader.Damage())
	for _, info := range reader.Chunks() {
		chunk, err := reader.ReadChunk(info, nil)
		if err != nil {
			f.damage = append(f.damage, err.Error())
			continue
		}
		f.chunks, damage = append(f.chunks, chunk), append(damage, chunk.Damage()...)
	}
	for _, lost := range damage {
		f.damage = append(f.damage, lost.Error())
	}
	return f, nil
}

func mustRead(t *testing.T, data []byte) file {
	t.Helper()
	f, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// events shows each event on a line, with all fields but its start.
func (f file) events() (lines []string) {
	for _, chunk := range f.chunks {
		for event := range chunk.Events() {
			lines = append(lines, event.Type().ModernName+show(event.Value(), 6))
		}
	}
	return lines
}

func (f file) counts() map[string]int64 {
	counts := map[string]int64{}
	for _, chunk := range f.chunks {
		for _, t := range chunk.EventTypes() {
			n, _ := chunk.Count(t)
			counts[t.Name] += int64(n)
		}
	}
	return counts
}

// show writes a value briefly: a thread is its name, and a stack trace its methods.
func show(v parser.Value, depth int) string {
	var parts []string
	switch kind := v.Kind(); {
	case v.IsUndefined():
		return "undefined"
	case kind == parser.Null:
		return "null"
	case kind == parser.Bool:
		return fmt.Sprint(v.Bool())
	case kind == parser.Int:
		return fmt.Sprint(v.Int())
	case kind == parser.Float:
		return fmt.Sprint(v.Float())
	case kind == parser.String || kind == parser.Char:
		return fmt.Sprintf("%+q", v.Text())
	case depth == 0:
		return "…"
	case kind == parser.Array:
		for item := range v.Items() {
			parts = append(parts, show(item, depth-1))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	switch v.Type().ModernName {
	case "java.lang.Thread":
		return v.Field("osName").Text()
	case "jdk.types.StackTrace":
		return show(v.Field("frames"), depth)
	case "jdk.types.StackFrame":
		return show(v.Field("method"), depth) + "/" + v.Field("type").Text()
	case "jdk.types.Method":
		return v.Field("type").Field("name").Text() + "." + v.Field("name").Text()
	}
	for field, value := range v.Fields() {
		if field.Name != "startTime" {
			parts = append(parts, field.Name+"="+show(value, depth-1))
		}
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// expect checks the events, and that each piece of damage says what it should.
func expect(t *testing.T, data []byte, events []string, damage ...string) {
	t.Helper()
	f := mustRead(t, data)
	if got := f.events(); !slices.Equal(got, events) {
		t.Errorf("events:\n got %s\nwant %s", strings.Join(got, "\n     "), strings.Join(events, "\n     "))
	}
	if !slices.EqualFunc(f.damage, damage, strings.Contains) {
		t.Errorf("damage:\n got %q\nwant %q", f.damage, damage)
	}
}
