package threadtime

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// An idle thread waits for something to do; a working one waits in the midst of doing it.
// Both can park on the same queue, so the rest of the stack decides, and where that cannot,
// what the thread went on to do: a loop is a method from which it is never seen to return.

// course is what a thread's later slices say about one of its waits.
type course struct {
	returns bool // from the method that waits
	ends    bool // the task that waits does, on this thread or another
	// share is how much of the thread's life it spent waiting at that site, and inLongWaits how much in recorded waits there.
	share, inLongWaits float64
}

func (b *builder) findIdle() {
	type wait struct {
		thread protocol.ThreadID
		shape  int32
	}
	returns, ends := map[wait]bool{}, map[origin.Entry]bool{}
	// What the maps already have, by shape: most slices add nothing new.
	returnsOn, isEnded := make([]protocol.ThreadID, len(b.shapes)), make([]bool, len(b.shapes))
	b.eachThread(func(thread protocol.ThreadID, own []slice) {
		var loop []origin.Place // the application's frames that all later stacks begin with
		var later *shape
		leaves := false
		for i := len(own) - 1; i >= 0; i-- {
			s := b.shapeOf(&own[i])
			if s == later || s.Entry.Kind == origin.Truncated || s.Entry.Place.IsZero() && !s.BetweenTasks {
				continue
			}
			frames := b.ownFramesOf(s)
			if later == nil {
				loop = frames
			}
			loop = commonStart(loop, frames)
			leaves = leaves || later != nil && len(loop) == 0
			index := own[i].activity
			if leaves && !isEnded[index] {
				ends[s.Entry], isEnded[index] = true, true
			}
			if s.State.IsWait() && len(loop) < len(frames) && returnsOn[index] != thread {
				returns[wait{thread, index}], returnsOn[index] = true, thread
			}
			later = s
		}
	})
	replaced := b.newReplacements()
	b.eachThread(func(thread protocol.ThreadID, own []slice) {
		courses := b.coursesAtSites(own)
		judge := func(s *slice) {
			shape := b.shapeOf(s)
			c := *cmp.Or(courses[shape.Site.AnyLine()], &course{})
			c.returns, c.ends = returns[wait{thread, s.activity}], ends[shape.Entry]
			if shape.isIdle(c) {
				b.reshape(s, func(key *shapeKey) { key.idle = true })
			}
		}
		for i := range own {
			replaced.apply(&own[i], thread, judge)
		}
	})
}

// coursesAtSites adds up a thread's reads, by the method that made them.
func (b *builder) coursesAtSites(own []slice) (bySite map[origin.Place]*course) {
	life := float64(max(b.lifeOf(own).Length(), 1))
	var latest *shape
	var c *course
	for i := range own {
		s := b.shapeOf(&own[i])
		if s.State != File && (!s.Own || s.State != SocketRead && s.State != NativeWait) {
			continue
		}
		if bySite == nil {
			bySite = map[origin.Place]*course{}
		}
		if s != latest {
			latest, c = s, cmp.Or(bySite[s.Site.AnyLine()], &course{})
			bySite[s.Site.AnyLine()] = c
		}
		c.share += float64(own[i].weight) / life
		if own[i].evidence != Sampled {
			c.inLongWaits += float64(own[i].weight) / life
		}
	}
	return bySite
}

func (b *builder) ownFramesOf(s *shape) []origin.Place {
	if s.own == nil && s.Own {
		s.own = b.outerOwn.Of(&b.rec.Stacks, s.key.stack, b.outerOwnFrames)
	}
	return s.own
}

// outerOwnFrames returns the first of a path's ownFrames, and how much of it they take. Deep stacks share them.
func (b *builder) outerOwnFrames(path []store.StackID) (own []origin.Place, seen int) {
	const enough = 12 // a loop is near the root
	for _, id := range path {
		seen++
		method := b.rec.Stacks.Node(id).Method
		if b.code.Owner(method).Kind != origin.Application || b.code.IsGenerated(method) {
			continue
		}
		own = append(own, b.code.Place(id).AnyLine())
		if len(own) >= enough && !wrapsSleep(own[len(own)-1].Method) {
			break
		}
	}
	own = withoutSleepWrappers(own)
	return own[:min(len(own), enough)], seen
}

func commonStart(a, b []origin.Place) []origin.Place {
	count := 0
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return a[:count]
}

