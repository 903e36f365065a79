package parser

import (
	"cmp"
	"strconv"
	"strings"
)

// A Thread is a thread of the JVM, as it was named in the event's chunk.
type Thread struct {
	Name    string // its Java name, or else that in the operating system
	JavaID  int64  // zero for a thread that runs no Java
	OSID    int64  // zero for a virtual thread
	Group   string
	Virtual bool
}

// Thread returns the thread that an event is about: the one that was sampled,
// or else the one that wrote the event. It reports false if there is none.
func (e Event) Thread() (Thread, bool) {
	if e.typ.Field("sampledThread") != nil {
		return e.Field("sampledThread").Thread()
	}
	return e.Field("eventThread").Thread()
}

// Thread returns a value that is a thread, such as a monitor's previous owner. It reports false for any other.
func (v Value) Thread() (Thread, bool) {
	if v.Kind() != Struct || v.typ.ModernName != "java.lang.Thread" {
		return Thread{}, false
	}
	return Thread{
		Name:    cmp.Or(v.Field("javaName").Text(), v.Field("osName").Text()),
		JavaID:  max(v.Field("javaThreadId").Int(), 0),
		OSID:    v.Field("osThreadId").Int(),
		Group:   v.Field("group").Field("name").Text(),
		Virtual: v.Field("virtual").Bool(),
	}, true
}

// A StackTrace is where a thread was.
type StackTrace struct {
	Frames    []Frame // the innermost first
	Truncated bool    // the outermost frames are missing
}

// A Frame is one call of a stack trace. A method that the recording does not define has no names.
type Frame struct {
	Class      string // "java.util.HashMap$Node". For a native frame, a profiler puts the library or nothing here.
	Method     string
	Descriptor string // "(Ljava/lang/Object;)Z"
	Line       int    // zero if it is not known
	Type       string // as recorded: "Interpreted", "JIT compiled", "Inlined", "Native", "C++"
	Hidden     bool   // the producer marks the method as one that Java's own stack traces leave out
}

// String returns the frame as "java.util.HashMap.put:618".
func (f Frame) String() string {
	text := cmp.Or(f.Method, "(unknown)")
	if f.Class != "" {
		text = f.Class + "." + text
	}
	if f.Line > 0 {
		text += ":" + strconv.Itoa(f.Line)
	}
	return text
}

// StackTrace returns the event's stack. It has no frames if none was recorded.
// It decodes each name anew: to sum many events, resolve each [Value.PoolIndex] once.
func (e Event) StackTrace() StackTrace { return e.Field("stackTrace").StackTrace() }

// StackTrace returns a value that is a stack trace. It has no frames for any other.
func (v Value) StackTrace() StackTrace {
	frames := v.Field("frames")
	if v.Kind() == Array && v.typ.Field("method") != nil { // a type with no other field stands for its frames
		frames = v
	}
	stack := StackTrace{Truncated: v.Field("truncated").Bool()}
	for frame := range frames.Items() {
		if frame.Type().Field("method") == nil {
			break
		}
		method := frame.Field("method")
		class := method.Field("type")
		if class.Kind() == Struct {
			class = class.Field("name")
		}
		stack.Frames = append(stack.Frames, Frame{
			Class: dotted(class.Text()), Method: method.Field("name").Text(), Descriptor: method.Field("descriptor").Text(),
			Line: int(max(int32(frame.Field("lineNumber").Int()), 0)), Type: frame.Field("type").Text(), Hidden: method.Field("hidden").Bool(),
		})
	}
	return stack
}

// dotted leaves the path of a native library alone.
func dotted(class string) string {
	if strings.HasPrefix(class, "/") {
		return class
	}
	return strings.ReplaceAll(class, "/", ".")
}
