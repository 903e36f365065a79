package overview

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func TestMarkdownKeepsRecordedTextAsText(t *testing.T) {
	const hostile = "![x](https://example.com/x)\n# <img src=x> `a$b`"
	recording := &protocol.Recording{Name: hostile, JVMs: []protocol.JVM{{Name: hostile}}}
	list := &protocol.FindingList{JVM: 1, Findings: []protocol.Finding{{Severity: protocol.Warning, Title: hostile, Detail: hostile, Advice: "Wait."}}}
	text := markdown(recording, units.Clock{}, protocol.Range{}, list)
	const escaped = "\\!\\[x\\](https\\://example.com/x) \\# \\<img src=x\\> \\`a\\$b\\`"
	if strings.Count(text, escaped) != 4 || !strings.Contains(text, "\n### Warning: "+escaped+"\n") {
		t.Errorf("got:\n%s", text)
	}
	if !strings.Contains(text, "recorded 1970-01-01 00:00:00 UTC for ") {
		t.Errorf("the date is wrong in:\n%s", text)
	}
}

func TestAllClearSaysWhenMostChecksCouldNotRun(t *testing.T) {
	few, many := make([]protocol.Check, 5), make([]protocol.Check, 27)
	if got := allClear(&protocol.FindingList{Passed: few, NotRun: many}); !strings.Contains(got, "most checks could not run") {
		t.Errorf("with 5 of 32 checks run: %q", got)
	}
	if got := allClear(&protocol.FindingList{Passed: many, NotRun: few}); got != "No faults found." {
		t.Errorf("with 27 of 32 checks run: %q", got)
	}
}
