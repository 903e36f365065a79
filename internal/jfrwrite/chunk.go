// Package jfrwrite builds chunks of a flight recording, for tests and for
// converting format 0.9.
//
//	c := jfrwrite.New()
//	c.DeclareJava()
//	c.DeclareEvent("demo.Hello", "*java.lang.Thread eventThread", "long size @DataAmount(BYTES)")
//	c.Event("demo.Hello", time.Second, c.Thread("main"), 1024)
//	data := c.Bytes()
//
// It writes what it is told, sound or not, so that a test can build what an odd
// or broken producer does. A value that cannot be encoded at all is a mistake
// in the calling code, and panics.
package jfrwrite

import (
	"encoding/binary"
	"slices"
	"time"
)

// HeaderSize is where a chunk's first record starts.
const HeaderSize = 68

const (
	metadataRecord   = 0
	checkpointRecord = 1
)

// A Chunk is a chunk being built. Its records stand in the order of the calls.
type Chunk struct {
	Major, Minor   uint16
	Start          time.Time
	Duration       time.Duration
	StartTicks     int64
	TicksPerSecond int64
	State          byte     // not zero while the JVM still writes
	Region         []string // the attributes of the metadata's region, as keys and values
	NextID         int64    // of the next type declared; Mission Control's writer starts at 1
	SizeWidth      int      // record sizes are padded to this many bytes
	MetadataFirst  bool     // as async-profiler writes it; otherwise last
	ForwardChain   bool     // checkpoints point to the next, as OpenJ9's do

	types       []*Type
	byName      map[string]*Type
	records     []byte
	pending     []*Type // with constants for the next checkpoint
	checkpoints []checkpoint
	interned    map[[2]string]int64
}

// checkpoint has positions in Chunk.records.
type checkpoint struct{ start, delta int }

// New returns an empty chunk of format 2.1 that lasts ten seconds from the
// start of 2025. Its ticks are nanoseconds from its start.
func New() *Chunk {
	return &Chunk{
		Major: 2, Minor: 1, Start: time.Unix(1735689600, 0), Duration: 10 * time.Second, TicksPerSecond: 1e9,
		Region: []string{"locale", "en_US", "gmtOffset", "0"}, NextID: 2,
		byName: map[string]*Type{}, interned: map[[2]string]int64{},
	}
}

// Raw adds bytes in the place of a record.
func (c *Chunk) Raw(data ...byte) { c.records = append(c.records, data...) }

// Record adds a record with an encoded payload.
func (c *Chunk) Record(id int64, payload []byte) { c.records = c.appendRecord(c.records, id, payload) }

func (c *Chunk) appendRecord(out []byte, id int64, payload []byte) []byte {
	var buffer [9]byte
	typeID := AppendVarint(buffer[:0], uint64(id))
	rest, width := len(typeID)+len(payload), max(1, c.SizeWidth)
	for width < 9 && (rest+width)>>(7*width) != 0 {
		width++
	}
	return append(append(appendPadded(out, uint64(rest+width), width), typeID...), payload...)
}

// Pool makes the next checkpoint hold a pool of t, even if it stays empty.
func (c *Chunk) Pool(t *Type) {
	if !t.isPending {
		t.isPending, c.pending = true, append(c.pending, t)
	}
}

// EncodedConstant adds a constant to the next checkpoint.
func (c *Chunk) EncodedConstant(t *Type, key int64, value []byte) {
	c.Pool(t)
	t.constants, t.count = append(AppendVarint(t.constants, uint64(key)), value...), t.count+1
}

// Checkpoint writes the constants added since the last one.
func (c *Chunk) Checkpoint() {
	// The time and duration, room for the link, and the flags.
	payload := append(AppendVarint(nil, uint64(c.StartTicks)), 0)
	link := len(payload)
	payload = AppendVarint(append(appendPadded(payload, 0, 9), 0), uint64(len(c.pending)))
	for _, t := range c.pending {
		payload = append(AppendVarint(AppendVarint(payload, uint64(t.ID)), t.count), t.constants...)
		t.isPending, t.constants, t.count = false, nil, 0
	}
	c.pending = nil
	start := len(c.records)
	c.Record(checkpointRecord, payload)
	c.checkpoints = append(c.checkpoints, checkpoint{start: start, delta: len(c.records) - len(payload) + link})
}

// Bytes writes any constants that are left, and returns the chunk.
func (c *Chunk) Bytes() []byte {
	if len(c.pending) > 0 || len(c.checkpoints) == 0 {
		c.Checkpoint()
	}
	chain := slices.Clone(c.checkpoints)
	if !c.ForwardChain {
		slices.Reverse(chain)
	}
	for i, from := range chain {
		to := chain[min(i+1, len(chain)-1)]
		appendPadded(c.records[:from.delta], uint64(to.start-from.start), 9)
	}

	first, second := c.records, c.appendRecord(nil, metadataRecord, c.metadata())
	recordsAt, metadataAt := HeaderSize, HeaderSize+len(first)
	if c.MetadataFirst {
		first, second = second, first
		recordsAt, metadataAt = HeaderSize+len(first), HeaderSize
	}
	size := HeaderSize + len(first) + len(second)
	out := append(make([]byte, 0, size), "FLR\x00"...)
	out = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(out, c.Major), c.Minor)
	for _, n := range []int64{
		int64(size), int64(recordsAt + chain[0].start), int64(metadataAt),
		c.Start.UnixNano(), int64(c.Duration), c.StartTicks, c.TicksPerSecond,
	} {
		out = binary.BigEndian.AppendUint64(out, uint64(n))
	}
	const integersAreVarints = 1
	return append(append(append(out, c.State, 0, 0, integersAreVarints), first...), second...)
}
