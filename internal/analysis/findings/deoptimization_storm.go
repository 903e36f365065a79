package findings

import (
	"cmp"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func deoptimizationStorm(p *probe) outcome {
	if lacking := p.lacks(jdk("Deoptimization")); lacking != "" {
		return notRun(lacking)
	}
	// A JVM that warms up deoptimises many places a few times each. A storm is one place, over and over.
	places := p.run(ask{Events: jdk("Deoptimization"), GroupBy: by("method", "lineNumber", "reason"), Limit: 1})
	top := places.top()
	if top.Events < 500 || ratio(top.Events*second, max(top.Span.Length(), second)) < 10 {
		return passed(say("%s, at most %s at one place.", units.Plural(places.Total.Events, "deoptimisation"), units.Count(top.Events)))
	}
	return found(protocol.Warning, p.around(top.Span), "%s was deoptimised %s", cmp.Or(shortMethod(top.key(0)), "A method"), times(top.Events)).
		because("Compiled code keeps falling back to the interpreter in %s, line %s, for the reason %s.", method(top.key(0)), strconv.FormatInt(top.key(1).Int(), 10), name(top.key(2))).
		try("Try the latest update of the JDK, since the JIT should learn after a few times. Until then, rewrite that line or exclude the method with -XX:CompileCommand.").
		see(inSection(vmView, "deoptimizations-by-site"), eventsOf("Deoptimization", "", "method", "reason"))
}
