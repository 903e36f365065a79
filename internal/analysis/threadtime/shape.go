package threadtime

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A shape is an activity, with what its stack says about whether it can be idle.
type shape struct {
	*Activity
	number int32 // of the Activity
	key    shapeKey

	recorder  bool // the flight recorder's own work
	truncated bool
	writes    bool
	// own has the application's named frames, root first, without those that only wrap a sleep.
	own []origin.Place
}

// A shapeKey is all that a shape is worked out from.
type shapeKey struct {
	stack store.StackID
	// recorded is what the event says. Wait, Native and NativeWait leave the details to the stack.
	recorded State
	target   string
	idle     bool
}

// busyNative is what a sample of CPU time records: native code that was running, whatever its name.
const busyNative = States

// A frame is one that is not generated.
type frame struct {
	origin.Owner
	origin.Place
	native bool
}

// shapeFor returns the index of a shape.
func (b *builder) shapeFor(key shapeKey) int32 {
	index := b.shapeNumbers.Add(b.numberOf(key))
	if index == len(b.shapes) {
		key.target = strings.Clone(key.target)
		b.shapes = append(b.shapes, b.newShape(key))
	}
	return int32(index)
}

// numberOf packs a key into one number, which is found several times faster.
func (b *builder) numberOf(key shapeKey) uint64 {
	const idleBit, targetShift = 1 << 6, 7 // above every State
	number := uint64(key.recorded)
	if key.idle {
		number |= idleBit
	}
	if key.target != "" {
		if b.targets[key.target] == 0 {
			b.targets[strings.Clone(key.target)] = uint64(len(b.targets) + 1)
		}
		number |= b.targets[key.target] << targetShift
	}
	return number<<32 | uint64(key.stack)
}

// reshape changes what is known about a slice.
func (b *builder) reshape(s *slice, change func(*shapeKey)) {
	key := b.shapeOf(s).key
	change(&key)
	s.activity = b.shapeFor(key)
}

// replacements remembers, by shape, what a step made of it. A step then judges each shape once, and not each slice.
type replacements []struct {
	known  bool
	thread protocol.ThreadID
	shape  int32
}

func (b *builder) newReplacements() replacements { return make(replacements, len(b.shapes)) }

// apply does to s what judge did to the last slice of that shape, or else calls it. A
// step that judges each thread on its own gives the thread.
func (all replacements) apply(s *slice, thread protocol.ThreadID, judge func(*slice)) {
	r := &all[s.activity]
	if !r.known || r.thread != thread {
		judge(s)
		r.known, r.thread, r.shape = true, thread, s.activity
	}
	s.activity = r.shape
}

func (b *builder) newShape(key shapeKey) *shape {
	site := b.code.Site(key.stack)
	entry, entryFrame := b.code.Entry(key.stack)
	b.draft = Activity{
		State: key.recorded, Idle: key.idle, Entry: entry, Owner: b.code.Callee(key.stack),
		Site: b.code.Place(site.Frame), Call: b.code.Place(site.Call).AnyLine(), Own: site.Own,
	}
	s := &shape{Activity: &b.draft, key: key}
	b.describe(s)
	tree := &b.rec.Stacks
	s.number = b.activities.numberOf(s.Activity, hint{
		site: tree.Node(site.Frame).Method, call: tree.Node(site.Call).Method, entry: tree.Node(entryFrame).Method,
		line: int32(s.Site.Line), shapeBits: uint32(b.numberOf(key) >> 32),
	})
	s.Activity = b.activities.all[s.number]
	return s
}

// describe adds what takes a look at each frame.
func (b *builder) describe(s *shape) {
	key := s.key
	if key.recorded == busyNative {
		s.State = Native
	}
	if key.recorded == Running || key.recorded == busyNative || key.recorded.IsPause() {
		s.recorder = s.Owner.Kind == origin.Runtime && isRecorder(b.framesOf(key.stack))
		return
	}
	frames := b.framesOf(key.stack)
	s.truncated = key.stack == store.NoStack || b.rec.Stacks.IsTruncated(key.stack)
	s.recorder = s.Owner.Kind == origin.Runtime && (isRecorder(frames) || strings.HasPrefix(key.target, "jdk.jfr."))
	s.BetweenTasks = awaitsTask(frames)
	s.own = ownFrames(frames)
	s.Caller = callerOf(s.Site, frames)
	s.writes = slices.ContainsFunc(belowApplication(frames), func(f frame) bool { return startsWithAny(f.Method, "write print flush") })
	s.State = refine(stateOf(frames, key.recorded), frames)
	if key.recorded == Wait && s.State != Lock {
		key.target = "" // the class that was parked on names only a lock
	}
	if s.State.IsWait() {
		s.Dependency = dependencyOf(s.Activity, frames, key.target)
	}
}

// framesOf returns a stack's frames, leaf first. They are valid until the next call.
func (b *builder) framesOf(stack store.StackID) []frame {
	frames := b.frames[:0]
	for id := stack; id != store.NoStack; id = b.rec.Stacks.Node(id).Parent {
		node := b.rec.Stacks.Node(id)
		if !node.Method.IsMarker() && !b.code.IsGenerated(node.Method) {
			frames = append(frames, frame{b.code.Owner(node.Method), b.code.Place(id), node.Kind() >= protocol.Native})
		}
	}
	b.frames = frames
	return frames
}

