package profile

import (
	"cmp"
	"maps"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestTruncatedStacksGoBackWhereThereIsOneWay(t *testing.T) {
	expand := strings.NewReplacer("abcd", "A.a;A.b;A.c;A.d", "efgh", "A.e;A.f;A.g;A.h", "~", "[truncated]").Replace
	for name, c := range map[string]struct{ recorded, want string }{
		"one way":               {"A.main;abcd ~;abcd;A.x", "A.main;abcd A.main;abcd;A.x"},
		"by way of another":     {"A.main;abcd ~;abcd;efgh ~;efgh;A.x", "A.main;abcd A.main;abcd;efgh A.main;abcd;efgh;A.x"},
		"two ways":              {"A.main;abcd A.other;abcd ~;abcd;A.x", ""},
		"a second, cut off way": {"A.main;abcd ~;efgh;abcd ~;abcd;A.x", ""},
		"recursion":             {"A.main;abcd ~;abcd;abcd", ""},
		"too little in common":  {"A.main;A.a;A.b ~;abcd", ""},
	} {
		recorded, want := map[string]int64{}, map[string]int64{}
		for stack := range strings.FieldsSeq(expand(c.recorded)) {
			recorded[stack] = 1
		}
		for stack := range strings.FieldsSeq(expand(cmp.Or(c.want, c.recorded))) {
			want[stack] = 1
		}
		open := recordingOf(t, recorded)
		if got := shown(t, open, protocol.Flame{Spec: protocol.ProfileSpec{Restore: true}}); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if got := collapsed(t, open, protocol.Export{}); !maps.Equal(got, recorded) {
			t.Errorf("%s: a script now gets %v", name, got)
		}
	}
}

// Whole stacks of real recordings are cut here, so that their true callers are known.
func TestRestoredCallersAreTheTrueOnes(t *testing.T) {
	const depth = 24
	for _, name := range []string{fixture.ServiceRegex, fixture.Chunks} {
		c, truth, cut := newChunk(), map[string]int64{}, int64(0)
		for stack, weight := range collapsed(t, analysistest.Open(t, name), protocol.Export{}) {
			frames := strings.Split(stack, ";")
			if frames[0] == "[truncated]" {
				continue
			}
			truth[stack] = weight
			if len(frames) > depth {
				stack, cut = "[truncated];"+strings.Join(frames[len(frames)-depth:], ";"), cut+weight
			}
			for range weight {
				c.Sample(1, "main", stack)
			}
		}
		open, spec := opened(t, c), protocol.ProfileSpec{Restore: true, Raw: true}
		wrong, tree := int64(0), flameOf(t, open, protocol.Flame{Spec: spec})
		for stack, weight := range shown(t, open, protocol.Flame{Spec: spec}) {
			if !strings.HasPrefix(stack, "[truncated]") {
				wrong += max(weight-truth[stack], 0)
			}
		}
		restored := tree.Summary.Restored
		t.Logf("%s: of %d cut samples, %d were put back, %d of them wrongly", name, cut, restored, wrong)
		if restored == 0 || tree.Restored[0] != restored || wrong > restored/10 {
			t.Errorf("%s: %d of %d are wrong", name, wrong, restored)
		}
	}
}
