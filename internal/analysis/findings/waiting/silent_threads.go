package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// fellSilent finds threads whose loops gave steady signs of life, and then none, where no thread dump says why.
func fellSilent(p *rule.Probe, w *workload, stuck [][]threadtime.Stuck, least protocol.Nanos) rule.Outcome {
	type loop struct {
		sleeps int64
		last   threadtime.Slice
	}
	var threads []protocol.ThreadID
	loops := map[protocol.ThreadID]*loop{}
	whole, pacers := p.Within(protocol.Range{}), map[protocol.ThreadID]bool{}
	walkOnly(whole, threadtime.Only{Activity: isPacing}, func(s *threadtime.Slice) { pacers[s.Thread] = true })
	walkOnly(whole, threadtime.Only{Thread: func(thread protocol.ThreadID) bool { return pacers[thread] }}, func(s *threadtime.Slice) {
		paces := isPacing(s.Activity)
		if loops[s.Thread] == nil && paces && s.Length < least/10 {
			loops[s.Thread], threads = &loop{}, append(threads, s.Thread)
		}
		if l := loops[s.Thread]; l != nil {
			l.last = *s
			if paces {
				l.sleeps++
			}
		}
	})
	ended := endedThreads(p)
	u, since := newUsage(p), p.Span.From
	for _, thread := range threads {
		l := loops[thread]
		if l.sleeps >= 10 && !ended[thread] && l.last.To > w.LastDump && p.Span.To-l.last.To >= least {
			u.add(&l.last)
			since = max(since, l.last.To)
		}
	}
	if u.threadCount() < 2 || !p.Records("jdk.ThreadEnd") {
		return rule.Outcome{}
	}
	where := u.spot()
	o := rule.Found(protocol.Warning, p.During(protocol.Range{From: since, To: p.Span.To}),
		"%s fell silent%s, and are probably stuck", units.Plural(u.threadCount(), "thread"), where.in()).
		About(where.site.Name()).
		Because("They had been going round a loop, and gave no sign of life in the last %s. They did not end.", units.Duration(p.Span.To-since)).
		Because("They were last seen in %s. No thread dump shows what they wait for.", where.String())
	for _, group := range stuck {
		if s := group[0]; len(group) == 1 && max(s.Since-since, since-s.Since) < least/4 {
			o = o.Because("At that moment %s entered a call in %s that has not returned. It probably holds what they need.",
				rule.Quoted(p.Rec.Threads.At(s.Thread).Name), rule.Quoted(s.Site.String()))
			break
		}
	}
	return o.Try("Take a thread dump now, with jcmd PID Thread.print -l.").
		WithStack(p.Stack(u.examples[where])).See(rule.ThreadsView).Needing(dumpOften)
}

func endedThreads(p *rule.Probe) map[protocol.ThreadID]bool {
	ended := map[protocol.ThreadID]bool{}
	scope := store.Scope{Selection: protocol.Selection{JVM: p.Selection.JVM}, Types: rule.JDK("ThreadEnd")}
	p.Keep(p.Rec.Scan(p.Ctx, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			ended[b.ThreadAt(row)] = true
		}
		return nil
	}))
	return ended
}

// isPacing reports whether a thread of the application's own sleeps between the rounds of its loop.
func isPacing(a *threadtime.Activity) bool {
	return a.Idle && a.State == threadtime.Sleep && a.Own && a.Entry.Kind == origin.Thread
}
