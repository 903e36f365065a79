package threadtime

import (
	"strings"
)

// A State is what a thread was doing.
type State uint8

const (
	Running State = iota
	Native        // busy in native code
	GCPause
	Safepoint // any other pause of the whole JVM
	AllocationStall
	ClassLoading // waiting while another thread loads or initialises a class
	Monitor
	Lock // of java.util.concurrent
	Pool // waiting for a connection, a permit or the like
	SocketRead
	SocketWrite
	Connect // which includes looking up the name
	Reply   // waiting for the answer that a client library's own threads receive
	File
	OtherThreads // waiting for a future, a latch or a thread's end
	QueueFull
	QueueEmpty
	Sleep
	Select
	Accept
	NativeWait // blocked in native code
	Wait       // any other park or Object.wait
	States     // how many there are
)

var stateNames = [States]string{
	Running: "running", Native: "native code", GCPause: "GC pause", Safepoint: "safepoint", AllocationStall: "allocation stall",
	ClassLoading: "waiting for class loading", Monitor: "blocked on a monitor", Lock: "waiting for a lock", Pool: "waiting for a pool",
	SocketRead: "socket read", SocketWrite: "socket write", Connect: "connecting", Reply: "waiting for a reply", File: "file I/O",
	OtherThreads: "waiting for other threads", QueueFull: "waiting for room in a queue", QueueEmpty: "waiting on an empty queue",
	Sleep: "sleeping", Select: "waiting in a selector", Accept: "accepting", NativeWait: "blocked in native code", Wait: "waiting",
}

func (s State) String() string { return stateNames[s] }

// Marker is the leaf that stands for the state in a profile.
func (s State) Marker() string { return "[" + s.String() + "]" }

// OnCPU reports whether the thread was using a processor, or was ready to.
func (s State) OnCPU() bool { return s == Running || s == Native }

// IsPause reports whether the JVM or its collector held the thread up.
func (s State) IsPause() bool { return s == GCPause || s == Safepoint || s == AllocationStall }

// IsWait reports whether the thread waited for a dependency.
func (s State) IsWait() bool { return !s.OnCPU() && !s.IsPause() }

// IsLock reports whether the thread waited to enter a critical section.
func (s State) IsLock() bool { return s == Monitor || s == Lock }

// IsRemote reports whether the thread waited for another process.
func (s State) IsRemote() bool {
	return s == SocketRead || s == SocketWrite || s == Connect || s == Reply
}

// A blockingCall is some methods of the runtime that make a thread wait.
type blockingCall struct {
	state   State
	classes string // the ends of simple names; a nested class counts as its outer one
	methods string // the beginnings of names
}

// The first that fits a frame counts. Of several frames, the outermost does: it is the call that the program made.
var blockingCalls = []blockingCall{
	{Accept, "ServerSocket ServerSocketChannelImpl ServerSocketAdaptor", "accept implAccept"},
	{Select, "SelectorImpl EPoll KQueue", "select doSelect lockAndDoSelect wait poll"},
	{Connect, "Socket SocketImpl SocketChannelImpl SocketAdaptor", "connect socketConnect finishConnect"},
	{Connect, "InetAddress Inet4AddressImpl Inet6AddressImpl", "getAllByName getByName lookupAllHostAddr getLocalHost getHostByAddr"},
	{SocketRead, "Socket SocketImpl SocketInputStream SocketChannelImpl SocketAdaptor SocketDispatcher", "read implRead socketRead blockingRead"},
	{SocketRead, "DatagramSocket DatagramChannelImpl", "receive"},
	{SocketWrite, "Socket SocketImpl SocketOutputStream SocketChannelImpl SocketAdaptor SocketDispatcher", "write implWrite socketWrite blockingWrite"},
	// A thread that is found waking another has lost its processor to it.
	{NativeWait, "SelectorImpl", "wakeup"},
	{NativeWait, "ProcessImpl UNIXProcess ProcessHandleImpl Process", "waitFor read"},
	{File, "FileInputStream FileOutputStream RandomAccessFile FileChannelImpl FileDescriptor MappedByteBuffer", "read write open close force sync transfer"},
	{File, "UnixNativeDispatcher WindowsNativeDispatcher UnixFileSystem WinNTFileSystem", "open stat lstat read write rename unlink mkdir get list delete create"},
	{Pool, "Semaphore", "acquire tryAcquire"},
	{Lock, "ReentrantLock ReentrantReadWriteLock StampedLock", "lock tryLock readLock writeLock tryReadLock tryWriteLock"},
	{QueueEmpty, "Queue Deque ScheduledThreadPoolExecutor WatchService", "take poll remove"},
	{QueueFull, "Queue Deque", "put offer transfer"},
	{OtherThreads, "Future FutureTask ForkJoinTask Thread CompletionService", "get join invoke quietlyJoin take poll"},
	{OtherThreads, "CountDownLatch CyclicBarrier Phaser Exchanger", "await arriveAndAwait exchange"},
	{OtherThreads, "Executor ExecutorService ForkJoinPool StructuredTaskScope", "awaitTermination invokeA close join"},
	{Sleep, "Thread TimeUnit", "sleep"},
	{Wait, "AbstractQueuedSynchronizer", "await"},
	{Wait, "Object", "wait"},
}

// blockingState returns the state in which a method of the runtime puts its caller, or Running if it does not block.
func blockingState(class, method string) State {
	simple, _, _ := strings.Cut(simpleName(class), "$")
	for _, call := range blockingCalls {
		if endsWithAny(simple, call.classes) && startsWithAny(method, call.methods) {
			return call.state
		}
	}
	return Running
}

// nativeState goes by the name of a native method or function that no known call of the runtime leads to.
func nativeState(method string) State {
	name := strings.ToLower(method)
	switch {
	case containsAny(name, "epoll kevent select io_uring iouring"):
		return Select
	case strings.Contains(name, "accept"):
		return Accept
	case containsAny(name, "wait futex sleep park eventfd") || strings.TrimRight(name, "0") == "poll":
		return NativeWait
	default:
		return Native
	}
}

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

func startsWithAny(text, words string) bool { return matchesAny(strings.HasPrefix, text, words) }
func endsWithAny(text, words string) bool   { return matchesAny(strings.HasSuffix, text, words) }
func containsAny(text, words string) bool   { return matchesAny(strings.Contains, text, words) }

func isAny(text, words string) bool {
	return matchesAny(func(a, b string) bool { return a == b }, text, words)
}

func matchesAny(matches func(text, word string) bool, text, words string) bool {
	for word := range strings.SplitSeq(words, " ") {
		if matches(text, word) {
			return true
		}
	}
	return false
}
