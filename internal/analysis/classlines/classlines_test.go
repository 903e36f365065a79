package classlines

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var cpu = protocol.ProfileSpec{Kind: "cpu"}

func TestLinesWeighWhatTheJDKPrints(t *testing.T) {
	printed := fixture.RunJFR(t, fixture.Bytes(t, fixture.ServiceRegex), "print", "--json", "--stack-depth", "64", "--events", "jdk.ExecutionSample")
	var all struct {
		Recording struct {
			Events []struct {
				Values struct {
					StackTrace struct {
						Frames []struct {
							LineNumber int
							Method     struct{ Type struct{ Name string } }
						}
					}
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(printed), &all); err != nil {
		t.Fatal(err)
	}
	want := map[int][2]int64{} // self and total
	for _, event := range all.Recording.Events {
		counted := map[int]bool{}
		for depth, frame := range event.Values.StackTrace.Frames {
			class, _, _ := strings.Cut(frame.Method.Type.Name, "$")
			if class != "java/util/regex/Pattern" || frame.LineNumber <= 0 || counted[frame.LineNumber] {
				continue
			}
			counted[frame.LineNumber] = true
			weights := want[frame.LineNumber]
			if depth == 0 {
				weights[0]++
			}
			weights[1]++
			want[frame.LineNumber] = weights
		}
	}
	list, err := Answer(t.Context(), analysistest.Open(t, fixture.ServiceRegex), protocol.ClassLines{Spec: cpu, Classes: []string{"java.util.regex.Pattern"}})
	got := map[int][2]int64{}
	for _, line := range list.Lines {
		got[line.Number] = [2]int64{line.Self, line.Total}
	}
	if err != nil || len(want) < 20 || !maps.Equal(got, want) || list.Total != int64(len(all.Recording.Events)) {
		t.Errorf("got %v of %d (%v), want %v", got, list.Total, err, want)
	}
}

func TestThePlantedLineLeadsAndHasGrown(t *testing.T) {
	open := analysistest.Open(t, fixture.ServiceRegex, fixture.ServiceHealthy)
	list, err := Answer(t.Context(), open, protocol.ClassLines{Spec: cpu})
	if err != nil || list.Hottest.Method != "com.acme.shop.Emails.blocked" || list.Hottest.Line != 15 {
		t.Fatalf("the hottest line is %+v (%v)", list.Hottest, err)
	}
	compared := protocol.ProfileSpec{Kind: "cpu", Baseline: &protocol.Comparison{Selection: protocol.Selection{Slot: protocol.Baseline}}}
	list, err = Answer(t.Context(), open, protocol.ClassLines{Spec: compared, Classes: []string{"com.acme.shop.Emails"}})
	if err != nil || len(list.Lines) != 1 {
		t.Fatalf("got %+v, %v", list, err)
	}
	line := list.Lines[0]
	if !reflect.DeepEqual(line.Methods, []string{"com.acme.shop.Emails.blocked(String)"}) || line.Calls[0].Method != "java.lang.String.matches(String)" ||
		!line.Changed || list.Moved || line.Callers[0].Weight != line.Total ||
		2*line.Total < list.Total || list.BaselineTotal == 0 || 5*line.BaselineTotal > list.BaselineTotal {
		t.Errorf("got %+v of %d and %d", line, list.Total, list.BaselineTotal)
	}
}

func TestLinesThatAnEditMovedAreMatched(t *testing.T) {
	before := map[callSite][]int{{"a", "x"}: {10}, {"b", "x"}: {20}, {"b", "y"}: {22}, {"b", "z"}: {21, 24}, {"c", "x"}: {40}}
	now := map[callSite][]int{{"a", "x"}: {10}, {"b", "x"}: {25}, {"b", "y"}: {27}, {"b", "z"}: {26}, {"c", "x"}: {41}}
	moved := agreeing(before, now)
	for _, c := range []struct {
		method     string
		line, want int
	}{{"a", 10, 10}, {"a", 18, 18}, {"b", 20, 25}, {"b", 24, 29}, {"c", 40, 45}} {
		if got := moved.renumber(c.method, c.line); got != c.want {
			t.Errorf("line %d of %s is now %d, want %d", c.line, c.method, got, c.want)
		}
	}
	if agreeing(map[callSite][]int{{"a", "x"}: {10}}, map[callSite][]int{{"a", "x"}: {12}}).anyMoved() {
		t.Error("two calls that were each sampled on one side pass for one that has moved")
	}
}

func TestTwoRunsOfOneVersionHaveNoMovedLines(t *testing.T) {
	open := analysistest.Open(t, fixture.ServiceRegex, fixture.ServiceHealthy)
	for _, kind := range []string{"cpu", "alloc"} {
		spec := protocol.ProfileSpec{Kind: kind, Baseline: &protocol.Comparison{Selection: protocol.Selection{Slot: protocol.Baseline}}}
		for _, class := range []string{"java.util.regex.Pattern", "java.util.HashMap", "java.lang.String", "java.lang.AbstractStringBuilder"} {
			list, err := Answer(t.Context(), open, protocol.ClassLines{Spec: spec, Classes: []string{class}})
			if err != nil || list.Moved {
				t.Errorf("%s in %s: moved %t, %v", class, kind, list.Moved, err)
			}
		}
	}
}
