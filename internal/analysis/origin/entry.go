package origin

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
)

// An Entry is where a framework hands over to the application: the outermost application
// frame of a request or task, past filters and proxies. Entries make keys.
type Entry struct {
	Place Place // without a line. It is zero if the stack has no application code
	Kind  EntryKind
	// Host is the library that hands over, such as "Tomcat", or "JDK". Without
	// application code it is the one that runs the thread.
	Host     string
	hostRole libraries.Role
}

// Name returns "com.acme.Cart.doGet", or the host's name if no application code was running.
func (e Entry) Name() string {
	if e.Place.IsZero() {
		return e.Host
	}
	return e.Place.Name()
}

// Short is Name without the package.
func (e Entry) Short() string {
	if e.Place.IsZero() {
		return e.Host
	}
	return e.Place.Short()
}

// An EntryKind says what started the work. Where several apply, the last in this list counts.
type EntryKind uint8

const (
	Thread    EntryKind = iota // the application's own thread
	Truncated                  // the stack lost the frames that would tell
	Task                       // an executor, a virtual thread or some library calls it
	Job                        // a timer does
	Listener                   // a message arrived
	Request                    // a server does
	Main
)

// IsGiven reports whether the work was handed to the thread, and is no loop of its own.
func (k EntryKind) IsGiven() bool { return k == Task || k == Job || k == Listener || k == Request }

func (k EntryKind) String() string {
	return [...]string{
		Thread: "thread", Truncated: "truncated stack", Task: "task", Job: "scheduled job",
		Listener: "listener", Request: "request", Main: "main thread",
	}[k]
}

// Entry returns the entry point of a stack, and the stack up to its frame.
// It may walk the stack, so keep what it gives for each distinct one.
func (c *Code) Entry(stack store.StackID) (Entry, store.StackID) {
	found := c.entries.Of(c.stacks, stack, c.findEntry)
	return found.Entry, found.frame
}

type entryAt struct {
	Entry
	frame store.StackID
}

// findEntry also returns how many frames of the path it looked at.
func (c *Code) findEntry(path []store.StackID) (found entryAt, seen int) {
	found.Host = "JDK"
	for i, id := range path {
		method := c.stacks.Node(id).Method
		f, name := c.frame(method), c.stacks.Methods[method].Name
		switch {
		case name == "main" && f.class != "" && f.Kind == Application:
			return entryAt{Entry{Place: c.Place(id).AnyLine(), Kind: Main, Host: "JDK"}, id}, i + 1
		case f.Kind != Application:
			found.passThrough(method, f, name)
		case f.generated:
		case passesOn(f.class, name) && found.Kind != Thread:
			found.frame = id
		default:
			found.frame, seen = id, 1
			if found.Kind != Request || isLambda(name) {
				found.frame, seen = c.pastWrappers(path[i:])
			}
			found.Place = c.Place(found.frame).AnyLine()
			return found, i + seen
		}
	}
	found.Place = c.Place(found.frame).AnyLine()
	return found, len(path)
}

// passThrough notes what a frame below the application's says about the kind of work.
func (e *Entry) passThrough(id store.MethodID, f *frame, method string) {
	var kind EntryKind
	switch {
	case id == store.TruncatedMethod:
		kind = Truncated
	case method == "main" && f.class != "":
		kind = Main
	case f.Kind == Runtime:
		kind = runtimeKinds[strings.TrimPrefix(f.class, "java.util.concurrent.")]
	case f.Role == libraries.Server || f.Role == libraries.Network:
		kind = Request
	case f.Role == libraries.Messaging:
		kind = Listener
	case f.Role == libraries.Scheduler && (strings.Contains(f.class, "Schedul") || strings.Contains(f.class, "Job")):
		kind = Job
	default:
		kind = Task
	}
	// A server is built on a network library, and is the one that the user knows.
	if f.Kind == Library && (e.Host == "JDK" || kind > e.Kind || e.hostRole == libraries.Network && serves(f.Role, true)) {
		e.Host, e.hostRole = f.Name, f.Role
	}
	e.Kind = max(e.Kind, kind)
}

var runtimeKinds = map[string]EntryKind{
	"ThreadPoolExecutor": Task, "ForkJoinTask": Task, "FutureTask": Task, "ThreadPerTaskExecutor$TaskRunner": Task,
	"java.lang.VirtualThread": Task, "ScheduledThreadPoolExecutor$ScheduledFutureTask": Job, "java.util.TimerThread": Job,
	"sun.rmi.transport.Transport": Request,
}

// pastWrappers goes from the first frame of a path to the method that the user knows the task by:
// past a lambda that calls one method, and past a method that runs whatever lambda it is given.
func (c *Code) pastWrappers(path []store.StackID) (entry store.StackID, seen int) {
	entry, throughLambda := path[0], false
	for i, id := range path[1:] {
		f, place := c.frame(c.stacks.Node(id).Method), c.Place(entry).AnyLine()
		switch {
		case f.generated:
			throughLambda = strings.Contains(f.class, "$$Lambda")
		case f.Kind == Application && (throughLambda || isLambda(place.Method) && !c.branching[place]):
			entry, throughLambda = id, false
		default:
			return entry, i + 2
		}
	}
	return entry, len(path)
}
