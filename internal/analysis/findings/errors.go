package findings

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// The JDK makes and catches LinkageErrors whenever it links a lambda, or looks over a class to serialise it.
	notFromLinking = `not ((stackTrace.throwSite ~ java.lang.invoke. or stackTrace.throwSite ~ java.io.ObjectStreamClass.) and ` +
		`(thrownClass ~ NoSuch or thrownClass ~ IncompatibleClassChange))`
	// Libraries probe for classes, and parsers steer by Errors of their own. These are never meant to happen.
	graveErrors = `thrownClass ~ OutOfMemoryError or thrownClass = java.lang.StackOverflowError or thrownClass = java.lang.AssertionError`
)

func errorsThrown(p *probe) outcome {
	events := jdk("JavaErrorThrow")
	if lacking := p.lacks(events); lacking != "" {
		return notRun(lacking)
	}
	q := ask{Events: events, Where: graveErrors, GroupBy: by("thrownClass", "stackTrace.throwSite"), Limit: 1}
	errors := p.run(q)
	grave := errors.Total.Events > 0
	if !grave {
		q.Where = notFromLinking
		errors = p.run(q)
		if errors.Total.Events == 0 {
			return passed("None was created, apart from those that the JDK handles itself.")
		}
	}
	top := errors.top()
	o := found(grade(grave, false), p.around(top.Span), "%s was created %s", cmp.Or(shortClass(top.key(0)), "An Error"), times(top.Events)).
		because("A recording does not say whether an Error was caught.").because("These came from %s.", method(top.key(1)))
	if others := errors.Total.Events - top.Events; others > 0 {
		o = o.because("Other classes or places account for %s more.", units.Count(others))
	}
	if !grave {
		o = o.because("Libraries often create such Errors on purpose.")
	}
	return o.try("Read their messages and stacks.").see(eventsOf("JavaErrorThrow", ""), exceptionsView)
}
