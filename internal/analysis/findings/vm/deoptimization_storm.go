package vm

import (
	"cmp"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func deoptimizationStorm(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.Deoptimization") {
		return p.Lacks("jdk.Deoptimization")
	}
	// A JVM that warms up deoptimises many places a few times each. A storm is one place, over and over.
	places := p.Run(rule.Ask{Events: rule.JDK("Deoptimization"), GroupBy: rule.By("method", "lineNumber", "reason"), Limit: 1})
	top := places.Top()
	if top.Events < 500 || rule.Ratio(top.Events*rule.Second, max(top.Span.Length(), rule.Second)) < 10 {
		return rule.RuledOut("%s, at most %s at one place.", units.Plural(places.Total.Events, "deoptimisation"), units.Count(top.Events))
	}
	return rule.Found(protocol.Warning, p.Around(top.Span), "%s was deoptimised %s", cmp.Or(rule.ShortMethod(top.Key(0)), "A method"), rule.Times(top.Events)).
		About(rule.Method(top.Key(0))).
		Because("Compiled code keeps falling back to the interpreter in %s, line %s, for the reason %s.", rule.Method(top.Key(0)), strconv.FormatInt(top.Key(1).Int(), 10), rule.Name(top.Key(2))).
		Try("Try the latest update of the JDK, since the JIT should learn after a few times. Until then, rewrite that line or exclude the method with -XX:CompileCommand.").
		See(rule.InSection(rule.VMView, "deoptimizations-by-site"), rule.EventsOf("Deoptimization", "", "method", "reason"))
}
