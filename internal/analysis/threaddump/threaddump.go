// Package threaddump reads the text of HotSpot's thread dumps. They are the only
// trace of a wait that has not ended.
package threaddump

import (
	"strconv"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Thread is one Java thread of a dump. Its texts are parts of the dump's, so copy what you keep.
type Thread struct {
	Name   string
	JavaID int64 // zero before JDK 8
	Status Status
	CPU    protocol.Nanos // used so far; negative before JDK 11, whose dumps do not say
	Frames []Frame        // leaf first
	Awaits Lock           // what it is blocked, waiting or parked on
	Holds  []Lock         // monitors only: the recorder's dumps leave out who holds other locks
}

// A Status is what a thread was doing.
type Status uint8

const (
	Runnable Status = iota // which includes blocking in native code
	Blocked                // on a monitor
	Waiting                // in Object.wait, or for a class to be initialised
	Parked
	Sleeping
	Carrying // a virtual thread, whose frames are not shown
)

// A Frame is a line of a stack.
type Frame struct {
	Class, Method string // the class is dotted
	Line          int    // zero if unknown
	Native        bool
}

// A Lock is an object that threads wait on. The zero Lock is none.
type Lock struct {
	Address uint64
	Class   string
	Frame   int // the index of the frame that holds or awaits it
}

// Parse returns the Java threads of a dump. It passes over what it does not know.
func Parse(dump string) (threads []Thread) {
	dump, _, _ = strings.Cut(dump, deadlockHeading)
	var current *Thread
	for line := range strings.Lines(dump) {
		text := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, `"`):
			threads = append(threads, parseHeading(text))
			current = &threads[len(threads)-1]
		case current == nil:
		case text == "":
			current = nil
		case strings.HasPrefix(text, "Carrying virtual thread"):
			current.Status = Carrying
		case strings.HasPrefix(text, "java.lang.Thread.State: "):
			current.Status = parseStatus(text)
		case strings.HasPrefix(text, "at "):
			current.Frames = append(current.Frames, parseFrame(text[len("at "):]))
		case strings.HasPrefix(text, "- "):
			current.addLock(text[len("- "):])
		}
	}
	return threads
}

func parseHeading(line string) Thread {
	end := max(strings.LastIndex(line, `" `), 1)
	thread := Thread{Name: line[1:end], CPU: -1}
	for word := range strings.FieldsSeq(line[end:]) {
		if id, isID := strings.CutPrefix(word, "#"); isID {
			thread.JavaID, _ = strconv.ParseInt(id, 10, 64)
		}
		if used, isCPU := strings.CutPrefix(word, "cpu="); isCPU {
			// The JVM writes the number in its own locale.
			if span, err := time.ParseDuration(strings.Replace(used, ",", ".", 1)); err == nil {
				thread.CPU = protocol.Nanos(span)
			}
		}
	}
	return thread
}

func parseStatus(line string) Status {
	switch {
	case strings.Contains(line, "BLOCKED"):
		return Blocked
	case strings.HasSuffix(line, "(parking)"):
		return Parked
	case strings.HasSuffix(line, "(sleeping)"):
		return Sleeping
	case strings.Contains(line, "WAITING"):
		return Waiting
	default:
		return Runnable
	}
}

// parseFrame reads "a.B.c(module@1/B.java:12)".
func parseFrame(text string) Frame {
	name, source, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	dot := strings.LastIndexByte(name, '.')
	frame := Frame{Class: name[:max(dot, 0)], Method: name[dot+1:], Native: strings.HasSuffix(source, "Native Method")}
	if line, err := strconv.ParseUint(source[strings.LastIndexByte(source, ':')+1:], 10, 24); err == nil {
		frame.Line = int(line)
	}
	return frame
}

// addLock reads "locked <0x0a> (a java.lang.Object)" and its kin.
func (t *Thread) addLock(text string) {
	lock := Lock{Frame: max(len(t.Frames)-1, 0)}
	if class, initialising := strings.CutPrefix(text, "waiting on the Class initialization monitor for "); initialising {
		lock.Class = class
		t.Status, t.Awaits = Waiting, lock
		return
	}
	lock.Address, _ = strconv.ParseUint(between(text, "<0x", ">"), 16, 64)
	lock.Class, _, _ = strings.Cut(between(text, "(a ", ")"), " for ")
	lock.Class = javaname.Class(lock.Class)
	switch {
	case lock.Address == 0:
	case !strings.HasPrefix(text, "locked"):
		t.Awaits = lock
	case lock.Address != t.Awaits.Address: // Object.wait lets go of a monitor that the dump still lists
		t.Holds = append(t.Holds, lock)
	}
}

func between(text, before, after string) string {
	_, rest, _ := strings.Cut(text, before)
	inner, _, found := strings.Cut(rest, after)
	if !found {
		return ""
	}
	return inner
}

const deadlockHeading = "\nFound one Java-level deadlock:"
