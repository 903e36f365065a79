package stackchart

import (
	"context"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	// A recording that -XX:StartFlightRecording asks for begins before main, and within this of the JVM's start.
	latestBeginning = protocol.Nanos(10 * time.Second)
	// main has started the program once it waits this long for the end.
	shortestRest = protocol.Nanos(time.Second)
	longestStart = protocol.Nanos(10 * time.Minute)
)

// StartUp divides the time of the main thread from the JVM's start on, if the recording holds that.
func StartUp(ctx context.Context, open store.Slots, q protocol.StartUp) (start protocol.StartUpTime, err error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil || len(rec.Info.JVMs) == 0 {
		return start, err
	}
	id := rec.OneJVM(q.Selection).JVM
	jvm := &rec.Info.JVMs[min(int(id), len(rec.Info.JVMs))-1]
	began := jvm.Started - rec.Info.Start
	if jvm.Started == 0 || began > jvm.Span.From || jvm.Span.From-began > latestBeginning {
		return start, nil
	}
	start.Thread = mainThread(rec, id)
	within := protocol.Range{From: jvm.Span.From, To: min(jvm.Span.To, jvm.Span.From+longestStart)}
	selected := q.Selection.Range.To > within.From
	if selected {
		within.To = min(q.Selection.Range.To, jvm.Span.To)
	}
	start.Range = protocol.Range{From: began, To: within.From}
	rested := false
	classWork := rec.Stacks.NewFrameSearch(func(frame store.StackID) bool {
		method := &rec.Stacks.Methods[rec.Stacks.Node(frame).Method]
		return method.Name == staticInitialiser || loadsClass(method)
	})
	var idle protocol.Spent // since main last worked
	err = threadtime.Walk(ctx, rec, protocol.Selection{JVM: id, Range: within, Threads: []protocol.ThreadID{start.Thread}}, func(s *threadtime.Slice) {
		spent := timeparts.Spent(s)
		if s.Idle {
			idle.Add(spent)
			rested = rested || !selected && idle.Time >= shortestRest
		}
		if rested || s.Idle {
			return
		}
		start.Parts[startUpPart(&rec.Stacks, classWork, s)].Add(spent)
		start.Parts[protocol.StartUpWaits].Add(idle)
		start.Range.To, idle = s.To, protocol.Spent{}
	})
	if err != nil || start.Range.To == within.From {
		return protocol.StartUpTime{}, err
	}
	before := within.From - began
	start.Parts[protocol.BeforeRecording] = protocol.Spent{Time: before, Measured: before}
	fit(&start)
	counters := protocol.Selection{JVM: id, Range: protocol.Range{From: began, To: start.Range.To + 1}}
	start.Classes, err = lastReading(ctx, rec, counters, "jdk.ClassLoadingStatistics", "loadedClassCount")
	if err == nil {
		start.Compiling, err = lastReading(ctx, rec, counters, "jdk.CompilerStatistics", "totalTimeSpent")
	}
	return start, err
}

func mainThread(rec *store.Recording, jvm protocol.JVMID) protocol.ThreadID {
	for id := protocol.ThreadID(1); int(id) < rec.Threads.Len(); id++ {
		if !rec.Threads.IsUnnamedVirtual(id) && rec.Threads.At(id).Name == "main" && rec.Threads.At(id).JVM == jvm {
			return id
		}
	}
	return protocol.NoThread
}

const staticInitialiser = "<clinit>"

// startUpPart goes by the innermost frame that loads or initialises a class: an initialiser loads classes, and loading runs initialisers.
func startUpPart(stacks *store.Stacks, classWork *store.FrameSearch, s *threadtime.Slice) protocol.StartUpPart {
	frame := classWork.Innermost(s.Stack)
	switch {
	case s.State.IsPause():
		return protocol.StartUpPauses
	case stacks.Methods[stacks.Node(frame).Method].Name == staticInitialiser:
		return protocol.StaticInitialisers
	case frame != store.NoStack || s.State == threadtime.ClassLoading:
		return protocol.LoadingClasses
	case s.State.IsWait():
		return protocol.StartUpWaits
	case s.State == threadtime.Running && stacks.Node(s.Stack).Kind() == protocol.Interpreted:
		return protocol.Interpreting
	default:
		return protocol.CompiledCode
	}
}

// loadsClass includes the JDK's linking of lambdas and of string concatenation, which makes classes.
func loadsClass(method *store.Method) bool {
	switch method.Name {
	case "loadClass", "findClass", "defineClass", "forName0":
		return true
	default:
		return method.Class == "java/lang/invoke/MethodHandleNatives" && strings.HasPrefix(method.Name, "link")
	}
}

// fit makes the parts add up to the range: what they leave is unknown, and estimates that exceed it are scaled down.
func fit(start *protocol.StartUpTime) {
	var all protocol.Spent
	for _, part := range start.Parts {
		all.Add(part)
	}
	left := start.Range.Length()
	scale := min(float64(left-all.Measured)/float64(max(all.Time-all.Measured, 1)), 1)
	for i := range start.Parts {
		part := &start.Parts[i]
		part.Time = part.Measured + protocol.Nanos(scale*float64(part.Time-part.Measured))
		left -= part.Time
	}
	start.Parts[protocol.StartUpUnknown].Time = left
}

// lastReading returns the highest value of a counter in a range.
func lastReading(ctx context.Context, rec *store.Recording, selection protocol.Selection, eventType, field string) (last protocol.Value, err error) {
	err = rec.Scan(ctx, store.Scope{Selection: selection, Types: []string{eventType}, Fields: []string{field}}, func(b *store.Batch) error {
		values := b.Ints(field)
		for _, row := range b.Rows {
			if values != nil && values[row] > last.Int() {
				last = protocol.IntValue(values[row])
			}
		}
		return nil
	})
	return last, err
}
