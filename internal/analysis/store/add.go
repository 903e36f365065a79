package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// SampleTypes are the event types that profilers sample stacks with, best first.
// The first picture needs one of them, so it is indexed while its chunk is at hand.
var SampleTypes = []string{
	"jdk.ExecutionSample", "datadog.ExecutionSample", "jdk.CPUTimeSample", "profiler.WallClockSample", "datadog.MethodSample",
}

// add takes what is kept for good from a chunk whose bytes may be about to go.
func (l *loader) add(ctx context.Context, c *Chunk, data *parser.Chunk) error {
	if len(l.Chunks) == 0 {
		l.Info.Start, l.Info.UTCOffset = data.Start.UnixNano(), int64(data.UTCOffset())
	}
	from := data.Start.UnixNano() - l.Info.Start
	c.Index, c.Producer, c.Span = len(l.Chunks), producerOf(data), protocol.Range{From: from, To: from + int64(data.Duration)}
	c.HasDefaultState = hasDefaultState(data)
	for _, damage := range data.Damage() {
		l.warn(c.file, c.place.Offset+damage.Offset, damage.Reason)
	}
	for event := range data.EventsOf(data.Type("jdk.DataLoss")).All() {
		l.lostData += max(event.Field("amount").Int(), 1)
	}
	if data.Duration == 0 || data.Unfinished {
		c.Span.To = max(c.Span.To, from+lastEnd(data))
	}
	l.assignJVM(c, data)
	events := l.countTypes(c, data)

	whole := newParsed(c, data)
	for _, name := range SampleTypes {
		if parts := c.types[name]; parts != nil {
			if _, err := c.columnsOf(ctx, parts[0], nil, needs{stacks: true}, func() (*parsed, error) { return whole, nil }); err != nil {
				return err
			}
			break
		}
	}
	if l.slim {
		l.keepCore(c, data)
	} else {
		c.core.put(&l.cache, whole, c.place.Size, cores)
		c.keptWhole = true
	}

	l.Chunks, l.memos = append(l.Chunks, c), nil
	jvm := &l.Info.JVMs[c.JVM-1]
	jvm.Events, jvm.Span.To = jvm.Events+events, max(jvm.Span.To, c.Span.To)
	l.Info.Events, l.Info.Duration, l.Info.Chunks = l.Info.Events+events, max(l.Info.Duration, c.Span.To), len(l.Chunks)
	return nil
}

// lastEnd returns how long after its start a chunk's last event ends.
func lastEnd(data *parser.Chunk) (last protocol.Nanos) {
	const longest = 366 * 24 * 3600e9 // anything later is a damaged event
	for event := range data.Events() {
		if end := int64(event.Start().Add(event.Duration()).Sub(data.Start)); end < longest {
			last = max(last, end+1)
		}
	}
	return last
}

func (l *loader) countTypes(c *Chunk, data *parser.Chunk) (events int64) {
	c.types = map[string][]*typeData{}
	for position, t := range data.EventTypes() {
		total := l.eventType(t)
		count, size := data.Count(t)
		if count == 0 {
			continue
		}
		added := &typeData{declared: t, position: position, count: count, part: len(c.parts)}
		c.types[t.ModernName], c.parts = append(c.types[t.ModernName], added), append(c.parts, added)
		total.Count, total.Bytes, events = total.Count+int64(count), total.Bytes+int64(size), events+int64(count)
	}
	return events
}

func (l *loader) eventType(t *parser.Type) *protocol.EventType {
	total := l.declared[t]
	if total != nil {
		return total
	}
	if total = l.types[t.Name]; total == nil {
		total = &protocol.EventType{Name: t.ModernName, Recorded: t.Name, Custom: isCustom(t)}
		l.types[t.Name] = total
	}
	total.Label, total.Description = cmp.Or(total.Label, t.Label), cmp.Or(total.Description, t.Description)
	if total.Category == nil {
		total.Category = t.Category
	}
	total.HasThread = total.HasThread || ThreadField(t) != nil
	total.HasStack = total.HasStack || StackField(t) != nil
	total.HasDuration = total.HasDuration || DurationField(t) != nil
	l.declared[t] = total
	return total
}

func isCustom(t *parser.Type) bool {
	for _, prefix := range []string{"jdk.", "profiler.", "datadog.", "com.oracle.svm."} {
		if strings.HasPrefix(t.ModernName, prefix) {
			return false
		}
	}
	return true
}

// describe brings Info up to date with the chunks read so far.
func (l *loader) describe() {
	l.Info.Types = make([]protocol.EventType, 0, len(l.types))
	for _, t := range l.types {
		l.Info.Types = append(l.Info.Types, *t)
	}
	slices.SortFunc(l.Info.Types, func(a, b protocol.EventType) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Recorded, b.Recorded))
	})
	l.Info.Warnings = slices.Clone(l.warnings[:min(len(l.warnings), maxWarnings)])
	if more := len(l.warnings) - maxWarnings; more > 0 {
		l.Info.Warnings = append(l.Info.Warnings, fmt.Sprintf("%d more places are damaged.", more))
	}
	if l.lostData > 0 {
		l.Info.Warnings = append(l.Info.Warnings, "The JVM dropped "+units.Bytes(l.lostData)+
			" of events because its buffers were full (jdk.DataLoss), so every count may be low.")
	}
}
