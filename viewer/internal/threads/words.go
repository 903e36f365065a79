package threads

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A look is how a state appears.
type look struct {
	label   string
	color   paint.Color
	phrase  string // goes on from "It was mostly"
	joiner  string // leads to what the time went to
	profile string // the kind that has its stacks
}

var looks = [...]look{
	protocol.GCPause:         {"GC pause", paint.GC, "stopped for garbage collection", " by ", ""},
	protocol.Safepoint:       {"Safepoint", "var(--state-safepoint)", "stopped at a safepoint", " for ", ""},
	protocol.AllocationStall: {"Allocation stall", "var(--state-stall)", "waiting for the collector to free memory", "", "jdk.ZAllocationStall"},
	protocol.Blocked:         {"Blocked", "var(--state-blocked)", "blocked", " on ", "lock"},
	protocol.FileIO:          {"File I/O", "var(--state-file)", "in file I/O", " on ", "file"},
	protocol.SocketIO:        {"Socket I/O", "var(--state-socket)", "in socket I/O", " with ", "socket"},
	protocol.Sleeping:        {"Sleeping", "var(--state-sleeping)", "asleep", "", "jdk.ThreadSleep"},
	protocol.Waiting:         {"Waiting", "var(--state-waiting)", "waiting to be notified", " on ", "wait"},
	protocol.Parked:          {"Parked", "var(--state-parked)", "parked", " on ", "park"},
	protocol.Running:         {"Running", "var(--state-running)", "running", "", ""},
	protocol.OffCPU:          {"Off CPU", "var(--state-off-cpu)", "off the CPU", "", "wall"},
	protocol.InNative:        {"In native code", "var(--state-native)", "in native code, busy or blocked", "", "native"},
	protocol.Unexplained:     {"Unexplained", "var(--state-unknown)", "unexplained", "", ""},
	protocol.Span:            {"Span", "var(--state-span)", "", "", ""},
}

// readingOrder is the order of states in legends and bars.
var readingOrder = [...]protocol.State{
	protocol.Running, protocol.Blocked, protocol.Parked, protocol.Waiting, protocol.Sleeping, protocol.FileIO, protocol.SocketIO,
	protocol.InNative, protocol.OffCPU, protocol.AllocationStall, protocol.GCPause, protocol.Safepoint, protocol.Unexplained,
}

// code marks a name from the recording for [widget.Prose].
func code(name string) string { return "`" + strings.ReplaceAll(name, "`", "'") + "`" }

func heldBy(holder protocol.Holder) string {
	switch {
	case holder.Name == "":
		return ""
	case holder.Share >= 0.995:
		return ", held by " + code(holder.Name)
	case holder.Mostly():
		return ", held mostly by " + code(holder.Name)
	default:
		return ", held by several threads, longest by " + code(holder.Name)
	}
}

// headline names the worst contention in the range. Its line stays, so that the lanes do not jump.
func (v *view) headline() *ui.Node {
	a := v.app
	if a.Recording.Count("jdk.JavaMonitorEnter") == 0 {
		return nil
	}
	line := ui.Div("convoy")
	convoy := v.convoy.Ask(a, protocol.Contention{Selection: protocol.Selection{JVM: a.OneJVM().JVM, Range: a.Selection.Range}})
	if convoy == nil {
		return line
	}
	if convoy.Blocked == 0 {
		return line.Add(ui.Tag("p", "muted", "The application has no recorded wait for a monitor in this range."))
	}
	monitor := "a monitor"
	if convoy.Monitor != "" {
		monitor = code(convoy.Monitor)
	}
	text := units.Plural(int64(convoy.Threads), "thread") + " waited " + units.Duration(convoy.Blocked) + " for " + monitor + heldBy(convoy.Holder) + "."
	return line.Add(widget.Swatch(looks[protocol.Blocked].color, ""), widget.Prose("", text).Tip(strings.ReplaceAll(text, "`", "")),
		ui.If(convoy.Range.Length() < a.Span().Length()/5*3, ui.Button("link", "Zoom to "+a.Clock.Range(convoy.Range), func() {
			v.zoomTo(convoy.Range.From, convoy.Range.To)
			v.reveal(convoy.Holder.Thread, "")
		})))
}

// verdict says in plain words where most of some time went.
func verdict(split *protocol.TimeParts, length protocol.Nanos) string {
	first, second := protocol.Unexplained, protocol.Unexplained // of the explained parts
	part := func(state protocol.State) protocol.Nanos {
		if state == protocol.Unexplained {
			return 0
		}
		return split.Parts[state]
	}
	for state := range protocol.Unexplained {
		if part(state) > part(first) {
			first, second = state, first
		} else if part(state) > part(second) {
			second = state
		}
	}
	amount := func(state protocol.State) string {
		text := units.Duration(split.Parts[state]) + " (" + units.Share(split.Parts[state], length) + ")"
		if state.IsSampled() {
			text = "about " + text
		}
		if state == protocol.Running {
			text += ", judging by " + units.Plural(split.Samples, "sample")
		}
		return text
	}
	const unknown = "no event or sample covers it. The thread may have run between samples, waited for a processor, or waited too briefly to be recorded."
	switch {
	case first == protocol.Unexplained:
		return "This time is unexplained: " + unknown
	case split.Parts[protocol.Unexplained] > length/2:
		return "Most of this time is unexplained: " + unknown + " It was also " + doing(split, first) + ": " + amount(first) + "."
	case part(first) > length/2:
		return "It was mostly " + doing(split, first) + ": " + amount(first) + "."
	case second == protocol.Unexplained:
		return "It was " + doing(split, first) + ": " + amount(first) + ". The rest is unexplained."
	default:
		return "It was " + doing(split, first) + ": " + amount(first) + ". It was also " + doing(split, second) + ": " + amount(second) + "."
	}
}

// doing names a state, and the one thing that its time went to if there is one.
func doing(split *protocol.TimeParts, state protocol.State) string {
	look := &looks[state]
	for _, cause := range split.Causes {
		switch whole := split.Parts[state]; {
		case cause.State != state:
		case cause.Subject == "" || look.joiner == "" || cause.Time <= whole/2:
			return look.phrase
		case cause.Time < whole-whole/100:
			return look.phrase + ", chiefly" + look.joiner + code(cause.Subject) + heldBy(cause.Holder)
		default:
			return look.phrase + look.joiner + code(cause.Subject) + heldBy(cause.Holder)
		}
	}
	return look.phrase
}

// title names an event by its state, or else by its type.
func title(event *protocol.ThreadEvent) string {
	if event.State >= protocol.Unexplained {
		return strings.TrimSpace(event.Type + " " + event.Subject)
	}
	look := &looks[event.State]
	switch {
	case event.State.IsSampled():
		return look.label + " (a sample)"
	case event.Subject == "":
		return look.label
	default:
		return look.label + ": " + event.Subject
	}
}

// owners says who kept a blocked thread waiting, with links to their lanes.
func (v *view) owners(event *protocol.ThreadEvent) *ui.Node {
	if event.Previous == protocol.NoThread {
		return nil
	}
	lane := func(name string, thread protocol.ThreadID) *ui.Node {
		return ui.Button("link", name, func() { v.reveal(thread, "") })
	}
	text := ui.El("p", "owners", ui.Text("The previous owner was "), lane(event.PreviousName, event.Previous), ui.Text("."))
	if holder := event.Holder; holder.Thread != event.Previous && holder.Name != "" {
		text.Add(ui.Text(" It had queued too: for "+units.Percent(holder.Share)+" of this wait, the monitor was held by "), lane(holder.Name, holder.Thread), ui.Text("."))
	}
	return text
}
