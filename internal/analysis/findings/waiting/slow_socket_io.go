package waiting

import (
	"cmp"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A long read is often a connection with nothing to say. Clients come from
// ephemeral ports, and message brokers keep their listeners waiting.
const awaitsAnAnswer = `(eventType = jdk.SocketWrite or port < 32768 and port != 5671 and port != 5672 and port != 4222 and port != 1883)`

func slowSocketIO(p *rule.Probe) rule.Outcome {
	events := rule.JDK("SocketRead", "SocketWrite")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	if lacking := distrustsIO(p); lacking != "" {
		return rule.CannotTell(lacking)
	}
	q := rule.Ask{Events: events, Where: "duration >= 1s and " + awaitsAnAnswer, GroupBy: rule.By("address", "port", "eventType"), Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Limit: 1}
	peer := p.Run(q).Top()
	if peer.Events == 0 {
		return rule.RuledOut("No write, and no read from a server, took a second.")
	}
	writes := peer.Key(2).Text == "jdk.SocketWrite"
	fault := writes || p.Run(rule.Ask{Events: events, Where: peer.Where, GroupBy: rule.By("eventThread")}).Count >= 2
	host := cmp.Or(rule.Name(p.Most(events, peer.Where+` and host != ""`, "host")), rule.Name(peer.Key(0)), "an unknown host") + ":" + strconv.FormatInt(peer.Key(1).Int(), 10)
	o := rule.Found(rule.Grade(fault, false), p.Around(peer.Span), "Threads waited %s for %s", units.Duration(peer.Int(0)), host).
		Because("%s took a second or more, the longest %s.", units.Plural(peer.Events, map[bool]string{false: "read", true: "write"}[writes]), units.Duration(peer.Int(1))).
		Because("Most were in %s.", rule.Method(p.Most(events, peer.Where, "stackTrace.appFrame")))
	if !fault {
		o = o.Because("That is no fault if the connection was idle.")
	}
	return unlessPaused(p, peer, o).Try("A slow call mostly waits for the other side, not the network: look at that service, and set a timeout.").See(rule.InSection(rule.IOView, "slowest-socket-calls"), rule.FlameGraph("socket"))
}
