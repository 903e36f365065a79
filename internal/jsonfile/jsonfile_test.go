package jsonfile

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

type item struct {
	Name  string  `json:"name"`
	Share float64 `json:"share"`
}

func (i *item) Check() error {
	if i.Share > 1 {
		return At("share", errors.New("a share is at most 1"))
	}
	return nil
}

type file struct {
	Version int    `json:"version"`
	On      bool   `json:"on"`
	Items   []item `json:"items"`
	Best    *item  `json:"best"`
}

func TestMistakesHaveALineAndAColumn(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "line 1, column 1: the file is empty",
		"[]":                                   "line 1, column 1: the file must be one object",
		"{}":                                   `line 1, column 1: the file needs its version: write "version": 2`,
		`{"version": 3, "later": 1}`:           "line 1, column 1: the file has version 3",
		`{"version": 1, "on": "yes"}`:          `line 1, column 22: "on" must be true or false`,
		`{"version": 1, "items": {}}`:          `line 1, column 25: "items" must be a list`,
		`{"version": 1, "items": [7]}`:         `line 1, column 26: each entry of "items" must be an object`,
		`{"version": 1, "on": true, "on": 1}`:  `line 1, column 28: the key "on" is here twice`,
		`{"version": 1, "Items": []}`:          `line 1, column 16: unknown key "Items": did you mean "items"?`,
		`{"version": 1, "zzzzzz": []}`:         `line 1, column 16: unknown key "zzzzzz": the keys here are "version", "on"`,
		`{"version": 1, "best": {"share": 2}}`: "line 1, column 25: a share is at most 1",
		"{\"version\": 1,\r\n\"best\": {\"name\": \"éé\", \"x\"}}": "line 2, column 27: this is not valid JSON",
		"{\"version\": 1 // one\n}":                                "line 1, column 15: JSON allows no comments",
		"{\"version\": 1, \"best\": {\"name\": \"caf\xe9\"}}":      "line 1, column 37: this character is not UTF-8",
		`{"version": 1, "items": [`:                                "line 1, column 26: the file ends too early",
	} {
		if err := Decode("f", []byte(text), 2, new(file)); err == nil || !strings.HasPrefix(err.Error(), "f, "+want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

// Whatever is accepted means what it does to encoding/json, and whatever is not has a place.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"version": 2, "on": true, "items": [{"name": "a\u00e9", "share": 0.5}, null], "best": {"name": ""}}`))
	f.Add([]byte(`{"version": 1, "best": null, "items": [{"share": 1e999}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want file
		if err := Decode("f", data, 2, &got); err != nil {
			if failure, is := errors.AsType[*Error](err); !is || failure.Line < 1 || failure.Column < 1 {
				t.Fatalf("%v has no place", err)
			}
			return
		}
		if json.Unmarshal(data, &want) != nil {
			return // it has a byte order mark
		}
		want.Items = append([]item(nil), want.Items...)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("read %+v, want %+v", got, want)
		}
	})
}
