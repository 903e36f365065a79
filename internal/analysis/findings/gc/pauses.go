package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const collectionEvent = "jdk.GarbageCollection"

// A tally sums up some collections.
type tally struct {
	count     int64
	paused    protocol.Nanos // within the range
	share     float64        // of the time
	longest   javaheap.Collection
	span      protocol.Range
	byTrigger [javaheap.Triggers]protocol.Nanos
	pauses    []rule.Reading
}

func tallyOf(p *rule.Probe, counts func(*javaheap.Collection) bool) (t tally) {
	all := p.Collections()
	for i := range all {
		c := &all[i]
		if !counts(c) {
			continue
		}
		t.count++
		if t.count == 1 {
			t.span.From = c.Start
		}
		if t.count == 1 || c.LongestPause > t.longest.LongestPause {
			t.longest = *c
		}
		paused := c.Paused
		if c.End > c.Start {
			paused = int64(float64(paused) * rule.Ratio(p.Selection.Range.Clip(c.Start, c.End), c.End-c.Start))
		}
		t.paused += paused
		t.byTrigger[c.Trigger()] += paused
		t.span.To = max(t.span.To, c.End)
		t.pauses = append(t.pauses, rule.Reading{At: c.Start, Value: c.LongestPause})
	}
	t.share = p.ShareOfTime(t.paused)
	return t
}

func every(*javaheap.Collection) bool { return true }

func triggered(trigger javaheap.Trigger) func(*javaheap.Collection) bool {
	return func(c *javaheap.Collection) bool { return c.Trigger() == trigger }
}

// costly reports whether collections that the heap did not need are more than a curiosity.
func (t *tally) costly() bool {
	return t.count >= 3 && t.share >= 0.01 || t.longest.LongestPause >= rule.LongPause
}

// trigger returns what set off the collections that paused longest in all.
func (t *tally) trigger() (main javaheap.Trigger) {
	for trigger := range javaheap.Triggers {
		if t.byTrigger[trigger] > t.byTrigger[main] {
			main = trigger
		}
	}
	return main
}

// found starts a finding about the collections, with their time, their cost and their chart.
func (t *tally) found(p *rule.Probe, severity protocol.Severity, title string, parts ...string) rule.Outcome {
	return rule.Found(severity, p.Around(t.span), title, parts...).Stops(t.share).WithChart(p.PeaksOf("Pauses", protocol.Duration, t.pauses))
}

// standstill is the sentence on what the collections cost.
func (t *tally) standstill() string {
	if t.count == 1 {
		return rule.Say("The application stood still for %s.", units.Duration(t.paused))
	}
	return rule.Say("The application stood still for %s in all, and at most %s at once.", units.Duration(t.paused), units.Duration(t.longest.LongestPause))
}

// otherCauses has what to say of collections that the heap did not need, and the rules that say more.
var otherCauses = [javaheap.Triggers]struct {
	name, advice string
	rules        []string
}{
	javaheap.ByCall:      {"Calls to System.gc()", "Find out what calls it, and why.", []string{"explicit-gc"}},
	javaheap.ByTool:      {"A tool, such as jcmd GC.run,", "Stop the tool that asks for them.", []string{"explicit-gc"}},
	javaheap.ByLook:      {"Class histograms or heap dumps", "Take those less often.", []string{"recorder-pauses", "long-safepoint"}},
	javaheap.ByCodeCache: {"The code cache", "Raise -XX:ReservedCodeCacheSize.", []string{"code-cache-gc"}},
	javaheap.ByMetaspace: {"Metaspace", "Raise -XX:MetaspaceSize, unless classes leak.", []string{"metaspace-gc"}},
	javaheap.ByTimer:     {"A timer", "Lengthen its interval, or turn it off.", []string{"periodic-gc"}},
}

// followingCause gives a symptom the advice that suits its recorded cause. It reports false if that is the heap itself.
func followingCause(o rule.Outcome, trigger javaheap.Trigger) (rule.Outcome, bool) {
	if trigger == javaheap.ByHeap {
		return o.PartOf("heap-exhausted"), false
	}
	cause := otherCauses[trigger]
	return o.Because("%s set that off, and not a lack of heap.", cause.name).Try(cause.advice).PartOf(cause.rules...), true
}
