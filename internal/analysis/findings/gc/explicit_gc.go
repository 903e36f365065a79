package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/units"
)

// jdkCallers are the places where the JDK itself calls System.gc(), so that there is no call to remove.
var jdkCallers = []struct {
	methods            []string
	title, why, advice string
	cause              string
}{
	{
		[]string{"java.nio.Bits.reserveMemory"}, "A lack of direct memory",
		"The JDK calls System.gc() when direct buffers reach their limit, in the hope of freeing some.",
		"Reuse or release the buffers, or raise -XX:MaxDirectMemorySize.", "direct-memory",
	},
	{
		[]string{"sun.rmi.transport.GC$Daemon.", "sun.misc.GC$Daemon."}, "RMI's timer",
		"RMI calls System.gc() at an interval, to let go of remote objects.",
		"Raise -Dsun.rmi.dgc.server.gcInterval and -Dsun.rmi.dgc.client.gcInterval, which are in milliseconds.", "",
	},
	{
		[]string{"sun.nio.ch.FileChannelImpl.map"}, "Failures to map a file",
		"The JDK calls System.gc() when it cannot map a file, in the hope of unmapping others.",
		"Map fewer files at once, or raise the kernel's vm.max_map_count.", "",
	},
}

func explicitGC(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	t := tallyOf(p, func(c *javaheap.Collection) bool {
		return c.Trigger() == javaheap.ByCall || c.Trigger() == javaheap.ByTool
	})
	if t.count == 0 {
		return rule.RuledOut("No program or tool asked for a collection.")
	}
	found := func(title string, parts ...string) rule.Outcome {
		return t.found(p, rule.Grade(t.costly(), false), title+" caused %s", append(parts, units.Plural(t.count, "collection"))...).
			Because(t.standstill()).See(rule.InSection(rule.MemoryView, "gc-causes"))
	}
	if t.trigger() == javaheap.ByTool {
		return found("A tool").Because("Their cause is %s, so they came from jcmd GC.run or from an agent.", rule.Quoted(t.longest.Cause)).
			Try("Stop the script or agent that asks for them.")
	}
	calls := callsOfGC(p)
	for _, caller := range jdkCallers {
		theirs := calls.Only(p.Through(caller.methods...))
		if 2*theirs.Total() > calls.Total() {
			return p.Blaming(found(caller.title), p.Blame(theirs)).Because(caller.why).Try(caller.advice).PartOf(caller.cause)
		}
	}
	blame := p.Blame(calls)
	var o rule.Outcome
	if blame.Weight > 0 {
		o = p.Blaming(found("System.gc() in %s", blame.Method()), blame).
			Because("%s made %s of the %s.", blame.Site(), units.Count(blame.Weight), units.Plural(blame.Total, "call")).
			Try("Remove the call at %s: the JVM collects when it needs to.", blame.Site()).See(rule.EventsOf("SystemGC", "duration"))
	} else {
		o = found("System.gc()").Because("The thread “%s” asked for most of them.", callerThread(p)).
			Because("The recording has no stacks of these calls: JDK 17 and later record them.").
			Try("Look for the call in that code and its libraries. RMI, and direct buffers that run short, also make it.")
	}
	// The other collectors ignore the option, or are concurrent anyway.
	if t.longest.IsFull() && (p.JVM.Collector == "G1" || p.JVM.Collector == "CMS") {
		o = o.Try("Until then, -XX:+ExplicitGCInvokesConcurrent makes it cheap.")
	}
	return o
}

// callsOfGC has the stacks of the calls. Before JDK 17 there are none, but a thread that finds no direct memory sleeps after its call.
func callsOfGC(p *rule.Probe) *rule.Stacks {
	if p.Has("jdk.SystemGC") {
		return p.StacksOf(rule.JDK("SystemGC"), "")
	}
	return p.StacksOf(rule.JDK("ThreadSleep"), "").Only(p.Through(jdkCallers[0].methods...))
}

func callerThread(p *rule.Probe) string {
	return rule.Name(p.Most(rule.JDK("ExecuteVMOperation"), `(operation ~ CollectFull or operation ~ SystemGC)`, "caller"))
}
