package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A workload is where the working threads' time went.
type workload struct {
	threadtime.Summary
	// working leaves out the waits for other threads, whose own time is in it already.
	working protocol.Nanos
	series  threadtime.Series
	waits   grouping[threadtime.Dependency]
	// serves says that the JVM answers requests, so that a call to loopback may be a call to itself.
	serves bool
}

// Only so many dependencies are told apart: a program can open millions of files, or call as many ports.
const mostDependencies = 500

var workloadOf = rule.Shared(func(p *rule.Probe) *workload {
	w := &workload{series: threadtime.NewSeries(p.Span, chartBuckets)}
	summary, err := threadtime.Summarise(p.Ctx, p.Rec, p.Selection)
	p.Keep(err)
	w.Summary, w.working = summary, summary.Working-summary.ByState[threadtime.OtherThreads]
	usages := map[*threadtime.Activity]*usage{}
	walkOnly(p, threadtime.Working, func(s *threadtime.Slice) {
		w.serves = w.serves || s.Entry.Kind == origin.Request && s.Own
		if s.State != threadtime.OtherThreads {
			w.series.Add(s.From, s.To, s.Weight)
		}
		if s.State.IsWait() {
			if usages[s.Activity] == nil {
				usages[s.Activity] = w.waits.at(p, w.keyOf(s))
			}
			usages[s.Activity].add(s)
		}
	})
	return w
})

// keyOf judges files by the code that uses them, since each may have a name of its own.
func (w *workload) keyOf(s *threadtime.Slice) threadtime.Dependency {
	key := s.Dependency
	if key.Kind == threadtime.File || w.waits.byKey[key] == nil && len(w.waits.keys) >= mostDependencies {
		key.Target, key.Place = "", s.Site.AnyLine()
	}
	return key
}

func walk(p *rule.Probe, visit func(*threadtime.Slice)) { walkOnly(p, threadtime.Only{}, visit) }

func walkOnly(p *rule.Probe, only threadtime.Only, visit func(*threadtime.Slice)) {
	p.Keep(only.Walk(p.Ctx, p.Rec, p.Selection, visit))
}

// A load is the size of a usage.
type load struct {
	share   float64 // of the working time
	threads float64 // on average
	// when is where nearly all of it lies, or zero for most of the time. The rest is of that time alone.
	when                   protocol.Range
	shareThen, threadsThen float64
}

func (w *workload) loadOf(p *rule.Probe, u *usage) load {
	l := load{share: min(rule.Ratio(u.time, w.working), 1), threads: p.ShareOfTime(u.time), when: p.Burst(u.series.Values)}
	var part, whole float64
	for i, threads := range u.series.Values {
		if bucket := u.series.Stretch(i, i+1); l.when.Clip(bucket.From, bucket.To) > 0 {
			part, whole = part+threads, whole+w.series.Values[i]
		}
	}
	l.threadsThen = rule.Ratio(u.time, p.Recorded(l.when.Or(p.Span)))
	if whole > 0 {
		l.shareThen = min(part/whole, 1)
	}
	return l
}

// ofKind returns the dependencies of some kinds, the largest first.
func (w *workload) ofKind(kinds ...threadtime.State) (found []threadtime.Dependency) {
	for _, d := range w.waits.largestFirst() {
		for _, kind := range kinds {
			if d.Kind == kind && w.waits.byKey[d].time > 0 {
				found = append(found, d)
			}
		}
	}
	return found
}

// largest returns the time of the largest of some dependencies.
func (w *workload) largest(found []threadtime.Dependency) protocol.Nanos {
	if len(found) == 0 {
		return 0
	}
	return w.waits.byKey[found[0]].time
}

// mostCards bounds the findings of one rule.
const mostCards = 3

// each gives the findings of a rule, or else what it has ruled out.
func each(found []rule.Outcome, otherwise rule.Outcome) rule.Outcome {
	if len(found) == 0 {
		return otherwise
	}
	return rule.All(found[:min(len(found), mostCards)]...)
}

// lacksAll reports whether the recording could have shown none of the waits of these types, by events or by a wall clock.
func (w *workload) lacksAll(p *rule.Probe, types ...string) bool {
	return w.Sampler != threadtime.WallClock && !p.Records(types...)
}
