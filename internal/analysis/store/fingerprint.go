package store

import (
	"hash/maphash"
	"math"

	"github.com/jfrscope/jfrscope/parser"
)

var fingerprintSeed = maphash.MakeSeed()

// A fingerprinter hashes events by their content, as keys mean nothing outside a chunk.
type fingerprinter struct {
	threadType *parser.Type
	byText     bool // otherwise all texts count as equal
	known      map[constantAt]uint64
	text       []byte
}

type constantAt struct {
	pool         *parser.Type
	entry, depth int32
}

// fingerprintDepth reaches from an event to the name of a frame's class. Constants can form a circle.
const fingerprintDepth = 5

func newFingerprinter(data *parser.Chunk, byText bool) *fingerprinter {
	return &fingerprinter{threadType: data.Type(threadType), byText: byText, known: map[constantAt]uint64{}}
}

func mixed(hash, number uint64) uint64 {
	hash = (hash ^ number) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32 + 1
}

func (f *fingerprinter) ofEvent(event parser.Event) uint64 {
	return mixed(maphash.String(fingerprintSeed, event.Type().Name), f.ofStruct(event.Value(), fingerprintDepth))
}

func (f *fingerprinter) of(v parser.Value, depth int32) (hash uint64) {
	switch v.Kind() {
	case parser.Bool:
		if v.Bool() {
			return 1
		}
	case parser.Int, parser.Char:
		return uint64(v.Int())
	case parser.Float:
		return math.Float64bits(v.Float())
	case parser.String:
		if f.byText {
			f.text = v.AppendTo(f.text[:0])
			return maphash.Bytes(fingerprintSeed, f.text)
		}
	case parser.Array:
		for item := range v.Items() {
			if item.Kind() != parser.Array {
				hash = mixed(hash, f.of(item, depth))
			}
		}
	case parser.Struct:
		return f.ofConstant(v, depth-1)
	case parser.Null:
	}
	return hash
}

func (f *fingerprinter) ofConstant(v parser.Value, depth int32) uint64 {
	if depth == 0 {
		return 0
	}
	if v.PoolIndex() < 0 {
		return f.ofStruct(v, depth)
	}
	key := constantAt{pool: v.Type(), entry: int32(v.PoolIndex()), depth: depth}
	hash, known := f.known[key]
	if !known {
		hash = f.ofStruct(v, depth)
		f.known[key] = hash
	}
	return hash
}

func (f *fingerprinter) ofStruct(v parser.Value, depth int32) (hash uint64) {
	if v.Type() == f.threadType {
		// A thread is the same under another name.
		thread := readThread(v)
		if thread.JavaID != 0 || thread.OSID != 0 {
			return mixed(mixed(0, uint64(thread.JavaID)), uint64(thread.OSID))
		}
	}
	for _, field := range v.Fields() {
		hash = mixed(hash, f.of(field, depth))
	}
	return hash
}
