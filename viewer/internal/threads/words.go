package threads

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

var looks = &timebar.Looks

// readingOrder is the order of states in the legend.
var readingOrder = [...]protocol.State{
	protocol.Running, protocol.InNative, protocol.Blocked, protocol.PoolWait, protocol.SocketIO, protocol.FileIO, protocol.OtherThreads,
	protocol.Sleeping, protocol.Waiting, protocol.AllocationStall, protocol.GCPause, protocol.Safepoint, protocol.Idle, protocol.Span,
}

func heldBy(holder protocol.Holder) string {
	switch {
	case holder.Name == "":
		return ""
	case holder.Share >= 0.995:
		return ", held by " + timebar.Code(holder.Name)
	case holder.Mostly():
		return ", held mostly by " + timebar.Code(holder.Name)
	default:
		return ", held by several threads, longest by " + timebar.Code(holder.Name)
	}
}

// verdict says in plain words where most of some time went.
func verdict(split *protocol.TimeParts, length protocol.Nanos) string {
	const unknown = "no event or sample covers it. The thread may have run between samples, waited for a processor, " +
		"or waited too briefly to be recorded."
	if len(split.Causes) == 0 {
		return "This time is unexplained: " + unknown
	}
	first := doing(&split.Causes[0], length)
	switch {
	case split.Unexplained > length/2:
		return "Most of this time is unexplained: " + unknown + " It was also " + first
	case split.Causes[0].Time > length/2:
		return "It was mostly " + first
	case len(split.Causes) == 1:
		return "It was " + first + " The rest is unexplained."
	default:
		return "It was " + first + " It was also " + doing(&split.Causes[1], length)
	}
}

// doing goes on from "It was".
func doing(cause *protocol.Cause, length protocol.Nanos) string {
	amount := units.Duration(cause.Time) + " (" + units.Share(cause.Time, length) + ")"
	if cause.IsEstimate() {
		amount = "about " + amount
	}
	if cause.IsEstimate() && cause.Samples > 0 {
		amount += ", judging by " + units.Plural(cause.Samples, "sample")
	}
	if cause.Unfinished && cause.State != protocol.Idle {
		amount += ". The recording does not hold all of that wait"
	}
	return cause.Phrase + heldBy(cause.Holder) + ": " + amount + "."
}

// title names an event by what the thread was doing, or else by its type.
func title(event *protocol.ThreadEvent) string {
	switch {
	case event.Doing != "":
		doing := timebar.Plain(event.Doing)
		return strings.ToUpper(doing[:1]) + doing[1:]
	case event.Type == "":
		return event.Entry
	case event.State > protocol.Safepoint:
		return strings.TrimSpace(event.Type + " " + event.Subject)
	case event.Subject == "":
		return looks[event.State].Label
	default:
		return looks[event.State].Label + ": " + event.Subject
	}
}

var bases = [protocol.Calls + 1]string{
	protocol.FromSample: "One sample",
	protocol.Unfinished: "A thread dump or samples: the wait has no event",
	protocol.Inferred:   "The like waits of its pool: the recording cut this one off",
}

// owners says who kept a blocked thread waiting, with links to their lanes.
func (v *view) owners(event *protocol.ThreadEvent) *ui.Node {
	if event.Previous == protocol.NoThread {
		return nil
	}
	text := ui.El("p", "owners", ui.Text("The previous owner was "), v.laneLink(event.PreviousName, event.Previous), ui.Text("."))
	if holder := event.Holder; holder.Thread != event.Previous && holder.Name != "" {
		text.Add(ui.Text(" It had queued too: for "+units.Percent(holder.Share)+" of this wait, the monitor was held by "),
			v.laneLink(holder.Name, holder.Thread), ui.Text("."))
	}
	return text
}

func (v *view) laneLink(name string, thread protocol.ThreadID) *ui.Node {
	return ui.Button("link", name, func() { v.reveal(thread, "") })
}
