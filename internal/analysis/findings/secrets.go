package findings

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// secrets reports a fact about the file, not a fault of the JVM. It never quotes a value.
func secrets(p *probe) outcome {
	events := jdk("InitialEnvironmentVariable", "InitialSystemProperty", "JVMInformation", "SystemProcess")
	if p.rec.Count(p.selection.JVM, events...) == 0 {
		return passed("It holds no environment, properties or command lines.")
	}
	whole := *p
	whole.selection.Range = protocol.Range{}
	var places []string
	for _, pair := range whole.run(ask{Events: events[:2], GroupBy: by("key", "value"), SortBy: 1, Ascending: true}).Rows {
		if key := pair.Values[0]; pair.Values[1].Text != "" && vitals.LooksSecret(key.Text, pair.Values[1].Text) {
			places = append(places, name(key))
		}
	}
	for _, line := range whole.run(ask{Events: events[2:], GroupBy: by("jvmArguments|commandLine", "javaArguments"), SortBy: 1}).Rows {
		if len(vitals.Passwords(line.Values[0].Text+" "+line.Values[1].Text)) > 0 {
			places = append(places, "a command line")
		}
	}
	p.keep(whole.err)
	if places == nil {
		return passed("Nothing in the environment, properties or command lines looks like one.")
	}
	places = slices.Compact(places)
	if len(places) > 6 {
		places = append(places[:5], units.Count(int64(len(places)-5))+" more")
	}
	return found(protocol.Info, protocol.Range{}, "The recording seems to hold secrets").
		because("Look at %s.", strings.Join(places, ", ")).
		try("Before you share the file, save a copy without secrets from the Export menu.").see(inSection(environmentView, "environment-variables"))
}
