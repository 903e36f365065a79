package store

import (
	"cmp"
	"io"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// bulkShare: a type is bulk if its events and their stacks take more than this
// fraction of their chunk, which the few types that flood a recording do.
const bulkShare = 16

// A ChunkSummary is all that a load needs of one chunk. It is plain data and far
// smaller than a large chunk, so another worker can make it.
type ChunkSummary struct {
	Refusal string // why the chunk cannot be parsed; all else is then empty
	Damage  []parser.Damage
	Length  protocol.Nanos
	Types   []TypeCount // in the order of the chunk's EventTypes
	// Kept is a chunk with all but the bulk types, and with the samples of the
	// first picture even if they are bulk.
	Kept []byte
}

// A TypeCount counts the events of one type.
type TypeCount struct {
	Count, Bytes int
	Bulk         bool
}

// A Summarizer reads chunks into one buffer, and summarizes them.
type Summarizer struct {
	parser *parser.Parser
	buf    []byte
}

// NewSummarizer returns a summarizer with a parser of its own.
func NewSummarizer() *Summarizer { return &Summarizer{parser: new(parser.Parser)} }

// Summarize fails only if the bytes cannot be read.
func (d *Summarizer) Summarize(source io.ReaderAt, offset, size int64) (ChunkSummary, error) {
	if int64(cap(d.buf)) < size {
		// With room to spare: chunks differ a little, and wasm memory never shrinks.
		d.buf = make([]byte, size+size/4)
	}
	if n, err := source.ReadAt(d.buf[:size], offset); int64(n) < size {
		return ChunkSummary{}, cmp.Or(err, io.EOF)
	}
	data, summary := parseAndCount(d.parser, d.buf[:size])
	if data == nil {
		return summary, nil
	}
	constants := int(size)
	for _, t := range summary.Types {
		constants -= t.Bytes
	}
	kept := []*parser.Type{firstSamples(data)}
	for i, t := range data.EventTypes() {
		// Format 0.9 is too slow to convert again for each question.
		needed := data.Major == 0 || slices.Contains(describingTypes, t.ModernName)
		summary.Types[i].Bulk = !needed && isBulk(data, t, int(size)/bulkShare, constants)
		if !summary.Types[i].Bulk {
			kept = append(kept, t)
		}
	}
	summary.Kept = data.Subset(kept)
	return summary, nil
}

// describingTypes are read as a chunk is added, so they are never left out.
var describingTypes = []string{"jdk.JVMInformation", "jdk.GCConfiguration", "jdk.GarbageCollection", "jdk.DataLoss"}

// parseAndCount parses a chunk and counts what is in it. It returns nil if the summary is a refusal.
func parseAndCount(p *parser.Parser, bytes []byte) (*parser.Chunk, ChunkSummary) {
	data, err := p.Parse(bytes)
	if err != nil {
		return nil, ChunkSummary{Refusal: err.Error()}
	}
	summary := ChunkSummary{Damage: data.Damage(), Length: int64(data.Duration), Types: make([]TypeCount, len(data.EventTypes()))}
	if data.Duration == 0 || data.Unfinished {
		summary.Length = max(summary.Length, lastEnd(data))
	}
	for i, t := range data.EventTypes() {
		summary.Types[i].Count, summary.Types[i].Bytes = data.Count(t)
	}
	return data, summary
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

// SampleTypes are the event types that profilers sample stacks with, best first.
var SampleTypes = []string{
	"datadog.ExecutionSample", "jdk.ExecutionSample", "jdk.CPUTimeSample", "profiler.WallClockSample", "datadog.MethodSample",
}

// firstSamples returns the type that the first picture is drawn from, or nil.
func firstSamples(data *parser.Chunk) *parser.Type {
	for _, name := range SampleTypes {
		if count, _ := data.Count(data.Type(name)); count > 0 {
			return data.Type(name)
		}
	}
	return nil
}

func isBulk(data *parser.Chunk, t *parser.Type, limit, constants int) bool {
	count, size := data.Count(t)
	field := StackField(t)
	if size > limit || constants <= limit || field == nil || !field.Pooled {
		return size > limit
	}
	stacks := data.Pool(field.Type).Len()
	affordable := (limit - size) / max(1, constants/max(1, stacks))
	if min(count, stacks) <= affordable {
		return false
	}
	pool, ints := data.Pool(field.Type), make([]int64, field.Index+1)
	seen := make([]bool, 1+stacks)
	for event := range data.EventsOf(t).All() {
		event.Ints(ints)
		if entry := 1 + pool.Find(ints[field.Index]); !seen[entry] {
			seen[entry], affordable = true, affordable-1
			if affordable < 0 {
				return true
			}
		}
	}
	return false
}
