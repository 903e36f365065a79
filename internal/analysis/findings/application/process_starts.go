package application

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/units"
)

// processStarts never quotes a command, which may hold secrets.
func processStarts(p *rule.Probe) rule.Outcome {
	events := rule.JDK("ProcessStart")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	starts := p.Run(rule.Ask{Events: events}).Total
	perSecond := p.PerSecond(starts.Events)
	if starts.Events < 20 || perSecond < 0.5 {
		return rule.RuledOut("The JVM started %s.", units.Plural(starts.Events, "process"))
	}
	blame := p.Blame(p.StacksOf(events, ""))
	starter := "The JVM"
	if 2*blame.Weight > starts.Events {
		starter = blame.Method()
	}
	o := rule.Found(rule.Grade(perSecond >= 5, false), p.Around(starts.Span), "%s starts many processes", starter).
		Because("There were %s, or %s. Each costs milliseconds, and memory outside the JVM.", units.Count(starts.Events), rule.Rate(perSecond)).
		Because("Most were started in %s.", blame.Site()).
		Try("Do that work with a library, or keep one process running and talk to it.")
	if p.JVM.PID == 1 {
		o = o.Because("The JVM is process 1, and does not reap what its children leave behind.").Try("Give the container an init process.")
	}
	return p.Blaming(o, blame).See(rule.EventsOf("ProcessStart", ""))
}
