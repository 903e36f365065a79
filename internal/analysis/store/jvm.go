package store

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// jvm is a process, and what tells it from another.
type jvm struct {
	protocol.JVM
	latest [Datadog + 1]*Chunk // by producer
}

func producerOf(data *parser.Chunk) Producer {
	switch {
	case data.Type("datadog.ExecutionSample") != nil && data.Type("jdk.GarbageCollection") == nil:
		return Datadog
	case data.Type("profiler.Log") != nil || data.Type("profiler.types.LogLevel") != nil:
		return AsyncProfiler
	default:
		return JVM
	}
}

// DefaultState is the thread state of async-profiler's CPU samples, from version 3 on.
const DefaultState = "STATE_DEFAULT"

func hasDefaultState(data *parser.Chunk) bool {
	states := data.Pool(data.Type("jdk.types.ThreadState"))
	for i := range states.Len() {
		if states.At(i).Text() == DefaultState {
			return true
		}
	}
	return false
}

func firstEvent(data *parser.Chunk, name string) parser.Value {
	if events := data.EventsOf(data.Type(name)); events.Len() > 0 {
		return events.At(0).Value()
	}
	return parser.Value{}
}

// assignJVM finds the process that wrote a chunk, or adds it.
func (l *loader) assignJVM(c *Chunk, found *protocol.JVM) {
	index := len(l.jvms)
	for i, known := range l.jvms {
		if known.wrote(c, found) {
			index = i
			break
		}
	}
	if index == len(l.jvms) && index < math.MaxUint16 {
		l.jvms = append(l.jvms, &jvm{JVM: protocol.JVM{Span: c.Span}})
	}
	index = min(index, len(l.jvms)-1)
	if previous := l.jvms[index].latest[c.Producer]; previous != nil {
		l.wrongClock = cmp.Or(l.wrongClock, clockWarning(&previous.Header, &c.Header))
	}
	c.JVM, l.jvms[index].latest[c.Producer] = protocol.JVMID(index+1), c

	info := l.jvms[index]
	if found.Name != "" && (info.Major == 0 || c.Producer == JVM) {
		info.Name, info.Major, info.PID, info.Started = found.Name, found.Major, found.PID, found.Started
	}
	info.Name = cmp.Or(info.Name, [...]string{JVM: "", AsyncProfiler: "async-profiler", Datadog: "Datadog profiler"}[c.Producer])
	info.Collector = cmp.Or(info.Collector, found.Collector)
}

func (j *jvm) wrote(c *Chunk, found *protocol.JVM) bool {
	previous := j.latest[c.Producer]
	if j.Started != 0 && found.Started != 0 {
		// A profiler in the same process has its own idea of when that began.
		slack := 5 * time.Second
		if previous != nil && c.Producer == JVM {
			slack = 0
		}
		return j.PID == found.PID && time.Duration(j.Started-found.Started).Abs() <= slack &&
			(previous == nil || c.Producer == JVM || sameClock(&previous.Header, &c.Header))
	}
	if previous != nil {
		return sameClock(&previous.Header, &c.Header)
	}
	// A profiler appends its chunks to the JVM's, for the same stretch of time.
	for _, other := range j.latest {
		if other != nil && other.file == c.file && other.Span.To >= c.Span.From {
			return true
		}
	}
	return false
}

func describeJVM(data *parser.Chunk) protocol.JVM {
	info := firstEvent(data, "jdk.JVMInformation")
	found := protocol.JVM{PID: info.Field("pid").Int(), Collector: collectorOf(data)}
	if started, ok := info.Field("jvmStartTime").Time(); ok {
		found.Started = started.UnixNano()
	}
	version := javaVersion(info.Field("jvmVersion").Text())
	found.Major, _ = strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	name, _, _ := strings.Cut(info.Field("jvmName").Text(), " 64-Bit")
	name = strings.NewReplacer("Java HotSpot(TM)", "Oracle JDK", " Server VM", "", " Client VM", "").Replace(name)
	found.Name = strings.TrimSpace(name + " " + version)
	return found
}

// javaVersion finds "17.0.2" or "8u292" in HotSpot's banner, or in the bare VM
// version that async-profiler records.
func javaVersion(banner string) string {
	version := banner
	if _, rest, ok := strings.Cut(banner, "JRE ("); ok {
		version = rest
	} else if update, _, ok := strings.Cut(strings.TrimPrefix(banner, "25."), "-b"); ok && strings.HasPrefix(banner, "25.") {
		return "8u" + update // the VM of Java 8 calls itself 25
	}
	if start := strings.IndexAny(version, "0123456789"); start >= 0 {
		version = version[start:]
	}
	version = version[:len(version)-len(strings.TrimLeft(version, "0123456789._"))]
	if old, ok := strings.CutPrefix(version, "1."); ok {
		return strings.TrimSuffix(strings.Replace(old, ".0_", "u", 1), ".0")
	}
	return version
}

var collectors = []struct{ prefix, name string }{
	{"G1", "G1"}, {"Z", "ZGC"}, {"Shenandoah", "Shenandoah"}, {"ConcurrentMarkSweep", "CMS"},
	{"ParNew", "CMS"}, {"Parallel", "Parallel"}, {"DefNew", "Serial"},
}

func collectorOf(data *parser.Chunk) string {
	configuration := firstEvent(data, "jdk.GCConfiguration")
	for _, v := range []parser.Value{
		configuration.Field("oldCollector"), configuration.Field("youngCollector"), firstEvent(data, "jdk.GarbageCollection").Field("name"),
	} {
		for _, collector := range collectors {
			if strings.HasPrefix(v.Text(), collector.prefix) {
				return collector.name
			}
		}
	}
	return ""
}
