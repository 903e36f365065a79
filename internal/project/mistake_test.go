package project

import (
	"strings"
	"testing"
)

func TestABadMistakeIsRefusedWithItsCause(t *testing.T) {
	const whole = `"id": "a", "title": "loads", "fix": "Keep it.", `
	for keys, want := range map[string]string{
		whole + `"stacks": ["com.acme.Tariff.load", "Tariff.<init> -> *.read*"]`: "",
		whole + `"stacks": []`:                                  `needs "stacks"`,
		whole + `"stacks": ["com.acme.Tariff"]`:                 "names no method",
		whole + `"stacks": ["load"]`:                            "names no method",
		whole + `"stacks": ["com.acme.Tariff.load()"]`:          "without parameters",
		whole + `"stacks": ["a.B.c -> "]`:                       "names nothing",
		whole + `"stacks": ["*"]`:                               "names nothing",
		whole + `"stacks": ["a.B.c"], "percent": 0.1`:           "write 10 for a tenth",
		whole + `"stacks": ["a.B.c"], "profiles": ["wall"]`:     `not in "wall"`,
		`"id": "My Mistake", "title": "x", "stacks": ["a.B.c"]`: "small letters",
		`"id": "a", "title": "loads", "stacks": ["a.B.c"]`:      `needs a "fix"`,
	} {
		_, err := Parse(FileName, []byte(`{"version": 1, "mistakes": [{`+keys+`}]}`))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", keys, err, want)
		}
	}
}
