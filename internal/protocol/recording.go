package protocol

import (
	"cmp"
	"slices"
)

// Recording describes an open recording.
type Recording struct {
	Name      string // the file's name, or "3 files"
	Bytes     int64  // after unpacking
	Start     int64  // Unix nanoseconds of moment zero
	Duration  Nanos
	UTCOffset Nanos // of the machine that made the recording
	Events    int64
	Chunks    int
	JVMs      []JVM
	Types     []EventType // every declared type, by name; Count may be zero
	Warnings  []string    // what could not be read, and where
}

// Span is the range from the recording's start to its end.
func (r *Recording) Span() Range { return Range{From: 0, To: max(r.Duration, 1)} }

// SpanOf is the time that one JVM recorded, or else that of the whole recording.
func (r *Recording) SpanOf(jvm JVMID) Range {
	if jvm != AllJVMs && int(jvm) <= len(r.JVMs) && r.JVMs[jvm-1].Span.Length() > 0 {
		return r.JVMs[jvm-1].Span
	}
	return r.Span()
}

// Gaps returns the stretches of the recording that a JVM did not record, or that none did, in order.
func (r *Recording) Gaps(jvm JVMID) (gaps []Range) {
	var recorded []Range
	for i := range r.JVMs {
		if jvm != AllJVMs && int(jvm) != i+1 {
			continue
		}
		from := r.JVMs[i].Span.From
		for _, gap := range r.JVMs[i].Gaps {
			recorded = append(recorded, Range{From: from, To: gap.From})
			from = gap.To
		}
		recorded = append(recorded, Range{From: from, To: r.JVMs[i].Span.To})
	}
	slices.SortFunc(recorded, func(a, b Range) int { return cmp.Compare(a.From, b.From) })
	reached := Nanos(0)
	for _, stretch := range recorded {
		if stretch.From > reached {
			gaps = append(gaps, Range{From: reached, To: stretch.From})
		}
		reached = max(reached, stretch.To)
	}
	if recorded != nil && reached < r.Duration {
		gaps = append(gaps, Range{From: reached, To: r.Duration})
	}
	return gaps
}

// Count returns how many events have any of the given modern type names.
func (r *Recording) Count(names ...string) (count int64) {
	for i := range r.Types {
		for _, name := range names {
			if r.Types[i].Name == name {
				count += r.Types[i].Count
			}
		}
	}
	return count
}

// MainJVM returns the JVM with most events.
func (r *Recording) MainJVM() JVMID {
	main := 0
	for i := range r.JVMs {
		if r.JVMs[i].Events > r.JVMs[main].Events {
			main = i
		}
	}
	return JVMID(main + 1)
}

// JVM describes one process of a recording. What was not recorded is empty.
type JVM struct {
	Name      string // "OpenJDK 25.0.2", or the profiler's name
	Major     int    // the Java feature release: 8, 17, 25
	Collector string // "G1", "ZGC", "Parallel", "Serial", "Shenandoah", "CMS"
	PID       int64
	Started   int64 // Unix nanoseconds
	Span      Range
	Gaps      []Range // within Span, in order: dumps that were taken apart leave time that no chunk covers
	Events    int64
}

// EventType describes a type of event, over all chunks.
type EventType struct {
	Name        string // the modern name: jdk.X where format 1.0 recorded com.oracle.jdk.X
	Recorded    string // the name in the file
	Label       string
	Description string
	Category    []string
	Custom      bool // the application's own, not the JVM's or a profiler's
	Count       int64
	Bytes       int64
	HasThread   bool
	HasStack    bool
	HasDuration bool
}

// Timeline asks for what the strip shows, over the whole of a JVM or recording.
type Timeline struct {
	Expects[TimelineData]
	Slot    Slot
	JVM     JVMID
	Buckets int
}

// TimelineData has one number per bucket in each series that was recorded, and
// NaN in a bucket without a reading. A bucket holds its largest reading.
type TimelineData struct {
	Span       Range
	JVMCPU     []float64 // fraction of all processors
	MachineCPU []float64
	HeapUsed   []float64 // bytes
	HeapLow    []float64 // the bucket's smallest reading
	Pause      []float64 // nanoseconds of the longest GC pause that touches the bucket
	Samples    []float64 // how many samples fall in the bucket
}
