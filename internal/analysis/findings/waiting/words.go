package waiting

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// who names the work that most of a usage is.
func who(u *usage) string {
	switch u.kind() {
	case origin.Request:
		return "Requests"
	case origin.Listener:
		return "Listeners"
	case origin.Job:
		return "Scheduled jobs"
	case origin.Task:
		return "Tasks"
	default:
		return "Threads"
	}
}

// method is "Cart.add", or empty if it is not known.
func (s spot) method() string { return rule.Quoted(s.site.Short()) }

// String is "Cart.add:57, called by Basket.fill, under CartServlet.doGet", or empty if it is not known.
func (s spot) String() string {
	text := s.site.String()
	if !s.caller.IsZero() && s.caller != s.entry.Place && s.entry.Place != s.site.AnyLine() {
		text += ", called by " + s.caller.Short()
	}
	if s.entry.Place != s.site.AnyLine() && !s.entry.Place.IsZero() {
		text += ", under " + s.entry.Short()
	}
	return rule.Quoted(text)
}

// in is " in Cart.add", for a title.
func (s spot) in() string {
	if s.site.IsZero() {
		return ""
	}
	return " in " + s.method()
}

// subject is the same in every run, which a port or a temporary file's name is not.
func subject(d threadtime.Dependency, u *usage) string {
	if d.Kind.IsLock() && d.Place.IsZero() && d.Target != "" {
		return d.Target
	}
	return u.spot().site.Name()
}

// the names a dependency within a sentence: "the database at db1:5432".
func the(d threadtime.Dependency) string {
	switch {
	case d.Kind == threadtime.SocketRead && d.Noun() == "clients":
		return "their clients"
	case d.Kind == threadtime.SocketRead && d.Target != "":
		return "the " + d.Noun() + " at " + rule.Quoted(d.Target)
	case d.Kind == threadtime.SocketRead && d.Noun() == "service":
		return "another service"
	case d.Kind == threadtime.File && d.Target != "":
		return rule.Quoted(d.Target[strings.LastIndexAny(d.Target, `/\`)+1:])
	case d.Kind == threadtime.File:
		return "file I/O"
	default:
		return "the " + d.Noun()
	}
}

// doing completes "it was…" for a usage.
func doing(u *usage) string {
	switch state := u.state(); {
	case state.OnCPU():
		return "running"
	case state.IsRemote(), state == threadtime.File:
		return "waiting for " + the(u.dependency())
	case state.IsPause():
		return "stopped by a " + state.String()
	default:
		return state.String()
	}
}

func threadsOnAverage(threads float64) string {
	return units.Number(threads, protocol.Count) + " threads"
}

// aCall is "500 ms a call" if most of a usage is in recorded calls, or else empty.
func aCall(u *usage) string {
	if 2*u.recorded < u.time {
		return ""
	}
	return units.Duration(u.meanCall()) + " a call"
}

// withEvidence gives a finding the cost, the stack and the links of a usage.
func (w *workload) withEvidence(p *rule.Probe, o rule.Outcome, u *usage) rule.Outcome {
	basis := rule.Estimated
	if w.Measured >= w.Working-w.Working/20 {
		basis = rule.Measured
	}
	where := u.spot()
	profile := protocol.Evidence{Label: "Time profile", Profile: "time", Method: where.site.Name()}
	requests := protocol.Evidence{Label: "Requests", View: "requests"}
	if d := u.dependency(); !d.IsZero() {
		requests.Section = d.Name()
	}
	share := w.loadOf(p, u).share
	label := o.Costs(u.asShown(share), basis).Cost.Label
	return o.CostsAs(share, label).WithStack(p.Stack(u.examples[where])).See(profile, requests)
}

func waitingChart(p *rule.Probe, u *usage) *protocol.Chart {
	return p.Bars("Threads waiting", protocol.Count, u.series.Values)
}

// under words the threshold of an event type for a check that found nothing.
func under(p *rule.Probe, event string) string {
	if p.Settings.Span(event, "threshold") <= 0 {
		return ""
	}
	return " Waits under " + p.Threshold(event) + " were not recorded."
}
