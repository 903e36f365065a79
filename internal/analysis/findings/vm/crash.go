package vm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func crash(p *rule.Probe) rule.Outcome {
	events := rule.JDK("Shutdown", "DumpReason")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	const fatal = `(reason = "VM Error" or reason = Crash)`
	last := p.Run(rule.Ask{Events: events, Where: fatal}).Total
	unfinished := slices.ContainsFunc(p.Rec.Chunks, func(c *store.Chunk) bool { return c.JVM == p.Selection.JVM && c.Header.Unfinished })
	switch {
	case last.Events == 0 && unfinished:
		return rule.CannotTell("The recording breaks off: the JVM was killed, or the file was copied while it was being written.")
	case last.Events == 0:
		return rule.RuledOut("The JVM reported no fatal error.")
	}
	blame := p.Blame(p.StacksOf(events, fatal))
	o := rule.Found(protocol.Critical, p.Around(last.Span), "The JVM crashed").
		Because("It wrote this recording as it ended with a fatal error.").
		Because("The thread was in %s.", blame.Site()).
		Try("Read the hs_err_pid file that it left in its working folder. Its first frame tells a native library's fault from the JVM's own.").
		Ends("the JVM died").See(rule.EventsOf("Shutdown", ""), rule.EventsOf("DumpReason", "")).PartOf("heap-exhausted", "metaspace")
	if blame.Weight > 0 {
		o.Title += " in " + blame.Method()
	}
	return p.Blaming(o, blame)
}

// jdkRelease knows the releases up to 25. Those between the long-term ones get updates for six months.
func jdkRelease(p *rule.Probe) rule.Outcome {
	major := p.JVM.Major
	if major == 0 {
		return p.Lacks("jdk.JVMInformation")
	}
	remark := func(title, detail string) rule.Outcome {
		return rule.Found(protocol.Info, protocol.Range{}, title, strconv.Itoa(major)).Because(detail).
			Try("Move to the latest update of a long-term release, such as 21 or 25.").
			See(rule.InSection(rule.EnvironmentView, "jvm-information")).Remark()
	}
	switch {
	case strings.Contains(p.Latest("JVMInformation", "jvmVersion").Text, "-ea+"):
		return remark("This is an early-access build of JDK %s", "Such a build is not meant for production.")
	case major < 25 && !slices.Contains([]int{8, 11, 17, 21}, major):
		return remark("JDK %s gets no more updates", "Its faults and security holes are no longer mended.")
	default:
		return rule.RuledOut("JDK %s is a long-term release, or a recent one.", strconv.Itoa(major))
	}
}
