package store

import (
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Producer is the program that wrote a chunk. They give some events different meanings.
type Producer uint8

// The producers that need telling apart.
const (
	JVM Producer = iota
	AsyncProfiler
	Datadog
)

// A Chunk is what is always kept about one chunk of a file.
type Chunk struct {
	Index    int // in Recording.Chunks
	JVM      protocol.JVMID
	Producer Producer
	Span     protocol.Range
	Header   parser.Header
	// HasDefaultState says that the producer can mark a sample with DefaultState.
	HasDefaultState bool

	Copy CopyNote

	rec           *common
	file          *File
	task          ChunkTask
	start, length protocol.Nanos         // as its header and events say; a saved copy's Span may be less
	origin        protocol.Range         // the Span of the chunk that it is, or was copied from
	repeats       []uint64               // a bit for each event that an earlier chunk has too; nil if there are none
	renamed       []threadName           // by thread
	parts         []*typeData            // one per declared type that has events
	types         map[string][]*typeData // by modern name, which two class loaders can both declare
	slim, whole   slot[*parsed]
	keptWhole     bool // the slim chunk is the whole chunk
}

// typeData is what a chunk knows about the events of one type.
type typeData struct {
	declared *parser.Type
	position int // in the chunk's EventTypes
	part     int // in Chunk.parts
	count    int
	bulk     bool // left out of the slim chunk
	packed   slot[packed]

	first, last protocol.Nanos // of starts and ends
	bounded     bool           // first and last are known
	columns     slot[*columns]
	narrow      slot[*narrowColumns] // in place of columns
	rollups     map[Rollup]*rollupSlots
	derived     slots[derivedKey, *Derived]
	building    *builder // while any question fills columns
}

// BelongsTo reports whether a selection of the given JVM covers the chunk.
func (c *Chunk) BelongsTo(jvm protocol.JVMID) bool { return jvm == protocol.AllJVMs || jvm == c.JVM }

// Count returns how many events of a type the chunk has.
func (c *Chunk) Count(modernName string) (count int) {
	for _, t := range c.types[modernName] {
		count += t.count
	}
	return count
}

// IsBulk reports whether a type has so many events, or stacks, that they may not be kept in memory.
func (c *Chunk) IsBulk(modernName string) bool {
	return slices.ContainsFunc(c.types[modernName], func(t *typeData) bool { return t.bulk })
}

// Declared returns the chunk's declaration of a type that it has events of, or
// nil. It reads nothing. Use it for names and units; to decode, use Batch.Events.
func (c *Chunk) Declared(modernName string) *parser.Type {
	if parts := c.types[modernName]; parts != nil {
		return parts[0].declared
	}
	return nil
}

// Whole returns the chunk with all its events, from the file if need be.
func (c *Chunk) Whole() (*parser.Chunk, error) {
	p, err := c.loadWhole()
	if err != nil {
		return nil, err
	}
	return p.Chunk, nil
}

// read returns the chunk's bytes, without the events that an earlier chunk has too.
// It reads them into buf, which has the chunk's size.
func (c *Chunk) read(buf []byte) ([]byte, error) {
	if err := c.readAt(buf, 0); err != nil {
		return nil, err
	}
	if c.repeats != nil {
		return c.withoutRepeats(buf)
	}
	return buf, nil
}

func (c *Chunk) readAt(buf []byte, offset int64) error {
	if c.rec.reader.File != c.file {
		c.rec.reader = readAhead{File: c.file}
	}
	n, err := c.rec.reader.ReadAt(buf, c.task.Offset+offset)
	if n < len(buf) {
		return failedRead(c.file, err)
	}
	return nil
}

func failedRead(file *File, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return errChanged(file)
	}
	return err
}

const hugeChunk = 24 << 20

// wholeBuffer makes room for a whole chunk. Wasm memory never shrinks. So buffers are of one size
// where chunks are alike or huge, and one that is dropped is collected before the next is made.
func (c *common) wholeBuffer(size int64) []byte {
	const worthCollecting = 8 << 20
	if spare, isKept := c.loadBuffer.get(&c.cache); isKept {
		c.loadBuffer.drop(&c.cache)
		return spare[:size]
	}
	capacity, before := size, c.cache.inWholes
	if 2*size > c.largestChunk || c.largestChunk > hugeChunk {
		capacity = c.largestChunk
	}
	c.cache.makeRoom(capacity+size/4, wholeChunks)
	if before-c.cache.inWholes > worthCollecting {
		runtime.GC()
	}
	return make([]byte, size, capacity)
}

func (c *Chunk) loadWhole() (*parsed, error) {
	if p, ok := c.slim.get(&c.rec.cache); ok && c.keptWhole {
		return p, nil
	}
	if p, ok := c.whole.get(&c.rec.cache); ok {
		return p, nil
	}
	buf := c.rec.wholeBuffer(c.task.Size)
	size := int64(cap(buf)) + c.task.Size/4 // with its index
	bytes, err := c.read(buf)
	if err != nil {
		return nil, err
	}
	data, err := c.rec.parser.Parse(bytes)
	if err != nil {
		return nil, errChanged(c.file)
	}
	p := newParsed(c, data)
	p.isReread = true
	c.whole.put(&c.rec.cache, p, size, wholeChunks)
	return p, nil
}

// holding returns a form of the chunk that has the events of t.
func (c *Chunk) holding(t *typeData) (*parsed, error) {
	slim, hasSlim := c.slim.get(&c.rec.cache)
	part, isPacked := t.packed.get(&c.rec.cache)
	switch {
	case hasSlim && !t.bulk:
		return slim, nil
	case hasSlim && isPacked:
		return c.unpack(t, part, slim)
	default:
		return c.loadWhole()
	}
}

// parsed is a parsed chunk, with the recording's numbers for its constants.
// The tables are by pool entry, and hold one more than the number.
type parsed struct {
	*parser.Chunk
	chunk      *Chunk
	isReread   bool // from the file, for a question
	threadType *parser.Type
	threads    []uint32
	stacks     []uint32
	methods    []uint32
}

func newParsed(c *Chunk, data *parser.Chunk) *parsed {
	return &parsed{Chunk: data, chunk: c, threadType: data.Type(threadType)}
}

// eventsOf finds the events of t again. It fails if the file has changed.
func (p *parsed) eventsOf(t *typeData) (*parser.Type, parser.EventList, error) {
	if types := p.EventTypes(); t.position < len(types) {
		if events := p.EventsOf(types[t.position]); events.Len() == t.count {
			return types[t.position], events, nil
		}
	}
	return nil, parser.EventList{}, errChanged(p.chunk.file)
}

// eventsAt returns the events of the type at a position. p may be nil.
func (p *parsed) eventsAt(position int) parser.EventList {
	if p == nil {
		return parser.EventList{}
	}
	return p.EventsOf(p.EventTypes()[position])
}
