// Package timeline answers for the strip that every view shows.
package timeline

import (
	"context"
	"errors"
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

const maxBuckets = 8192

// Strip returns CPU load, heap, pauses and sample density over the whole
// recording. Of several JVMs it sums the samples, and shows one JVM's readings.
func Strip(ctx context.Context, open store.Slots, q protocol.Timeline) (protocol.TimelineData, error) {
	rec, err := open.Get(q.Slot)
	if err != nil {
		return protocol.TimelineData{}, err
	}
	s := strip{rec: rec, buckets: min(max(q.Buckets, 1), maxBuckets), one: rec.OneJVM(protocol.Selection{JVM: q.JVM})}
	s.Span = rec.Info.SpanOf(q.JVM)
	err = errors.Join(s.readCPU(ctx), s.readHeap(ctx), s.readPauses(ctx), s.countSamples(ctx, q.JVM))
	return s.TimelineData, err
}

type strip struct {
	protocol.TimelineData
	rec     *store.Recording
	one     protocol.Selection
	buckets int
}

func (s *strip) bucket(at protocol.Nanos) int {
	return int(min(max(float64(at-s.Span.From)/float64(s.Span.Length())*float64(s.buckets), 0), float64(s.buckets-1)))
}

// record puts a reading into a series, unless keep prefers the one that is there.
func (s *strip) record(series *[]float64, bucket int, reading float64, keep func(a, b float64) float64) {
	if math.IsNaN(reading) || math.IsInf(reading, 0) {
		return
	}
	if *series == nil {
		*series = make([]float64, s.buckets)
		for i := range *series {
			(*series)[i] = math.NaN()
		}
	}
	if earlier := (*series)[bucket]; !math.IsNaN(earlier) {
		reading = keep(earlier, reading)
	}
	(*series)[bucket] = reading
}

func (s *strip) each(ctx context.Context, eventType string, visit func(start, end protocol.Nanos, event parser.Event)) error {
	return s.rec.Scan(ctx, store.Scope{Selection: s.one, Types: []string{eventType}}, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		for _, row := range b.Rows {
			visit(b.Start[row], b.End(row), events.At(int(row)))
		}
		return nil
	})
}

func reading(event parser.Event, field string) float64 {
	if v := event.Field(field); !v.IsMissing() && v.Float() >= 0 {
		return v.Float()
	}
	return math.NaN()
}

func (s *strip) readCPU(ctx context.Context) error {
	return s.each(ctx, "jdk.CPULoad", func(at, _ protocol.Nanos, event parser.Event) {
		if reading(event, "machineTotal") == 0 {
			return // a JVM's first reading has no interval to measure, and is all zeros
		}
		s.record(&s.JVMCPU, s.bucket(at), reading(event, "jvmUser")+reading(event, "jvmSystem"), math.Max)
		s.record(&s.MachineCPU, s.bucket(at), reading(event, "machineTotal"), math.Max)
	})
}

func (s *strip) readHeap(ctx context.Context) error {
	for _, source := range [][2]string{{"jdk.GCHeapSummary", "heapUsed"}, {"jdk.GCHeapMemoryUsage", "used"}} {
		err := s.each(ctx, source[0], func(at, _ protocol.Nanos, event parser.Event) {
			used := reading(event, source[1])
			s.record(&s.HeapUsed, s.bucket(at), used, math.Max)
			s.record(&s.HeapLow, s.bucket(at), used, math.Min)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readPauses never takes a collection's duration, most of which can be concurrent.
func (s *strip) readPauses(ctx context.Context) error {
	if s.rec.Count(s.one.JVM, "jdk.GCPhasePause") == 0 {
		return s.each(ctx, "jdk.GarbageCollection", func(start, _ protocol.Nanos, event parser.Event) {
			if longest, ok := event.Field("longestPause").Duration(); ok && longest > 0 {
				s.record(&s.Pause, s.bucket(start), float64(longest), math.Max)
			}
		})
	}
	return s.each(ctx, "jdk.GCPhasePause", func(start, end protocol.Nanos, _ parser.Event) {
		for bucket := s.bucket(start); bucket <= s.bucket(end); bucket++ {
			s.record(&s.Pause, bucket, float64(end-start), math.Max)
		}
	})
}

func (s *strip) countSamples(ctx context.Context, jvm protocol.JVMID) error {
	for _, name := range store.SampleTypes {
		if s.rec.Count(jvm, name) == 0 {
			continue
		}
		s.Samples = make([]float64, s.buckets)
		return s.rec.Scan(ctx, store.Scope{Selection: protocol.Selection{JVM: jvm}, Types: []string{name}}, func(b *store.Batch) error {
			for _, row := range b.Rows {
				s.Samples[s.bucket(b.Start[row])]++
			}
			return nil
		})
	}
	return nil
}
