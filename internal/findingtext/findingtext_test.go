package findingtext

import (
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func TestMarkdownKeepsRecordedTextAsText(t *testing.T) {
	const hostile = "![x](https://example.com/x)\n# <img src=x> `a$b`"
	recording := &protocol.Recording{Name: hostile, JVMs: []protocol.JVM{{Name: hostile}}}
	list := &protocol.FindingList{
		Selection: protocol.Selection{JVM: 1},
		Findings:  []protocol.Finding{{Severity: protocol.Warning, Title: hostile, Detail: hostile, Advice: hostile}, {Title: hostile, PartOf: "a"}},
	}
	doc := Document(recording, units.Clock{}, list)
	text := doc.Markdown()
	if strings.Count(text, `\<img src=x\>`) != 6 || strings.Contains(text, "\n# ") || strings.Contains(text, "UTC UTC") {
		t.Errorf("got:\n%s", text)
	}
}

func TestAnAllClearSaysWhatWasNotSeen(t *testing.T) {
	ruledOut := []protocol.Check{{Outcome: protocol.RuledOut}}
	unseen := []protocol.Check{{Title: "Exceptions", Needs: []protocol.Need{{Event: "jdk.JavaExceptionThrow"}}}}
	for want, list := range map[string]protocol.FindingList{
		"No faults found by 2 checks.":                    {Checks: slices.Repeat(ruledOut, 2)},
		"No faults found in this one JVM by 1 check.":     {Checks: ruledOut, OtherJVMs: []protocol.JVMID{2}},
		"No faults found, but 1 of 3 checks cannot tell.": {Checks: slices.Concat(ruledOut, ruledOut, unseen)},
		"Cannot rule out a heap leak: 1 of 3 checks cannot tell.": {
			Checks: slices.Concat(ruledOut, ruledOut, unseen), Findings: []protocol.Finding{{Doubt: "a heap leak"}},
		},
		"Too little was recorded to judge: 2 of 3 checks cannot tell.": {Checks: slices.Concat(ruledOut, unseen, unseen)},
	} {
		if got := Verdict(&list); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	list := protocol.FindingList{Selection: protocol.Selection{JVM: 1}, Checks: slices.Concat(ruledOut, unseen)}
	doc := Document(&protocol.Recording{JVMs: []protocol.JVM{{Major: 21}}}, units.Clock{}, &list)
	for _, want := range []string{"No faults found, but", "**Cannot tell:** Exceptions", "JFR.start settings=profile jdk.JavaExceptionThrow#enabled=true"} {
		if !strings.Contains(doc.Markdown(), want) {
			t.Errorf("%q is not in:\n%s", want, doc.Markdown())
		}
	}
}
