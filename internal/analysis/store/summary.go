package store

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A type is bulk if its events and their constants take more than this fraction
// of their chunk, and more than leastBulk, as the few types that flood a recording do.
const (
	bulkShare = 16
	leastBulk = 64 << 10
)

// A ChunkTask says which chunk of a file to summarize, and how.
type ChunkTask struct {
	Offset, Size int64
	Largest      int64          // of the recording's chunks
	SlimLimit    int64          // the memory that the slim chunk may take
	LeastSlice   protocol.Nanos // of a rollup
	RollsUp      bool           // in the same pass, and not when a question first wants it
}

// A ChunkSummary is all that a load needs of one chunk. It is plain data and far
// smaller than a large chunk, so another worker can make it.
type ChunkSummary struct {
	Refusal         string // why the chunk cannot be parsed; all else is then empty
	Damage          []parser.Damage
	Length          protocol.Nanos
	Types           []TypeCount // in the order of the chunk's EventTypes
	Threads         []Thread
	JVM             protocol.JVM
	HasDefaultState bool
	LostData        int64 // bytes, by jdk.DataLoss
	Note            string

	// Slim is a chunk with all but the bulk types.
	Slim     []byte
	SlimSize int64 // in memory
	// Indexed is a chunk with the bulk events that get their columns during the load: the
	// samples of the first picture, and the first event of each row of Rollups. It may be nil.
	Indexed []byte
	Rollups []RollupRows
}

// A TypeCount counts the events of one type.
type TypeCount struct {
	Count, Bytes int
	Bulk         bool
	// Apart has the events of a bulk type that is small, and only found no room in the slim chunk.
	Apart []byte
	// Earliest and Latest bound the events of a bulk type of waits, from the chunk's start. A wait is written
	// to the chunk in which it ends, so without them a question about any range would read every later chunk.
	Earliest, Latest protocol.Nanos
	Bounded          bool
}

// A Summarizer reads chunks into one buffer, and summarizes them.
type Summarizer struct {
	parser *parser.Parser
	buf    []byte
}

// NewSummarizer returns a summarizer with a parser of its own.
func NewSummarizer() *Summarizer { return &Summarizer{parser: new(parser.Parser)} }

// Summarize takes chunks that follow each other in a file. It fails only if the bytes cannot be read.
func (s *Summarizer) Summarize(source io.ReaderAt, tasks []ChunkTask) (summaries []ChunkSummary, err error) {
	first, last := tasks[0], tasks[len(tasks)-1]
	size := last.Offset + last.Size - first.Offset
	summarizeAll := func(bytes []byte) {
		for _, task := range tasks {
			from := task.Offset - first.Offset
			summaries = append(summaries, summarize(s.parser, bytes[from:from+task.Size:from+task.Size], task))
		}
	}
	if mapped, err := withMapping(source, first.Offset, size, summarizeAll); mapped {
		return summaries, err
	}
	if int64(cap(s.buf)) < size {
		s.buf = make([]byte, max(size, first.Largest, runSize)) // once, as wasm memory never shrinks
	}
	n, err := source.ReadAt(s.buf[:size], first.Offset)
	if int64(n) < size {
		return nil, cmp.Or(err, io.EOF)
	}
	summarizeAll(s.buf[:size])
	return summaries, nil
}

// summarize keeps no reference to bytes.
func summarize(p *parser.Parser, bytes []byte, task ChunkTask) ChunkSummary {
	data, summary := describe(p, bytes)
	if data != nil {
		summary.makeSlim(data, task)
		summary.pickIndexed(data, task)
	}
	return summary
}

// describe parses a chunk and says what is in it. It returns nil if the summary is a refusal.
func describe(p *parser.Parser, bytes []byte) (*parser.Chunk, ChunkSummary) {
	data, err := p.Parse(bytes)
	if err != nil {
		return nil, ChunkSummary{Refusal: err.Error()}
	}
	summary := ChunkSummary{
		Damage: data.Damage(), Length: int64(data.Duration), Types: make([]TypeCount, len(data.EventTypes())),
		Threads: definedThreads(data), JVM: describeJVM(data), HasDefaultState: hasDefaultState(data), Note: data.Note(),
	}
	if data.Duration == 0 || data.Unfinished {
		summary.Length = max(summary.Length, lastEnd(data))
	}
	for i, t := range data.EventTypes() {
		summary.Types[i].Count, summary.Types[i].Bytes = data.Count(t)
	}
	for event := range data.EventsOf(data.Type("jdk.DataLoss")).All() {
		summary.LostData += max(event.Field("amount").Int(), 1)
	}
	return data, summary
}

