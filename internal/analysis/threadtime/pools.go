package threadtime

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Series is the mean number of threads in each equal part of a span.
type Series struct {
	Span   protocol.Range
	Values []float64
}

// NewSeries returns an empty series.
func NewSeries(span protocol.Range, buckets int) Series {
	return Series{Span: span, Values: make([]float64, buckets)}
}

// Add spreads a weight evenly over a time.
func (s Series) Add(from, to, weight protocol.Nanos) {
	width := float64(s.Span.Length()) / float64(len(s.Values))
	left, right := float64(from-s.Span.From)/width, float64(max(to, from+1)-s.Span.From)/width
	for i := max(int(left), 0); i < len(s.Values) && float64(i) < right; i++ {
		s.Values[i] += float64(weight) / width * (min(right, float64(i+1)) - max(left, float64(i))) / (right - left)
	}
}

// Stretch returns the time of the buckets from up to, but without, to.
func (s Series) Stretch(from, to int) protocol.Range {
	length, count := s.Span.Length(), protocol.Nanos(len(s.Values))
	return protocol.Range{From: s.Span.From + share(length, protocol.Nanos(from), count), To: s.Span.From + share(length, protocol.Nanos(to), count)}
}

// Runs returns the unbroken stretches of the buckets that meet a condition.
func (s Series) Runs(meets func(bucket int) bool) (runs []protocol.Range) {
	start := 0
	for i := range len(s.Values) + 1 {
		if i < len(s.Values) && meets(i) {
			continue
		}
		if i > start {
			runs = append(runs, s.Stretch(start, i))
		}
		start = i + 1
	}
	return runs
}

// A ThreadPool is the platform threads that share a name, and did some of the program's work.
type ThreadPool struct {
	Name    string
	Threads []protocol.ThreadID
	// Alive less Working and Idle is unknown.
	Alive, Working, Idle Series
	// TakesTasks says that its threads run tasks or requests that they are given, and no loop of their own.
	TakesTasks bool
	// Full is when it had several threads, and all were working.
	Full []protocol.Range
}

// Pools returns the pools of one JVM within a span, in the order of their first threads.
// The buckets should be 200 ms or longer: samples say little about less.
func Pools(ctx context.Context, rec *store.Recording, jvm protocol.JVMID, span protocol.Range, buckets int) ([]*ThreadPool, error) {
	var all []*ThreadPool
	byName, byThread := map[string]*ThreadPool{}, map[protocol.ThreadID]*ThreadPool{}
	selection := protocol.Selection{JVM: jvm, Range: span}
	err := eachWindow(ctx, rec, selection, func(w *window) error {
		for _, l := range w.lives {
			thread := rec.Threads.At(l.thread)
			name := PoolName(thread)
			if name == "" || thread.Virtual || span.Clip(l.span.From, l.span.To) == 0 {
				continue
			}
			if byName[name] == nil {
				byName[name] = &ThreadPool{Name: name, Alive: NewSeries(span, buckets), Working: NewSeries(span, buckets), Idle: NewSeries(span, buckets)}
				all = append(all, byName[name])
			}
			p := byName[name]
			if byThread[l.thread] == nil {
				byThread[l.thread], p.Threads = p, append(p.Threads, l.thread)
			}
			p.Alive.Add(l.span.From, l.span.To, l.span.Length())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = Walk(ctx, rec, selection, func(s *Slice) {
		if p := byThread[s.Thread]; p != nil {
			p.add(s)
		}
	})
	for _, p := range all {
		p.Full = p.Alive.Runs(p.isFull)
	}
	return all, err
}

func (p *ThreadPool) add(s *Slice) {
	p.TakesTasks = p.TakesTasks || s.BetweenTasks || s.Entry.Kind.IsGiven()
	if s.Idle {
		p.Idle.Add(s.From, s.To, s.Weight)
	} else {
		p.Working.Add(s.From, s.To, s.Weight)
	}
}

// isFull leaves room for the error of samples, but for next to no idling.
func (p *ThreadPool) isFull(bucket int) bool {
	alive := p.Alive.Values[bucket]
	return alive > 1.5 && p.Idle.Values[bucket] < 0.25 && p.Working.Values[bucket] > 0.75*alive
}
