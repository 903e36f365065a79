package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// found starts a finding.
func found(severity protocol.Severity, when protocol.Range, title string, parts ...string) outcome {
	return outcome{Finding: protocol.Finding{Severity: severity, Range: when, Title: say(title, parts...)}}
}

// because adds a sentence to the detail, unless one of its parts is unknown.
func (o outcome) because(sentence string, parts ...string) outcome {
	if !slices.Contains(parts, "") {
		o.Detail = strings.TrimSpace(o.Detail + " " + say(sentence, parts...))
	}
	return o
}

func (o outcome) try(advice string) outcome {
	o.Advice = advice
	return o
}

func (o outcome) see(evidence ...protocol.Evidence) outcome {
	o.Evidence = evidence
	return o
}

// say puts parts in the places of %s.
func say(sentence string, parts ...string) string {
	values := make([]any, len(parts))
	for i, part := range parts {
		values[i] = part
	}
	return fmt.Sprintf(sentence, values...)
}

// quoted makes text from the recording fit to show: short, on one line, and without passwords.
func quoted(text string) string {
	const most = 160
	runes := []rune(strings.Join(strings.Fields(vitals.Mask("", text)), " "))
	if len(runes) > most {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return string(runes)
}

// name is a key's text, or empty if it is missing.
func name(v protocol.Value) string { return quoted(v.Text) }

// method leaves out the parameters.
func method(v protocol.Value) string {
	text, _, _ := strings.Cut(v.Text, "(")
	return quoted(text)
}

// shortMethod leaves out the package too.
func shortMethod(v protocol.Value) string {
	forms := javaname.Shorter(method(v))
	return forms[max(len(forms)-2, 0)]
}

// shortClass leaves out the package.
func shortClass(v protocol.Value) string {
	return quoted(v.Text[strings.LastIndexByte(v.Text, '.')+1:])
}

func times(n int64) string {
	if n == 1 {
		return "once"
	}
	return units.Count(n) + " times"
}

func rate(perSecond float64) string { return units.Number(perSecond, protocol.Count) + " a second" }

// threshold says which events the recorder left out, or is empty.
func (p *probe) threshold(event string) string {
	return units.Setting(p.settings.Get("jdk."+event, "threshold"))
}

var (
	memoryView      = protocol.Evidence{Label: "Memory and GC", View: "memory"}
	leaksView       = protocol.Evidence{Label: "Leaks", View: "leaks"}
	ioView          = protocol.Evidence{Label: "I/O", View: "io"}
	locksView       = protocol.Evidence{Label: "Locks and threads", View: "locks"}
	threadsView     = protocol.Evidence{Label: "Threads", View: "threads"}
	exceptionsView  = protocol.Evidence{Label: "Exceptions", View: "exceptions"}
	vmView          = protocol.Evidence{Label: "JIT and VM", View: "vm"}
	environmentView = protocol.Evidence{Label: "Environment", View: "environment"}
	cpuProfile      = protocol.Evidence{Label: "CPU profile", Profile: "cpu"}
	allocProfile    = protocol.Evidence{Label: "Allocation profile", Profile: "alloc"}
)

func eventsOf(event, sortBy string, groupBy ...string) protocol.Evidence {
	return protocol.Evidence{Label: "Events", Events: "jdk." + event, SortBy: sortBy, GroupBy: groupBy}
}

func flameGraph(kind string) protocol.Evidence {
	return protocol.Evidence{Label: "Flame graph", Profile: kind}
}

func inSection(view protocol.Evidence, section string) protocol.Evidence {
	view.Section = section
	return view
}

func atMethod(profile protocol.Evidence, v protocol.Value) protocol.Evidence {
	profile.Method, _, _ = strings.Cut(v.Text, "(")
	return profile
}
