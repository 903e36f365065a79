package mistakes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/project"
)

// The rule's tests try each built-in mistake on stacks.
func TestBuiltInMistakesAreWholeAndInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(fixture.Root(t), "docs", "mistakes.md"))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, m := range All(nil) {
		if seen[m.ID] || m.Why == "" || !strings.Contains(string(manual), "| `"+m.ID+"` |") {
			t.Errorf("%s is there twice, has no reason, or is not in docs/mistakes.md", m.ID)
		}
		seen[m.ID] = true
	}
}

func find(mistake project.Mistake, stack string) []Hit {
	m := NewMatcher([]project.Mistake{mistake})
	var marks []Marks
	for method := range strings.SplitSeq(stack, ";") {
		marks = append(marks, m.Marks(method))
	}
	return m.Find(marks)
}

func TestPatterns(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		pattern, unless project.StackPattern
		stack           string
		frame           int
	}{
		{"a.B.c", "z.Z.z", "m.M.main;a.B.c;a.B.c", 1},
		{"a.B.c", "z.Z.z", "m.M.main;a.B.cd", none},
		{"a.*.get*", "z.Z.z", "m.M.main;a.b.C$D.getAll", 1},
		{"a.B.x*x", "z.Z.z", "a.B.x", none},
		{"a.B.c -> d.E.f", "z.Z.z", "m.M.main;a.B.c;x.Y.z;d.E.f", 1},
		{"a.B.c -> d.E.f", "z.Z.z", "d.E.f;a.B.c", none},
		{"a.B.c -> a.B.c", "z.Z.z", "a.B.c", none},
		{"a.B.c", "z.*", "z.Z.z;a.B.c", none},
	} {
		var want []Hit
		if c.frame != none {
			want = []Hit{{Frame: c.frame}}
		}
		got := find(project.Mistake{Stacks: []project.StackPattern{c.pattern}, Unless: []project.StackPattern{c.unless}}, c.stack)
		if !slices.Equal(got, want) {
			t.Errorf("%q finds %v in %s, want %v", c.pattern, got, c.stack, want)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("a.*.c -> d.E.*", "a.B.c;d.E.f")
	f.Fuzz(func(t *testing.T, pattern, stack string) {
		for _, hit := range find(project.Mistake{Stacks: []project.StackPattern{project.StackPattern(pattern)}}, stack) {
			if hit.Frame > strings.Count(stack, ";") {
				t.Errorf("%q hits frame %d of %q", pattern, hit.Frame, stack)
			}
		}
	})
}
