package recorder

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/internal/units"
)

// secrets reports a fact about the file, not a fault of the JVM. It never quotes a value.
func secrets(p *rule.Probe) rule.Outcome {
	events := rule.JDK("InitialEnvironmentVariable", "InitialSystemProperty", "JVMInformation", "SystemProcess")
	if p.Rec.Count(p.Selection.JVM, events...) == 0 {
		return rule.CannotTell("It holds no environment, properties or command lines, which is where this check looks.")
	}
	var places []string
	for _, pair := range p.Run(rule.Ask{Events: events[:2], GroupBy: rule.By("key", "value"), SortBy: 1, Ascending: true}).Rows {
		if key := pair.Values[0]; len(secret.Find(key.Text, pair.Values[1].Text)) > 0 {
			places = append(places, rule.Name(key))
		}
	}
	for _, line := range p.Run(rule.Ask{Events: events[2:], GroupBy: rule.By("jvmArguments|commandLine", "javaArguments"), SortBy: 1}).Rows {
		if len(secret.Find("", line.Values[0].Text+" "+line.Values[1].Text)) > 0 {
			places = append(places, "a command line")
		}
	}
	if places == nil {
		return rule.RuledOut("Nothing in the environment, properties or command lines looks like one.")
	}
	places = slices.Compact(places)
	if len(places) > 6 {
		places = append(places[:5], units.Count(int64(len(places)-5))+" more")
	}
	return rule.Found(protocol.Info, protocol.Range{}, "The recording seems to hold secrets").
		Because("Look at %s.", strings.Join(places, ", ")).
		Try("Before you share the file, save a copy without secrets from the Export menu.").See(rule.InSection(rule.EnvironmentView, "environment-variables"))
}