func (s *shape) isIdle(c course) bool {
	switch {
	case s.recorder, s.State == Accept, s.BetweenTasks && s.State.IsWait():
		return true
	case s.State == File: // a stream without a path is the standard input or a pipe
		return s.Dependency.Target == "" && c.inLongWaits > 0.75 && s.Entry.Kind != origin.Request && !c.ends && !s.writes
	case !canBeIdle(s.State):
		return false
	case !s.Own:
		return s.isIdleInLibrary()
	case s.Entry.Kind == origin.Thread, s.Entry.Kind == origin.Main:
		return s.isIdleOnOwnThread(c)
	case s.Entry.Kind == origin.Task, s.Entry.Kind == origin.Job:
		return !c.ends && s.isIdleInEndlessTask()
	default:
		return false
	}
}

func canBeIdle(state State) bool {
	return slices.Contains([]State{SocketRead, Reply, OtherThreads, QueueEmpty, Sleep, Select, NativeWait, Wait}, state)
}

// isIdleInLibrary is for stacks without application code, which mostly are a library's own threads.
func (s *shape) isIdleInLibrary() bool {
	if s.truncated && s.key.stack != 0 { // no idle loop is that deep
		return s.State == Select || s.State == QueueEmpty
	}
	return s.State != SocketRead || s.Dependency.Role != libraries.Database
}

func (s *shape) isIdleOnOwnThread(c course) bool {
	inLibrary := s.Owner.Kind == origin.Library
	switch {
	case inLibrary && s.Entry.Kind == origin.Main && !isRemoteRole(s.Owner.Role) && !s.State.IsRemote():
		return true // it has started a server, and waits for the end
	case inLibrary:
		return s.listensThroughLibrary()
	case s.State == OtherThreads:
		return s.Entry.Kind == origin.Main || !containsAny(s.Call.Class, "Future ForkJoinTask")
	case s.State == SocketRead, s.State == NativeWait:
		return c.share > 0.5 && (s.listens() || origin.IsAnonymous(s.waiter().Method) && !c.returns && s.Dependency.Library == "")
	default:
		return s.State == QueueEmpty || s.State == Select || s.listens() || !c.returns || origin.IsAnonymous(s.waiter().Method)
	}
}

// isIdleInEndlessTask is for a task that was never seen to end: a loop that was given to an executor,
// or one task after another on a pool that is never idle.
func (s *shape) isIdleInEndlessTask() bool {
	switch {
	case s.Owner.Kind == origin.Library:
		return s.listensThroughLibrary()
	case s.State == OtherThreads:
		return false
	default:
		return s.State == QueueEmpty || s.State == Select || s.listens() || s.State != SocketRead && origin.IsAnonymous(s.waiter().Method)
	}
}

// waiter returns the application's method that waits.
func (s *shape) waiter() origin.Place { return s.own[len(s.own)-1] }

// Code that waits for whatever comes next is named from few words, and code that asks for something from very many.
const (
	listeningVerbs = "listen subscribe psubscribe receive recv consume follow watch tail poll pump drain loop serve " +
		"handleConnection handleClient readLoop readMessage readFrame nextMessage awaitMessage awaitShutdown heartbeat monitor"
	listeningNouns = "Subscriber Listener Consumer Receiver Watcher Poller Feed Subscription"
)

func (s *shape) listens() bool {
	waiter := s.waiter()
	class, _, _ := strings.Cut(simpleName(waiter.Class), "$")
	return startsWithAny(waiter.Method, listeningVerbs) || strings.HasSuffix(waiter.Method, "Loop") || endsWithAny(class, listeningNouns)
}

func (s *shape) listensThroughLibrary() bool {
	return startsWithAny(s.Call.Method, listeningVerbs+" take blpop brpop xread select awaitTermination nextDelivery") ||
		s.Dependency.Role == libraries.Unknown && (s.State == Select || s.State == QueueEmpty || s.State == Sleep || s.listens())
}

// findBlockedNatives asks the threads' CPU load whether their time in unknown native code was spent waiting.
func (b *builder) findBlockedNatives() {
	b.eachThread(func(thread protocol.ThreadID, own []slice) {
		var inNative protocol.Nanos
		for i := range own {
			if b.shapeOf(&own[i]).key.recorded == Native && b.shapeOf(&own[i]).State == Native {
				inNative += own[i].weight
			}
		}
		life := b.lifeOf(own)
		if inNative == 0 || inNative < life.Length()/10 {
			return
		}
		load, _, known := b.cpuLoad(thread, life)
		if readings := b.facts(thread).readings; !known && len(readings) > 0 {
			load, known = readings[0].load, b.shapeOf(&own[0]).State == Native // a mean over the thread's whole life
		}
		if !known || load*float64(life.Length()) > float64(inNative)/5 {
			return
		}
		for i := range own {
			if b.shapeOf(&own[i]).key.recorded == Native && b.shapeOf(&own[i]).State == Native {
				b.reshape(&own[i], func(key *shapeKey) { key.recorded = NativeWait })
			}
		}
	})
}
