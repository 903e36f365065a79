package legacy

import (
	"errors"
	"time"
)

// ErrNoMetadata means that the record that ends a chunk is missing or damaged.
var ErrNoMetadata = errors.New("it has format 0.9, which lists the event types at a chunk's end, and that list is missing or damaged")

// A dataType says how a field is stored.
type dataType uint8

const (
	typeBool dataType = iota
	typeI8
	typeU8
	typeI16
	typeU16
	typeI32
	typeU32
	typeI64
	typeU64
	typeFloat
	typeDouble
	typeUTF8
	typeUTF16
	typeList // of the data type that the field's index gives
	typeStruct
	typeStructList
)

func (t dataType) isInteger() bool { return t >= typeI8 && t <= typeU64 }
func (t dataType) isSigned() bool  { return t%2 == 1 }

// width is the size of a boolean or a number.
func (t dataType) width() int { return [...]int{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[t] }

// The content types that have a fixed meaning as pools.
const (
	threadPool     = 7 // by the operating system's id
	javaThreadPool = 8 // by Java's id
	stackPool      = 9
	classPool      = 10
)

type field struct {
	name, label, description string
	data                     dataType // of an item, for a list
	isList                   bool
	content                  int32 // a unit, or the pool that the value is a key into
	inner                    *structure
}

type structure struct{ fields []field }

type eventType struct {
	id                            int32
	producer                      string // a URI
	path, label, description      string
	hasStart, hasThread, hasStack bool
	*structure
}

type poolType struct {
	id   int32
	name string
	key  dataType
	*structure
}

// A Clock says when a chunk was recorded.
type Clock struct {
	Start                      time.Time
	Duration                   time.Duration
	StartTicks, TicksPerSecond int64
}

type metadata struct {
	Clock
	events       []eventType
	pools        []poolType
	locale       string
	offsetMillis int32
}

// ReadClock decodes the metadata record that ends a chunk.
func ReadClock(record []byte) (Clock, error) {
	m, err := readMetadata(record)
	return m.Clock, err
}

func readMetadata(record []byte) (m metadata, err error) {
	in := &cursor{data: record}
	if size, kind := int(in.int32()), in.int32(); kind == metadataRecord {
		in.data = in.bytes(size - recordHeaderSize)
	} else {
		in.fail()
	}
	for n := in.count(1); n > 0 && !in.failed; n-- {
		m.readProducer(in)
	}
	start, end := in.int64(), in.int64()
	m.StartTicks, m.TicksPerSecond = in.int64(), in.int64()
	const lastMillis = 100 * 365 * 24 * 3600 * 1000 // a century after 1970
	if in.failed || m.TicksPerSecond <= 0 || start < 0 || start > lastMillis {
		return m, ErrNoMetadata
	}
	m.Start = time.UnixMilli(start)
	if end > start && end-start < lastMillis/4 {
		m.Duration = time.Duration(end-start) * time.Millisecond
	}
	in.int64() // the last checkpoint, which a scan finds too
	// async-profiler ends the record here.
	m.locale, m.offsetMillis = in.utf(), in.int32()
	return m, nil
}

func (m *metadata) readProducer(in *cursor) {
	_, _, _ = in.int32(), in.utf(), in.utf() // id, name, description
	uri := in.utf()
	for range in.count(2) {
		in.utf() // a relation
	}
	structures := make([]structure, in.count(4))
	structureAt := func(index int32) *structure {
		if index < 0 || int(index) >= len(structures) {
			in.fail()
			return nil
		}
		return &structures[index]
	}
	for i := range structures {
		for n := in.count(1); n > 0 && !in.failed; n-- {
			structures[i].fields = append(structures[i].fields, readField(in, structureAt))
		}
	}
	for n := in.count(1); n > 0 && !in.failed; n-- {
		e := eventType{producer: uri, id: in.int32(), label: in.utf(), description: in.utf(), path: in.utf()}
		e.hasStart, e.hasThread, e.hasStack, _ = in.bool(), in.bool(), in.bool(), in.bool()
		e.structure, _ = structureAt(in.int32()), in.int32()
		m.events = append(m.events, e)
	}
	for n := in.count(1); n > 0 && !in.failed; n-- {
		p := poolType{id: in.int32(), name: in.utf()}
		_, p.key, p.structure = in.utf(), dataType(in.unsigned(1)), structureAt(in.int32())
		if !p.key.isInteger() {
			in.fail()
		}
		m.pools = append(m.pools, p)
	}
}

func readField(in *cursor, structureAt func(int32) *structure) field {
	f := field{name: in.utf(), label: in.utf(), description: in.utf()}
	in.bool() // the transition
	f.data, f.content = dataType(in.unsigned(1)), in.int32()
	index, _ := in.int32(), in.int32()
	switch f.data {
	case typeStruct, typeStructList:
		f.data, f.isList, f.inner = typeStruct, f.data == typeStructList, structureAt(index)
	case typeList:
		f.data, f.isList = dataType(index), true
	}
	if f.inner == nil && f.data > typeUTF16 {
		in.fail()
		f.data = typeBool
	}
	return f
}
