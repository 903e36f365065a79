package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// One event can come in several files: two dumps of a recording repeat chunks, and
// a saved copy repeats a part of one. A chunk whose bytes another one has is left out
// unread. Any other that covers the same time as an earlier one of its JVM is compared
// with it event by event, and is from then on read without the events that it repeats.

// withoutRepeatedChunks takes chunks in the order of their starts, the longer first.
func (l *loader) withoutRepeatedChunks(ctx context.Context, chunks []*Chunk) ([]*Chunk, error) {
	var kept []*Chunk
	for _, c := range chunks {
		repeated := false
		for i := len(kept) - 1; i >= 0 && !repeated && kept[i].Header.Start.Equal(c.Header.Start); i-- {
			var err error
			repeated, err = kept[i].beginsWith(ctx, c)
			if err != nil {
				return nil, err
			}
		}
		if repeated {
			l.repeatedChunks++
		} else {
			kept = append(kept, c)
		}
	}
	return kept, nil
}

// beginsWith reports whether other is the same chunk, or was copied while it was
// still being written. A JVM only appends to a chunk, and updates its header.
func (c *Chunk) beginsWith(ctx context.Context, other *Chunk) (bool, error) {
	const headerSize, firstBlock, largestBlock = 68, 4 << 10, 4 << 20
	if c.Header.StartTicks != other.Header.StartTicks || c.Header.TicksPerSecond != other.Header.TicksPerSecond {
		return false, nil
	}
	var ours, theirs []byte
	for at := int64(headerSize); at < other.task.Size; at += int64(len(ours)) {
		n := int(min(other.task.Size-at, max(firstBlock, 16*at), largestBlock))
		ours, theirs = slices.Grow(ours[:0], n)[:n], slices.Grow(theirs[:0], n)[:n]
		if err := c.readAt(ours, at); err != nil {
			return false, err
		}
		if err := other.readAt(theirs, at); err != nil {
			return false, err
		}
		if err := pace.Step(ctx); err != nil || !bytes.Equal(ours, theirs) {
			return false, err
		}
	}
	return true, nil
}

// overlapping returns the added chunks that may have some of c's events.
func (l *loader) overlapping(c *Chunk) (others []*Chunk) {
	// Chunks that follow each other can overlap by this much, as clocks are read one by one.
	const jitter = protocol.Nanos(10 * time.Millisecond)
	if c.origin.From >= l.latestEnd && c.origin.Length() > 0 {
		return nil
	}
	for _, other := range l.added {
		shared := min(c.origin.To, other.origin.To) - max(c.origin.From, other.origin.From)
		overlaps := shared > min(jitter, c.origin.Length()/2, other.origin.Length()/2) || c.origin.From == other.origin.From
		if overlaps && other.JVM == c.JVM && other.Producer == c.Producer {
			others = append(others, other)
		}
	}
	return others
}

// markRepeats sets c.repeats to the events of c that others have too, and returns how
// many are repeated and how many are left. Equal events within one chunk are all real.
func (l *loader) markRepeats(ctx context.Context, c *Chunk, others []*Chunk) (repeated, left int, err error) {
	// Scrubbing changes an event's texts, and nothing else.
	byText := !c.Copy.Scrubbed && !slices.ContainsFunc(others, func(other *Chunk) bool { return other.Copy.Scrubbed })
	var known []uint64
	for _, other := range others {
		prints, err := l.fingerprints(ctx, other, byText)
		if err != nil {
			return 0, 0, err
		}
		known = append(known, prints...)
	}
	prints, err := l.fingerprints(ctx, c, byText)
	if err != nil {
		return 0, 0, err
	}
	slices.Sort(known)
	matched := make([]int32, len(known)) // at the first of equal fingerprints: how many are used up
	repeats := make([]uint64, (len(prints)+63)/64)
	for event, print := range prints {
		first, found := slices.BinarySearch(known, print)
		if found && first+int(matched[first]) < len(known) && known[first+int(matched[first])] == print {
			matched[first]++
			repeats[event/64] |= 1 << (event % 64)
			repeated++
		}
	}
	if repeated > 0 {
		c.repeats = repeats
	}
	return repeated, len(prints) - repeated, nil
}

// fingerprints returns a number for each event of a chunk, in the order of the file.
func (l *loader) fingerprints(ctx context.Context, c *Chunk, byText bool) (prints []uint64, err error) {
	whole, err := c.read(make([]byte, c.task.Size))
	if err != nil {
		return nil, err
	}
	data, err := l.parser.Parse(whole)
	if err != nil {
		return nil, errChanged(c.file)
	}
	printer := newFingerprinter(data, byText)
	for event := range data.Events() {
		prints = append(prints, printer.ofEvent(event))
		if len(prints)%blockRows == 0 {
			if err := pace.Step(ctx); err != nil {
				return nil, err
			}
		}
	}
	return prints, nil
}

// withoutRepeats takes the bytes that the file has for c.
func (c *Chunk) withoutRepeats(whole []byte) ([]byte, error) {
	data, err := c.rec.parser.Parse(whole)
	if err != nil {
		return nil, errChanged(c.file)
	}
	event := -1
	return data.Rewrite(parser.Edit{Note: data.Note(), Keep: func(parser.Event) bool {
		event++
		return event/64 >= len(c.repeats) || c.repeats[event/64]&(1<<(event%64)) == 0
	}}), nil
}

// mergeNotice says what was in more than one place, or is "".
func (l *loader) mergeNotice() string {
	counted := func(n int64, noun string) string {
		if n == 1 {
			return "1 " + noun
		}
		return units.Count(n) + " " + noun + "s"
	}
	var repeated string
	switch {
	case l.repeatedChunks > 0 && l.repeatedEvents > 0:
		repeated = counted(l.repeatedChunks, "chunk") + " and " + counted(l.repeatedEvents, "other event")
	case l.repeatedChunks > 0:
		repeated = counted(l.repeatedChunks, "chunk")
	case l.repeatedEvents > 0:
		repeated = counted(l.repeatedEvents, "event")
	default:
		return ""
	}
	return "Overlapping recordings of one JVM were merged: " + repeated + " came more than once. Each event counts once."
}
