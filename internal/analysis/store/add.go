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

// add takes in a chunk. Its data is either whole or what its summary kept.
func (l *loader) add(ctx context.Context, c *Chunk, data *parser.Chunk, summary *ChunkSummary) error {
	if len(l.added) == 0 {
		l.Info.Start, l.Info.UTCOffset = data.Start.UnixNano(), int64(data.UTCOffset())
	}
	from := data.Start.UnixNano() - l.Info.Start
	c.Index, c.Producer, c.Span = len(l.added), producerOf(data), protocol.Range{From: from, To: from + summary.Length}
	c.HasDefaultState = hasDefaultState(data)
	for _, damage := range summary.Damage {
		l.warn(c.file, c.place.Offset+damage.Offset, damage.Reason)
	}
	for event := range data.EventsOf(data.Type("jdk.DataLoss")).All() {
		l.lostData += max(event.Field("amount").Int(), 1)
	}
	l.assignJVM(c, data)
	events := l.countTypes(c, data, summary.Types)

	slim, size := newParsed(c, data), int(c.place.Size)
	c.keptWhole = summary.Kept == nil
	if !c.keptWhole {
		size = len(summary.Kept)
	}
	// The first picture needs the samples, so they are indexed while they are at hand.
	if t := firstSamples(data); t != nil {
		samples := c.types[t.ModernName][0]
		if _, err := c.columnsOf(ctx, samples, nil, needs{stacks: true}, func() (*parsed, error) { return slim, nil }); err != nil {
			return err
		}
		if samples.bulk {
			slim, size = l.withoutBulk(c, slim, size)
		}
	}
	c.slim.put(&l.cache, slim, int64(size+size/2), slimChunks)

	l.added = append(l.added, c)
	jvm := l.jvms[c.JVM-1]
	if c.Span.From > jvm.Span.To+seam {
		jvm.Gaps = append(jvm.Gaps, protocol.Range{From: jvm.Span.To, To: c.Span.From})
	}
	jvm.Events, jvm.Span.To = jvm.Events+events, max(jvm.Span.To, c.Span.To)
	return nil
}

func (l *loader) withoutBulk(c *Chunk, kept *parsed, size int) (*parsed, int) {
	var light []*parser.Type
	for _, t := range c.parts {
		if !t.bulk {
			light = append(light, t.declared)
		}
	}
	bytes := kept.Subset(light)
	if data, err := l.parser.Parse(bytes); err == nil {
		return newParsed(c, data), len(bytes)
	}
	return kept, size
}

func (l *loader) countTypes(c *Chunk, data *parser.Chunk, counts []TypeCount) (events int64) {
	c.types = map[string][]*typeData{}
	for position, t := range data.EventTypes() {
		total := l.eventType(t)
		count, size := counts[position].Count, counts[position].Bytes
		if count == 0 {
			continue
		}
		added := &typeData{declared: t, position: position, count: count, part: len(c.parts), bulk: counts[position].Bulk}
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
	total = l.types[t.Name]
	if total == nil {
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

// reveal lets questions see the chunks read so far. Chunks and Info change
// together, here alone, so that they agree with each other and with the page.
func (l *loader) reveal() {
	l.Chunks = l.added
	l.ForgetMemos()
	l.Info.Chunks, l.Info.Events, l.Info.JVMs = len(l.Chunks), 0, nil
	for _, jvm := range l.jvms {
		l.Info.JVMs = append(l.Info.JVMs, jvm.JVM)
		l.Info.Events, l.Info.Duration = l.Info.Events+jvm.Events, max(l.Info.Duration, jvm.Span.To)
	}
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
	if l.wrongClock != "" {
		l.Info.Warnings = append(l.Info.Warnings, l.wrongClock)
	}
	if l.lostData > 0 {
		l.Info.Warnings = append(l.Info.Warnings, "The JVM dropped "+units.Bytes(l.lostData)+
			" of events because its buffers were full (jdk.DataLoss), so every count may be low.")
	}
}
