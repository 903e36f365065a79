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

// add takes in a chunk. Its data is either whole or its summary's slim chunk.
func (l *loader) add(ctx context.Context, c *Chunk, data *parser.Chunk, summary *ChunkSummary) error {
	if len(l.added) == 0 {
		l.start, l.info.UTCOffset = data.Start.UnixNano(), int64(data.UTCOffset())
	}
	l.place(c, data, summary)
	for _, damage := range summary.Damage {
		l.warn(c.file, c.task.Offset+damage.Offset, damage.Reason)
	}
	others := l.overlapping(c)
	if len(others) > 0 {
		repeated, left, err := l.markRepeats(ctx, c, others)
		l.repeatedEvents += int64(repeated)
		if err != nil || left == 0 && repeated > 0 {
			return err
		}
	}
	if c.repeats != nil {
		var err error
		data, summary, err = l.readHere(c)
		if err != nil || data == nil {
			return cmp.Or(err, errChanged(c.file))
		}
	}
	c.renamed = l.threads.add(c.JVM, summary.Threads)
	events := l.countTypes(c, data, summary.Types)
	if err := l.index(ctx, c, data, summary); err != nil {
		return err
	}
	l.added, l.latestEnd = append(l.added, c), max(l.latestEnd, c.origin.To)
	l.lostData += summary.LostData
	l.jvms[c.JVM-1].Events += events
	return nil
}

// place says when a chunk was written, and by whom.
func (l *loader) place(c *Chunk, data *parser.Chunk, summary *ChunkSummary) {
	c.Index, c.Producer, c.HasDefaultState = len(l.added), producerOf(data), summary.HasDefaultState
	c.start, c.length, c.Copy = data.Start.UnixNano()-l.start, summary.Length, decodeCopyNote(summary.Note)
	c.Span = protocol.Range{From: c.start, To: c.start + c.length}
	c.origin = c.Span
	if c.Copy.Chunk != [2]int64{} {
		c.origin = l.rangeOf(c.Copy.Chunk)
	}
	if c.Copy.Cut != [2]int64{} {
		end := max(l.rangeOf(c.Copy.Cut).To, 0)
		c.Span = protocol.Range{From: min(c.Span.From, end), To: min(c.Span.To, end)}
	}
	l.assignJVM(c, &summary.JVM)
	jvm := l.jvms[c.JVM-1]
	if c.Span.From > jvm.Span.To+seam {
		jvm.Gaps = append(jvm.Gaps, protocol.Range{From: jvm.Span.To, To: c.Span.From})
	}
	jvm.Span.To = max(jvm.Span.To, c.Span.To)
}

// index keeps the slim chunk, and builds the columns that the first picture needs while their events are at hand.
func (l *loader) index(ctx context.Context, c *Chunk, data *parser.Chunk, summary *ChunkSummary) error {
	slim, size := newParsed(c, data), summary.SlimSize+slimOverhead
	c.keptWhole = summary.Slim == nil
	if c.keptWhole {
		size = c.task.Size + c.task.Size/2
	}
	c.slim.put(&l.cache, slim, size, slimChunks)
	var bulk *parsed
	if summary.Indexed != nil {
		indexed, err := l.parser.Parse(summary.Indexed)
		if err != nil {
			return err
		}
		bulk = newParsed(c, indexed)
	}
	samples := firstSamples(data, summary.Types)
	for _, t := range c.parts {
		l.keepPacked(t, summary.Types[t.position].Apart)
		i := slices.IndexFunc(summary.Rollups, func(rows RollupRows) bool { return rows.Position == t.position })
		if i >= 0 {
			c.keepRollup(bulk, t, bulk.eventsAt(t.position), &summary.Rollups[i])
		}
		if t.position != samples {
			continue
		}
		from := slim
		if t.bulk {
			from = bulk
		}
		if _, err := c.columnsOf(ctx, t, nil, needs{stacks: true}, func() (*parsed, error) { return from, nil }); err != nil {
			return err
		}
	}
	return nil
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
		added.first, added.last, added.bounded = c.start+counts[position].Earliest, c.start+counts[position].Latest, counts[position].Bounded
		c.types[t.ModernName], c.parts = append(c.types[t.ModernName], added), append(c.parts, added)
		total.Count, total.Bytes, events = total.Count+int64(count), total.Bytes+int64(size), events+int64(count)
	}
	l.parts += int64(len(c.parts))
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

// snapshot returns a recording of the chunks added so far, which further ones do not change.
func (l *loader) snapshot() *Recording {
	r := &Recording{common: l.common, Info: l.info, Chunks: slices.Clip(l.added), Threads: l.threads.Threads, Cut: cutOf(l.added)}
	r.counts = map[jvmType]int64{}
	r.ForgetMemos()
	l.latest = r
	r.Info.Start, r.Info.Chunks = l.start, len(r.Chunks)
	for _, jvm := range l.jvms {
		r.Info.JVMs = append(r.Info.JVMs, jvm.JVM)
		r.Info.Events, r.Info.Duration = r.Info.Events+jvm.Events, max(r.Info.Duration, jvm.Span.To)
	}
	r.Info.Types = make([]protocol.EventType, 0, len(l.types))
	for _, t := range l.types {
		r.Info.Types = append(r.Info.Types, *t)
	}
	slices.SortFunc(r.Info.Types, func(a, b protocol.EventType) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Recorded, b.Recorded))
	})
	r.Info.Warnings = l.allWarnings()
	return r
}

func (l *loader) allWarnings() []string {
	all := slices.Clone(l.warnings[:min(len(l.warnings), maxWarnings)])
	if len(l.warnings) > maxWarnings {
		all = append(all, fmt.Sprintf("%d more places are damaged.", len(l.warnings)-maxWarnings))
	}
	if l.lostData > 0 {
		all = append(all, "The JVM dropped "+units.Bytes(l.lostData)+
			" of events because its buffers were full (jdk.DataLoss), so every count may be low.")
	}
	for _, warning := range []string{l.wrongClock, l.mergeNotice()} {
		if warning != "" {
			all = append(all, warning)
		}
	}
	return all
}
