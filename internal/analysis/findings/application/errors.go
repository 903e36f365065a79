package application

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// The JDK makes and catches LinkageErrors whenever it links a lambda, or looks over a class to serialise it.
	notFromLinking = `not ((stackTrace.throwSite ~ java.lang.invoke. or stackTrace.throwSite ~ java.io.ObjectStreamClass.) and ` +
		`(thrownClass ~ NoSuch or thrownClass ~ IncompatibleClassChange))`
	// Libraries probe for classes, and parsers steer by Errors of their own. These are never meant to happen.
	graveErrors = `thrownClass ~ OutOfMemoryError or thrownClass = java.lang.StackOverflowError or thrownClass = java.lang.AssertionError`
)

func errorsThrown(p *rule.Probe) rule.Outcome {
	events := rule.JDK("JavaErrorThrow")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	q := rule.Ask{Events: events, Where: graveErrors, GroupBy: rule.By("thrownClass", "stackTrace.throwSite"), Limit: 1}
	errors := p.Run(q)
	grave := errors.Total.Events > 0
	if !grave {
		q.Where = notFromLinking
		errors = p.Run(q)
		if errors.Total.Events == 0 {
			return rule.RuledOut("None was created, apart from those that the JDK handles itself.")
		}
	}
	top := errors.Top()
	o := rule.Found(rule.Grade(grave, false), p.Around(top.Span), "%s was created %s", cmp.Or(rule.ShortClass(top.Key(0)), "An Error"), rule.Times(top.Events)).
		Because("A recording does not say whether an Error was caught.").Because("These came from %s.", rule.Method(top.Key(1)))
	if others := errors.Total.Events - top.Events; others > 0 {
		o = o.Because("Other classes or places account for %s more.", units.Count(others))
	}
	if !grave {
		o = o.Because("Libraries often create such Errors on purpose.")
	}
	return o.Try("Read their messages and stacks.").See(rule.EventsOf("JavaErrorThrow", ""), rule.ExceptionsView)
}
