package legacy

import (
	"math"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

// writeEvent reports whether the record held all of the event's fields.
func (c *converter) writeEvent(e *event, in *cursor) bool {
	end := in.int64()
	start := end
	if e.hasStart {
		start = in.int64()
	}
	out := jfrwrite.AppendVarint(c.scratch[:0], uint64(start))
	if e.hasStart {
		out = jfrwrite.AppendVarint(out, uint64(end-start))
	}
	if e.hasThread {
		out = jfrwrite.AppendVarint(out, c.modernKey(c.pools[threadPool], in.unsigned(4), end))
	}
	if e.hasStack {
		if key, stacks := in.unsigned(8), c.pools[stackPool]; stacks != nil {
			out = jfrwrite.AppendVarint(out, c.modernKey(stacks, key, end))
		}
	}
	if e.modern.Name == settingType {
		return !in.failed && c.writeSettings(e, end, in.data)
	}
	for i := 0; i < len(e.fields) && !in.failed; i++ {
		f := &e.fields[i]
		// The JVM declares bytes and writes kilobytes (JDK-8157024).
		if f.name == "unallocatedCapacity" && f.data == typeU64 && f.content == 1 && !f.isList && e.modern.Name == "jdk.CodeCacheStatistics" {
			out = jfrwrite.AppendVarint(out, in.unsigned(8)*1024)
			continue
		}
		out = c.appendField(out, in, f, end, 0)
	}
	c.scratch = out
	if !in.failed {
		c.out.Record(e.modern.ID, out)
	}
	return !in.failed
}

// writeSettings turns the record of an event type's settings into an event for each.
func (c *converter) writeSettings(e *event, ticks int64, stored []byte) bool {
	id := c.readField(e.structure, stored, "id")
	var modernID int64
	if subject := c.events[int32(id.number)]; subject != nil {
		modernID = subject.modern.ID
	}
	for _, setting := range [...]struct{ field, name, unit string }{
		{"enabled", "enabled", ""}, {"stacktrace", "stackTrace", ""}, {"threshold", "threshold", " ns"}, {"period", "period", " ms"},
	} {
		value := c.readField(e.structure, stored, setting.field)
		n := int64(value.number)
		text := strconv.FormatInt(n, 10) + setting.unit
		switch {
		case !value.found || n == math.MinInt64 || n == math.MaxInt64:
			continue
		case setting.unit == "":
			text = strconv.FormatBool(n != 0)
		case setting.name == "period" && n == 0:
			text = "everyChunk"
		}
		out := jfrwrite.AppendVarint(jfrwrite.AppendVarint(c.scratch[:0], uint64(ticks)), uint64(modernID))
		c.out.Record(e.modern.ID, jfrwrite.AppendString(jfrwrite.AppendString(out, setting.name), text))
	}
	return id.found
}

// writeLoss turns the note of a buffer that the JVM dropped into jdk.DataLoss.
func (c *converter) writeLoss(in *cursor) bool {
	ticks, _, amount := in.unsigned(8), in.unsigned(4), in.unsigned(4)
	if in.failed {
		return false
	}
	if c.loss == nil {
		c.loss = c.add("jdk.DataLoss", jfrwrite.EventSuper)
		c.loss.Annotations = []jfrwrite.Annotation{annotate("Label", "Data Loss"), annotate("Category", "Flight Recorder")}
		c.loss.Fields = []jfrwrite.Field{jfrwrite.StartTime(), labelled("amount", "long", "Amount", units[1]), labelled("total", "long", "Total", units[1])}
	}
	c.lost += amount
	c.out.Record(c.loss.ID, jfrwrite.AppendVarint(jfrwrite.AppendVarint(jfrwrite.AppendVarint(nil, ticks), amount), c.lost))
	return true
}
