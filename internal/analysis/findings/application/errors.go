package application

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// The JDK makes and catches LinkageErrors whenever it links a lambda, or looks over a class to serialise it.
	notFromLinking = `not ((stackTrace.throwSite ~ java.lang.invoke. or stackTrace.throwSite ~ java.io.ObjectStreamClass. or ` +
		`message ~ java.lang.invoke.) and (thrownClass ~ NoSuch or thrownClass ~ IncompatibleClassChange))`
	// Libraries probe for classes, and parsers steer by Errors of their own. These are never meant to happen.
	graveErrors = `thrownClass = java.lang.StackOverflowError or thrownClass = java.lang.AssertionError or ` +
		`thrownClass ~ OutOfDirectMemoryError`
	// An OutOfMemoryError is recorded as an exception, if at all.
	outOfMemory = `thrownClass = java.lang.OutOfMemoryError`
)

func errorsThrown(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.JavaErrorThrow") {
		return p.Lacks("jdk.JavaErrorThrow")
	}
	for _, kind := range []struct {
		event, where string
		grave        bool
	}{{"JavaExceptionThrow", outOfMemory, true}, {"JavaErrorThrow", graveErrors, true}, {"JavaErrorThrow", notFromLinking, false}} {
		errors := p.Run(rule.Ask{Events: rule.JDK(kind.event), Where: kind.where, GroupBy: rule.By("thrownClass"), Limit: 1})
		if errors.Total.Events > 0 && (kind.grave || errors.Top().Events >= 10 || isOwn(p, kind.event, errors.Top().Where)) {
			return errorsFound(p, kind.event, errors, kind.grave)
		}
	}
	return noErrors(p)
}

// isOwn reports whether the application's own code created most of some Errors.
func isOwn(p *rule.Probe, event, where string) bool {
	site := rule.Method(p.Most(rule.JDK(event), where, "stackTrace.throwSite"))
	return p.Origin().OwnerOfClass(site[:max(strings.LastIndexByte(site, '.'), 0)]).Kind == origin.Application
}

func errorsFound(p *rule.Probe, event string, errors rule.Groups, grave bool) rule.Outcome {
	top := errors.Top()
	class := cmp.Or(rule.ShortClass(top.Key(0)), "An Error")
	blame := p.Blame(p.StacksOf(rule.JDK(event), top.Where))
	o := rule.Found(rule.Grade(grave, false), p.Around(top.Span), "%s was created %s", class, rule.Times(top.Events))
	site := rule.Method(p.Most(rule.JDK(event), top.Where, "stackTrace.throwSite"))
	o = p.Blaming(o, blame).About(class).Because("Most came from %s.", site).Because("A recording does not say whether an Error was caught.")
	if others := errors.Total.Events - top.Events; others > 0 {
		o = o.Because("Other classes account for %s more.", units.Count(others))
	}
	if !grave {
		o = o.Because("Libraries often create such Errors on purpose.")
	}
	o = o.Try("Read their messages and stacks.").See(rule.Matching(rule.EventsOf(event, ""), top.Where), rule.ExceptionsView)
	if event == "JavaExceptionThrow" {
		return o.Ends("out of memory").PartOf("heap-exhausted", "direct-memory", "metaspace", "thread-growth")
	}
	return o
}

// noErrors does not pass where the JVM may have thrown an Error for which it writes no event.
func noErrors(p *rule.Probe) rule.Outcome {
	const unwritten = "The JVM writes no event for most OutOfMemoryErrors, "
	all := p.AllThreads()
	forced := false
	for _, c := range p.Collections() {
		forced = forced || c.IsLastResort() || c.Trigger() == javaheap.ByMetaspace && c.IsFull()
	}
	direct := all.StacksOf(rule.JDK("SystemGC", "ThreadSleep"), "stackTrace.anyMethod = java.nio.Bits.reserveMemory").Total() > 0
	switch {
	case forced || direct || all.Run(rule.Ask{Events: rule.JDK("MetaspaceOOM")}).Total.Events > 0:
		return rule.CannotTell(unwritten + "and memory ran short.")
	case !p.Records("jdk.GarbageCollection"):
		return rule.CannotTell(unwritten+"and collections were not recorded.", protocol.Need{Event: "jdk.GarbageCollection"})
	}
	runaway := p.Blame(p.SampledIf(p.Rec.Stacks.IsTruncated, "cpu", "alloc").Only(func(stack store.StackID) bool { return isRunaway(p.Rec, stack) }))
	if runaway.Weight > 0 {
		return rule.CannotTell(rule.Say("The JVM writes no event for a stack overflow, and %s recurses deeper than stacks are recorded.", runaway.Method()))
	}
	return rule.RuledOut("Java code created none, apart from those with which the JDK and libraries probe for classes. " +
		"Memory never ran short. A stack overflow leaves no event, but no sample shows runaway recursion.")
}

// isRunaway reports whether a stack is cut off, and what is left of it is a few methods over and over.
func isRunaway(rec *store.Recording, stack store.StackID) bool {
	if stack == store.NoStack || !rec.Stacks.IsTruncated(stack) {
		return false
	}
	frames := 0
	for id := stack; id != store.NoStack; id = rec.Stacks.Node(id).Parent {
		frames++
	}
	var buffer [64]store.MethodID
	methods := buffer[:0]
	for ; stack != store.NoStack && 4*len(methods) <= frames; stack = rec.Stacks.Node(stack).Parent {
		if method := rec.Stacks.Node(stack).Method; !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	return 4*len(methods) <= frames
}