// belowApplication returns the frames from the leaf up to the application's innermost one, which it leaves out.
func belowApplication(frames []frame) []frame {
	for i, f := range frames {
		if f.Kind == origin.Application {
			return frames[:i]
		}
	}
	return frames
}

// stateOf finds the outermost blocking call in the runtime's frames at the top of a stack.
func stateOf(frames []frame, recorded State) State {
	if recorded != Wait && recorded != Native && recorded != NativeWait {
		return recorded
	}
	if recorded == Wait && len(frames) > 0 && !containsAny(frames[0].Method, "park Park wait Pinned sleep") {
		return ClassLoading // the JVM itself waits, for another thread's static initialiser
	}
	state := Running
	for _, f := range frames {
		if f.Kind != origin.Runtime {
			break
		}
		called := blockingState(f.Class, f.Method)
		if called != Running && (recorded != Native || canBeNative(called)) {
			state = called
		}
	}
	switch {
	case state != Running:
		return state
	case recorded == Wait && parksDirectly(frames):
		return Sleep
	case recorded == Wait || parks(frames):
		return Wait
	}
	for _, f := range frames {
		if named := nativeState(f.Method); f.native && named != Native {
			return named
		}
	}
	return recorded
}

// canBeNative keeps a native call that wakes another thread, inside put or unlock, from counting as a wait.
func canBeNative(state State) bool {
	return state.IsRemote() || state == Accept || state == Select || state == File || state == NativeWait
}

func parks(frames []frame) bool {
	for _, f := range frames {
		if f.Class != "" {
			return f.Method == "park"
		}
	}
	return false
}

func parksDirectly(frames []frame) bool {
	return len(frames) > 2 && frames[1].Method == "parkNanos" && frames[2].Kind == origin.Application
}

// refine lets the callers of a wait say what it is for.
func refine(state State, frames []frame) State {
	switch state {
	case Monitor, Lock:
		if loadsClass(frames) {
			return ClassLoading
		}
	case Wait, QueueEmpty, OtherThreads, Sleep:
		if borrows(frames) {
			return Pool
		}
		library := remoteLibrary(frames)
		if state != Sleep && state != QueueEmpty && isRemoteRole(library.Role) {
			return Reply
		}
		if state == Wait && awaitsResult(frames) {
			return OtherThreads
		}
	}
	return state
}

// awaitsResult knows the futures that libraries bring, and their ways to block on a stream or a coroutine.
func awaitsResult(frames []frame) bool {
	return slices.ContainsFunc(belowApplication(frames), func(f frame) bool {
		ofFuture := containsAny(simpleName(f.Class), "Future Promise") && startsWithAny(f.Method, "get join await sync result tryAwait")
		return f.Class != "" && (ofFuture || isAny(f.Method, "blockingGet blockingAwait joinBlocking"))
	})
}

func loadsClass(frames []frame) bool {
	for _, f := range belowApplication(frames) {
		if strings.Contains(f.Class, "ClassLoader") && startsWithAny(f.Method, "loadClass findClass defineClass") ||
			f.Class == "java.lang.Class" && strings.HasPrefix(f.Method, "forName") {
			return true
		}
	}
	return false
}

// borrows reports whether a wait is for something that a pool lends. Pools of all makers
// name that call alike, and an application may have written its own.
func borrows(frames []frame) bool {
	const ownFramesToTry = 2
	for _, f := range frames[:min(len(frames), len(belowApplication(frames))+ownFramesToTry)] {
		class := simpleName(f.Class)
		lends := f.Role == libraries.ConnectionPool || containsAny(class, "Pool Limiter Bulkhead Throttle DataSource") &&
			!containsAny(class+f.Method, "Thread Work Task Job Executor ForkJoin")
		switch {
		case f.Kind == origin.Runtime:
		case startsWithAny(f.Method, "getConnection borrow acquire lease checkoutConnection checkoutResource obtainConnection"):
			return true
		case lends && startsWithAny(f.Method, "get take checkout checkOut reserve obtain allocate request open next"):
			return true
		}
	}
	return false
}

func awaitsTask(frames []frame) bool {
	for _, f := range frames {
		if isAny(f.Method, "getTask awaitWork takeTask idleJobPoll") && f.Kind != origin.Application {
			return true
		}
		if f.Kind == origin.Application {
			break
		}
	}
	return false
}

func isRecorder(frames []frame) bool {
	for _, f := range frames {
		if startsWithAny(f.Class, "jdk.jfr.internal. oracle.jrockit.jfr.") {
			return true
		}
	}
	return false
}

// callerOf passes over lambdas and overloads, which say nothing new.
func callerOf(site origin.Place, frames []frame) origin.Place {
	for _, f := range frames {
		if f.Kind == origin.Application && f.AnyLine() != site.AnyLine() && !origin.IsAnonymous(f.Method) {
			return f.AnyLine()
		}
	}
	return origin.Place{}
}

func ownFrames(frames []frame) (own []origin.Place) {
	for i := len(frames) - 1; i >= 0; i-- {
		if frames[i].Kind == origin.Application {
			own = append(own, frames[i].AnyLine())
		}
	}
	return withoutSleepWrappers(own)
}

func withoutSleepWrappers(own []origin.Place) []origin.Place {
	for len(own) > 1 && wrapsSleep(own[len(own)-1].Method) {
		own = own[:len(own)-1]
	}
	return own
}

func wrapsSleep(method string) bool { return startsWithAny(method, "sleep pause nap delay pace idle") }
