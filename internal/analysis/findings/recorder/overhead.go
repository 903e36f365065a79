package recorder

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// askedFor has the operations that the recorder asks for, and the setting behind each.
var askedFor = map[string]struct{ what, advice string }{
	"JFROldObject":              {"search for paths to GC roots", "Leave path-to-gc-roots off unless you hunt a leak, and then dump seldom."},
	"GC_HeapInspection":         {"counts of objects", "Turn jdk.ObjectCount off. Mission Control calls it Heap Statistics."},
	"PrintThreads":              {"thread dumps", "Give jdk.ThreadDump a longer period."},
	"FindDeadlocks":             {"searches for deadlocks", "Give jdk.ThreadDump a longer period."},
	"ClassLoaderStatsOperation": {"counts of class loaders", "Turn jdk.ClassLoaderStatistics off."},
	"RedefineClasses":           {"changes to classes", "Start one recording with the JVM, and trace fewer methods."},
}

func recorderPauses(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.ExecuteVMOperation") {
		return p.Lacks("jdk.ExecuteVMOperation")
	}
	var findings []rule.Outcome
	for _, op := range p.Operations() {
		if !op.ByRecorder {
			continue
		}
		known, ok := askedFor[op.Name]
		if !ok {
			known.what, known.advice = "own work", "Start, stop and dump recordings less often, as each begins a new chunk."
		}
		// One pause as a recording ends is the price of what was asked for.
		repeated := op.Count >= 3 && p.ShareOfTime(op.Stopped) >= 0.01
		o := op.Found(p, rule.Grade(repeated || op.Longest >= 2*rule.Second && op.Name != "JFROldObject", false), "The recorder's "+known.what).
			Because("Without the recording, these pauses would not have happened.").Try(known.advice).
			See(rule.InSection(rule.EnvironmentView, "active-settings"))
		findings = append(findings, o)
	}
	if findings == nil {
		return rule.RuledOut("None of its operations took %s, or 3%% of the time in all.", units.Duration(rule.LongPause))
	}
	return rule.All(findings...)
}

// eventFlood finds the type of event that is written so often that recording it slows the application.
func eventFlood(p *rule.Probe) rule.Outcome {
	if p.Recorded(p.Span) < rule.Shortest || !p.Has("jdk.ActiveSetting") {
		return rule.CannotTell("It takes two seconds of a recording that has its settings.", protocol.Need{Event: "jdk.ActiveSetting"})
	}
	var most int64
	var name string
	for _, t := range p.Rec.Info.Types {
		count := p.Rec.Count(p.Selection.JVM, t.Name)
		// Taking the stack is what costs.
		if count > most && t.HasStack && !strings.HasSuffix(t.Name, "Sample") {
			most, name = count, t.Name
		}
	}
	perSecond := p.PerSecond(most)
	if perSecond < 20_000 {
		return rule.RuledOut("No type of event with stacks was written more than %s.", rule.Rate(perSecond))
	}
	return rule.Found(protocol.Info, protocol.Range{}, "The recorder wrote %s events of %s a second", units.Number(perSecond, protocol.Count), rule.Quoted(name)).
		About(rule.Quoted(name)).Because("Each takes a stack trace, which slows the threads that write them and skews the profile.").
		Try("Give the event a threshold or a throttle, or turn it off.").
		See(protocol.Evidence{Label: "Events", Events: name}, rule.InSection(rule.EnvironmentView, "active-settings")).Remark()
}
