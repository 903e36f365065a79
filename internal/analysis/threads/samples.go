package threads

import (
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	executionSample = "jdk.ExecutionSample"
	cpuTimeSample   = "jdk.CPUTimeSample"
	nativeSample    = "jdk.NativeMethodSample"
	wallSample      = "profiler.WallClockSample"
	datadogCPU      = "datadog.ExecutionSample"
	datadogWall     = "datadog.MethodSample"
)

// samplers are best first: of those that find running threads, a chunk uses one.
var samplers = []source{
	{executionSample, protocol.Running},
	{datadogCPU, protocol.Running},
	{cpuTimeSample, protocol.Running},
	{wallSample, protocol.OffCPU},
	{datadogWall, protocol.OffCPU},
	{nativeSample, protocol.InNative},
}

// The time that one sample stands for if no setting says, and at most.
const (
	usualPeriod   = protocol.Nanos(10 * time.Millisecond)
	longestPeriod = protocol.Nanos(time.Second)
)

func runningSampler(c *store.Chunk) string {
	for _, s := range samplers {
		if c.Count(s.name) > 0 {
			return s.name
		}
	}
	return ""
}

// samples visits the period around each sample, as far as that touches the range.
func (r *reader) samples(visit visitor) {
	for _, s := range samplers {
		scope := store.Scope{Selection: r.selection, Types: []string{s.name}}
		from, to := r.selection.Range.Bounds()
		if !r.selection.Range.IsAll() {
			scope.Selection.Range = protocol.Range{From: from - longestPeriod, To: to + longestPeriod}
		}
		switch s.name {
		case cpuTimeSample:
			scope.Fields = []string{"samplingPeriod"}
		case wallSample: // one event can stand for a long run of samples, from its start on
			scope.Fields, scope.Selection.Range = []string{"samples", "timeSpan"}, protocol.Range{}
		}
		scope.Skip = func(c *store.Chunk, name string) bool {
			return s.state == protocol.Running && runningSampler(c) != name ||
				name == wallSample && (c.Span.To+longestPeriod < from || c.Span.From-longestPeriod > to)
		}
		r.scan(scope, func(b *store.Batch) error {
			intervals, err := r.periods(b, s, from, to)
			if err != nil {
				return err
			}
			return visit(b, intervals)
		})
	}
}

func (r *reader) periods(b *store.Batch, s source, from, to protocol.Nanos) ([]interval, error) {
	states, err := sampleStates(b, s)
	if err != nil || b.Thread == nil {
		return nil, err
	}
	usual, err := r.period(b.Chunk, s.name)
	if err != nil {
		return nil, err
	}
	periods, counts, lengths := b.Ints("samplingPeriod"), b.Ints("samples"), b.Ints("timeSpan")
	findsRunning := runningSampler(b.Chunk) == s.name
	intervals := r.room(b)[:0]
	if findsRunning && states == nil && periods == nil && counts == nil { // the usual case, and by far the largest
		for _, row := range b.Rows {
			if begins := b.Start[row] - usual/2; begins+usual > from && begins < to {
				intervals = append(intervals, interval{begins, begins + usual, b.Thread[row], row, s.state})
			}
		}
		return intervals, nil
	}
	for _, row := range b.Rows {
		period := usual
		if periods != nil && periods[row] > 0 {
			period = min(periods[row], longestPeriod)
		}
		p := interval{from: b.Start[row] - period/2, thread: b.Thread[row], row: row, state: s.state}
		p.to = p.from + period
		if lengths != nil && lengths[row] > 0 {
			p.to += min(lengths[row], b.Chunk.Span.Length())
		} else if counts != nil && counts[row] > 1 {
			p.to += min(min(counts[row]-1, 1<<24)*period, b.Chunk.Span.Length())
		}
		if states != nil {
			p.state = r.sampledState(states[row])
		}
		if p.to > from && p.from < to && (findsRunning || p.state != protocol.Running) {
			intervals = append(intervals, p)
		}
	}
	return intervals, nil
}

// sampleStates returns the column of states if a wall clock may have taken the samples, or else nil.
func sampleStates(b *store.Batch, s source) ([]store.LabelID, error) {
	if s.state != protocol.OffCPU && (s.name != executionSample || b.Chunk.Producer != store.AsyncProfiler) {
		return nil, nil
	}
	err := b.NeedLabels("state")
	return b.Labels("state"), err
}

func (r *reader) sampledState(label store.LabelID) protocol.State {
	if name := r.rec.Labels.Text(label); strings.HasSuffix(name, "RUNNABLE") || strings.HasSuffix(name, "DEFAULT") || name == "" {
		return protocol.Running
	}
	return protocol.OffCPU
}

// period returns the time between a sampler's rounds in a chunk, or else its default.
func (r *reader) period(c *store.Chunk, sampler string) (protocol.Nanos, error) {
	type key struct {
		chunk   int
		sampler string
	}
	period := store.Memo(r.rec, key{c.Index, sampler}, func() *protocol.Nanos { return new(protocol.Nanos) })
	if *period > 0 {
		return *period, nil
	}
	settings, err := r.rec.Settings(r.ctx, protocol.Selection{JVM: c.JVM, Range: protocol.Range{From: c.Span.From - 1, To: c.Span.From + c.Span.Length()/2}})
	if err != nil {
		return 0, err
	}
	*period = settings.Span(sampler, "period")
	// The interval of any other event of async-profiler's, such as a hardware counter, is no time.
	event := settings.Get("jdk.ActiveRecording", "event")
	wall := sampler == wallSample || event == "wall"
	if c.Producer == store.AsyncProfiler && (wall || event == "cpu" || strings.Contains(event, "timer") || strings.Contains(event, "clock")) {
		*period = threadtime.ProfilerInterval(settings, wall)
	}
	*period = min(*period, longestPeriod)
	if *period <= 0 {
		*period = usualPeriod
	}
	return *period, nil
}
