package threadtime

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Dependency is what the application waits for. Dependencies make keys.
type Dependency struct {
	// Kind is the state of its waits, but SocketRead for all that wait for another process.
	Kind    State
	Library string // through which it is called; empty for the JDK's plain API
	Role    libraries.Role
	Target  string // a peer's host and port, a path, or a lock's class; empty if not recorded
	// Place is the method that waits, if nothing else tells this dependency from others.
	Place origin.Place
}

// IsZero reports whether there is none.
func (d Dependency) IsZero() bool { return d == Dependency{} }

// Noun says what sort of thing it is, such as "database" or "lock".
func (d Dependency) Noun() string {
	switch {
	case d.Kind == SocketRead && d.Role == libraries.Server:
		return "clients"
	case d.Kind == SocketRead && d.Role == libraries.Database:
		return "database"
	case d.Kind == SocketRead && d.Role == libraries.Cache:
		return "cache"
	case d.Kind == SocketRead && d.Role == libraries.Messaging:
		return "broker"
	case d.Kind == Pool && d.Role == libraries.ConnectionPool:
		return "connection pool"
	default:
		return dependencyNouns[d.Kind]
	}
}

var dependencyNouns = [States]string{
	ClassLoading: "class loading", Monitor: "lock", Lock: "lock", Pool: "pool", SocketRead: "service", File: "file",
	OtherThreads: "other threads", QueueFull: "full queue", QueueEmpty: "empty queue", Sleep: "sleep",
	Select: "selector", Accept: "new connections", NativeWait: "native call", Wait: "wait",
}

// Name tells it from every other: "database db1:5432 (PostgreSQL)", "lock Object in Cart.add".
func (d Dependency) Name() string {
	name := d.Noun()
	if d.Target != "" {
		name += " " + d.Target
	}
	if d.Library != "" {
		name += " (" + d.Library + ")"
	}
	if !d.Place.IsZero() {
		name += " in " + d.Place.Short()
	}
	return name
}

// Part names where an activity's time went: a dependency, a pause, a library, or "own code".
func (a *Activity) Part() string {
	switch {
	case a.State.IsWait():
		return a.Dependency.Name()
	case a.State.IsPause():
		return a.State.String()
	case a.Owner.Kind == origin.Application:
		return "own code"
	default:
		return a.Owner.Name
	}
}

// serialNumber is what tells one temporary file from the next.
var serialNumber = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{9,}`)

func dependencyOf(a *Activity, frames []frame, target string) Dependency {
	d := Dependency{Kind: a.State}
	library := innermostLibrary(frames, func(libraries.Role) bool { return true })
	switch {
	case a.State == ClassLoading:
		return d
	case a.State.IsRemote():
		d.Kind, library = SocketRead, remoteLibrary(frames)
		if a.State != Reply && library.Role != libraries.Server { // each client has a port of its own
			d.Target = target
		}
	case a.State == Pool:
		library = cmp.Or(innermostLibrary(frames, func(role libraries.Role) bool { return role == libraries.ConnectionPool }), library)
	case a.State == File:
		d.Target = serialNumber.ReplaceAllLiteralString(target, "*")
	case a.State.IsLock():
		class, _, _ := strings.Cut(simpleName(target), "$")
		d.Target = simpleName(target)
		if a.State == Lock {
			d.Target = class
		}
	}
	d.Library, d.Role = library.Name, library.Role
	if d.Library == "" && (d.Target == "" || a.State.IsLock() && strings.HasPrefix(target, "java.")) {
		d.Place = a.Site.AnyLine()
	}
	return d
}

// innermostLibrary returns the first library of some roles between the leaf and the application.
func innermostLibrary(frames []frame, wanted func(libraries.Role) bool) origin.Owner {
	for _, f := range belowApplication(frames) {
		if f.Kind == origin.Library && wanted(f.Role) {
			return f.Owner
		}
	}
	return origin.Owner{}
}

// remoteLibrary returns the library that talks to another process, past those that only carry its bytes.
func remoteLibrary(frames []frame) origin.Owner {
	library := innermostLibrary(frames, func(role libraries.Role) bool {
		return isRemoteRole(role) || role == libraries.Server || role == libraries.Unknown
	})
	for _, f := range belowApplication(frames) {
		switch {
		case f.Kind == origin.Library && library.Role == libraries.Unknown && strings.HasPrefix(f.Method, "execute") &&
			strings.Contains(f.Class, "Statement"):
			library.Role = libraries.Database // every JDBC driver has such a method
			return library
		case library.Name == "" && strings.HasPrefix(f.Class, "sun.net.www."):
			return origin.Owner{Kind: origin.Runtime, Name: "HttpURLConnection", Role: libraries.Client}
		}
	}
	return library
}

func isRemoteRole(role libraries.Role) bool {
	return role == libraries.Database || role == libraries.Client || role == libraries.Cache || role == libraries.Messaging
}

// inferTargets gives a sample in a socket or a file the peer or path that nearly all recorded calls like it had.
func (b *builder) inferTargets() {
	type caller struct {
		kind    State
		library string
		site    origin.Place
	}
	callersOf := func(s *shape) [2]caller {
		d := s.Dependency
		if d.Library == "" {
			return [2]caller{{d.Kind, "", s.Site.AnyLine()}, {d.Kind, "", s.Site.AnyLine()}}
		}
		return [2]caller{{d.Kind, d.Library, s.Site.AnyLine()}, {d.Kind, d.Library, origin.Place{}}}
	}
	peers, counts := map[caller]*majority{}, make([]protocol.Nanos, len(b.shapes))
	for i := range b.slices {
		counts[b.slices[i].activity]++
	}
	for i, s := range b.shapes {
		if (s.State.IsRemote() || s.State == File) && s.Dependency.Target != "" && counts[i] > 0 {
			for _, c := range callersOf(s) {
				if peers[c] == nil {
					peers[c] = &majority{}
				}
				peers[c].add(s.Dependency.Target, counts[i])
			}
		}
	}
	replaced := b.newReplacements()
	for i := range b.slices {
		s := b.shapeOf(&b.slices[i])
		if s.key.recorded == Wait || s.key.target != "" || !s.State.IsRemote() && s.State != File || b.slices[i].evidence == Measured {
			continue
		}
		replaced.apply(&b.slices[i], protocol.NoThread, func(sample *slice) {
			callers := callersOf(s)
			if peer, decided := cmp.Or(peers[callers[0]], peers[callers[1]], &majority{}).leader(); decided {
				b.reshape(sample, func(key *shapeKey) { key.target = peer })
			}
		})
	}
}

// A majority finds the name that has nine tenths of a weight.
type majority struct {
	byName map[string]protocol.Nanos
	total  protocol.Nanos
	top    string
}

func (m *majority) add(name string, weight protocol.Nanos) {
	if m.byName == nil {
		m.byName = map[string]protocol.Nanos{}
	}
	m.byName[name] += weight
	m.total += weight
	if m.byName[name] > m.byName[m.top] {
		m.top = name
	}
}

func (m *majority) leader() (name string, decided bool) {
	return m.top, m.total > 0 && m.byName[m.top] >= m.total-m.total/10
}
