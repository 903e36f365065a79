package waiting

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var socketEvents = rule.JDK("SocketRead", "SocketWrite")

func slowSocketIO(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, socketEvents...) {
		return p.Lacks(socketEvents...)
	}
	if overlapsItself(p) {
		return rule.CannotTell(overlapping)
	}
	peers := w.ofKind(threadtime.SocketRead)
	var found []rule.Outcome
	for _, d := range peers {
		u := w.waits.byKey[d]
		l := w.loadOf(p, u)
		if u.time >= rule.Second && !isChatty(p, u, l) && (u.longest >= rule.Second || l.shareThen >= 0.3 && l.threadsThen >= 0.5) {
			found = append(found, slowPeer(p, w, d, l))
		}
	}
	if len(found) == 0 && w.mayMissCalls(p, "jdk.SocketRead") {
		return throttled
	}
	return each(found, rule.RuledOut("Working threads waited %s for the slowest service. Calls that block no thread are not seen.",
		units.Duration(w.largest(peers))))
}

func slowPeer(p *rule.Probe, w *workload, d threadtime.Dependency, l load) rule.Outcome {
	u := w.waits.byKey[d]
	where := u.spot()
	// A healthy service also waits most of its time, and a background task may take as long as it likes.
	matters := isAwaited(u.kind()) || u.state() == threadtime.SocketWrite || l.threadsThen >= 2 || u.longest >= rule.Second && l.threads >= 0.5
	slow := u.isSlow() && u.time >= 2*rule.Second && l.shareThen >= 0.3 && (matters || u.kind() != origin.Task && u.kind() != origin.Job && l.share >= 0.5)
	dominant := l.shareThen >= 0.7 && (l.threadsThen >= 4 || fillsPool(p, u)) && u.time >= 5*rule.Second && !w.callsItself(u)
	o := rule.Found(rule.Grade(slow || dominant, slow && l.share >= 0.5 && l.threads >= 8), l.when,
		"%s spend %s of their time waiting for %s%s", who(u), units.Percent(u.asShown(l.shareThen)), the(d), where.in()).
		About(subject(d, u)).
		Because("On average %s were %s, most in %s.", threadsOnAverage(l.threadsThen), remoteVerb(u.state())+through(d.Library), where.String())
	if u.calls > 0 {
		o = o.Because("Recorded calls: %s, of %s on average and %s at most.", units.Count(u.calls), units.Duration(u.meanCall()), units.Duration(u.longest))
	}
	switch loader := loaderOf(p, u); {
	case loader != nil:
		o = o.Because("They probably wait for the one thread that loads the entry, which was %s in %s.", doing(loader), loader.spot().String()).
			Try("Refresh the entry in the background before it expires, and serve the old value meanwhile.")
	case u.state() == threadtime.Connect:
		o = o.Try("The time goes to connecting or to looking up the name: reuse connections, and check DNS.")
	case u.state() == threadtime.SocketWrite:
		o = o.Try("The other side reads too slowly: look at it, send less, or write from a thread that nothing waits for.")
	case d.Role == libraries.Database:
		o = o.Try("The time is the database's, or the network's: look at the plan and the locks of the statement in %s.", where.method())
	default:
		o = o.Try("The time is the other side's, or the network's: look there. Here, set a timeout, and call it less or beside other work.")
	}
	o = w.withEvidence(p, o, u).WithChart(waitingChart(p, u)).See(rule.InSection(rule.IOView, "slowest-socket-calls"))
	return w.withCauses(p, o, u)
}

// loaderOf returns what was done further on in the method in which threads wait for a cache of the same JVM, or nil.
func loaderOf(p *rule.Probe, u *usage) *usage {
	if u.state() != threadtime.Reply || u.dependency().Role != libraries.Cache {
		return nil
	}
	where, loader := u.spot().site, newUsage(p)
	passes := p.Through(where.Name())
	walk(p.AllThreads(), func(s *threadtime.Slice) {
		if !s.Idle && s.Own && s.Site.AnyLine() != where.AnyLine() && passes(s.Stack) {
			loader.add(s)
		}
	})
	if 2*loader.time < u.longest {
		return nil
	}
	return loader
}

func remoteVerb(state threadtime.State) string {
	switch state {
	case threadtime.Connect:
		return "connecting"
	case threadtime.SocketWrite:
		return "blocked in a socket write"
	case threadtime.Reply:
		return "waiting for a reply"
	default:
		return "in a socket read"
	}
}

func through(library string) string {
	if library == "" {
		return ""
	}
	return " through " + rule.Quoted(library)
}

// callsItself reports whether a usage is probably of a load generator or a client inside the server's own JVM.
func (w *workload) callsItself(u *usage) bool {
	d := u.dependency()
	local := d.Target == "" || strings.HasPrefix(d.Target, "localhost:")
	plain := d.Role == libraries.Client || d.Role == libraries.Unknown
	return w.serves && d.Kind == threadtime.SocketRead && local && plain && u.kind() != origin.Request && u.kind() != origin.Truncated
}

// withCauses ties the finding on a wait to the findings that say why it hurts, or why it is long.
func (w *workload) withCauses(p *rule.Probe, o rule.Outcome, u *usage) rule.Outcome {
	if insideLock(p, u) {
		o = o.PartOf("lock-contention")
	}
	for _, d := range w.waits.largestFirst() {
		if server := w.waits.byKey[d]; w.callsItself(u) && server.kind() == origin.Request && 4*server.time >= u.time {
			return o.PartOf("pool-exhausted", "blocked-event-loop", "lock-contention", "round-trips")
		}
	}
	return o
}

func (w *workload) seesNativeCode(p *rule.Probe) bool {
	return w.Sampler == threadtime.WallClock || p.Records("jdk.NativeMethodSample")
}

var throttled = rule.CannotTell("The recorder's throttle may have dropped long calls, and no samples of native code make up for them.",
	protocol.Need{Event: "jdk.NativeMethodSample"})

// mayMissCalls reports whether an event type is throttled, with no samples to make up for it.
func (w *workload) mayMissCalls(p *rule.Probe, event string) bool {
	throttle := p.Settings.Get(event, "throttle")
	return throttle != "" && throttle != "off" && !w.seesNativeCode(p)
}

const overlapping = "Slow calls of one thread overlap each other, so their recorded durations cannot be right."

// overlapsItself is true of some recordings whose calls all took the same seconds, on one thread at the same time.
func overlapsItself(p *rule.Probe) bool {
	threads := p.Run(rule.Ask{
		Events:  rule.JDK("FileRead", "FileWrite", "SocketRead", "SocketWrite"),
		Where:   "duration >= 250ms and eventThread.javaThreadId > 0",
		GroupBy: rule.By("eventThread.javaThreadId"), Measures: rule.Measures(rule.TimeTaken),
	})
	for i := range threads.Rows {
		if thread := threads.Row(i); thread.Int(0) > 2*thread.Span.Length() {
			return true
		}
	}
	return false
}
