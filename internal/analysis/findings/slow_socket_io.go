package findings

import (
	"cmp"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/units"
)

// A long read is often a connection with nothing to say. Clients come from
// ephemeral ports, and message brokers keep their listeners waiting.
const awaitsAnAnswer = `(eventType = jdk.SocketWrite or port < 32768 and port != 5671 and port != 5672 and port != 4222 and port != 1883)`

func slowSocketIO(p *probe) outcome {
	events := jdk("SocketRead", "SocketWrite")
	if lacking := cmp.Or(p.lacks(events), p.distrustsIO()); lacking != "" {
		return notRun(lacking)
	}
	q := ask{Events: events, Where: "duration >= 1s and " + awaitsAnAnswer, GroupBy: by("address", "port", "eventType"), Measures: measures(timeTaken, longestTime), Limit: 1}
	peer := p.run(q).top()
	if peer.Events == 0 {
		return passed("No write, and no read from a server, took a second.")
	}
	writes := peer.key(2).Text == "jdk.SocketWrite"
	fault := writes || p.run(ask{Events: events, Where: peer.Where, GroupBy: by("eventThread")}).Count >= 2
	host := cmp.Or(name(p.most(events, peer.Where+` and host != ""`, "host")), name(peer.key(0)), "an unknown host") + ":" + strconv.FormatInt(peer.key(1).Int(), 10)
	o := found(grade(fault, false), p.around(peer.Span), "Threads waited %s for %s", units.Duration(peer.int(0)), host).
		because("%s took a second or more, the longest %s.", units.Plural(peer.Events, map[bool]string{false: "read", true: "write"}[writes]), units.Duration(peer.int(1))).
		because("Most were in %s.", method(p.most(events, peer.Where, "stackTrace.appFrame")))
	if !fault {
		o = o.because("That is no fault if the connection was idle.")
	}
	return p.unlessPaused(peer, o).try("A slow call mostly waits for the other side, not the network: look at that service, and set a timeout.").see(inSection(ioView, "slowest-socket-calls"), flameGraph("socket"))
}