// makeSlim takes the smallest types first, so that as many as can be need no second read.
func (s *ChunkSummary) makeSlim(data *parser.Chunk, task ChunkTask) {
	var positions []int
	for position, t := range s.Types {
		if t.Count > 0 {
			positions = append(positions, position)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(s.Types[a].Bytes, s.Types[b].Bytes) })
	slim, apart, largest := data.NewSubsetter(), data.NewSubsetter(), max(task.Size/bulkShare, leastBulk)
	for _, position := range positions {
		events := data.EventsOf(data.EventTypes()[position])
		if data.Major == 0 {
			slim.Add(events) // format 0.9 is too slow to convert again for each question
			continue
		}
		t, limit := &s.Types[position], int64(slim.Size())+largest
		t.Bulk = !slim.AddWithin(events, int(min(task.SlimLimit, limit)))
		if t.Bulk && task.SlimLimit < limit && apart.AddWithin(events, int(largest)) {
			t.Apart = apart.TakePart()
		}
		if t.Bulk && usualColumns[events.At(0).Type().ModernName].stacks {
			t.bound(data, events)
		}
	}
	s.Slim, s.SlimSize = slim.Bytes(), int64(slim.Size())
}

// bound leaves out a type without durations, or with damaged events: its columns will tell.
func (t *TypeCount) bound(data *parser.Chunk, events parser.EventList) {
	start, duration := StartField(events.At(0).Type()), DurationField(events.At(0).Type())
	if start == nil || duration == nil {
		return
	}
	width := 1 + max(start.Index, duration.Index)
	raw, chunkStart := make([]int64, width*decodedRows), data.Start.UnixNano()
	t.Earliest, t.Latest = math.MaxInt64, math.MinInt64
	for from := 0; from < events.Len(); {
		rows := events.Ints(from, width, raw)
		if rows == 0 {
			return
		}
		for event := range slices.Chunk(raw[:rows*width], width) {
			began, took := data.Nanos(event[start.Index], start.Unit)-chunkStart, max(data.Nanos(event[duration.Index], duration.Unit), 0)
			if event[start.Index] == MissingInt || uint64(began+maxTime/4) >= maxTime/2 || took >= maxTime/2 {
				return
			}
			t.Earliest, t.Latest = min(t.Earliest, began), max(t.Latest, began+took)
		}
		from += rows
	}
	t.Bounded = true
}

func (s *ChunkSummary) pickIndexed(data *parser.Chunk, task ChunkTask) {
	indexed, samples := data.NewSubsetter(), firstSamples(data, s.Types)
	for position, t := range data.EventTypes() {
		how, usual := usualRollups[t.ModernName]
		switch {
		case !s.Types[position].Bulk:
		case position == samples:
			indexed.Add(data.EventsOf(t))
		case usual && task.RollsUp:
			rows, _ := rollUp(data, t, how, sliceOf(s.Length, task.LeastSlice), false)
			rows.Position = position
			s.Rollups = append(s.Rollups, rows)
			indexed.Add(data.EventsOf(t).Pick(rows.First))
		}
	}
	if indexed.Size() > 0 {
		s.Indexed = indexed.Bytes()
	}
}

// lastEnd returns how long after its start a chunk's last event ends.
func lastEnd(data *parser.Chunk) (last protocol.Nanos) {
	const longest = 366 * 24 * 3600e9 // anything later is a damaged event
	for event := range data.Events() {
		end := int64(event.Start().Add(event.Duration()).Sub(data.Start))
		if end < longest {
			last = max(last, end+1)
		}
	}
	return last
}

// SampleTypes are the event types that profilers sample stacks with, best first.
var SampleTypes = []string{
	"datadog.ExecutionSample", "jdk.ExecutionSample", "jdk.CPUTimeSample", "profiler.WallClockSample", "datadog.MethodSample",
}

// firstSamples returns the position of the type that the first picture is drawn from, or -1.
func firstSamples(data *parser.Chunk, counts []TypeCount) int {
	for _, name := range SampleTypes {
		position := slices.Index(data.EventTypes(), data.Type(name))
		if position >= 0 && counts[position].Count > 0 {
			return position
		}
	}
	return -1
}
