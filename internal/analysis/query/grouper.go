package query

import (
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A key numbers the distinct values of one path, from one.
type key struct {
	path   *filter.Path
	reader *filter.Reader
	ids    map[protocol.Value]uint32
	domain any
	byCode []uint32
	// From the number of the keys before it, and its own id, to the number of both.
	joined map[uint64]uint32
}

func (k *key) bind(b *store.Batch) (err error) {
	k.reader, err = k.path.Bind(b)
	if k.reader != nil && k.reader.Domain != k.domain {
		k.domain, k.byCode = k.reader.Domain, k.byCode[:0]
	}
	return err
}

// idAt returns zero for a new value, unless it may grow.
func (k *key) idAt(row int32, grow bool) uint32 {
	if k.reader == nil || k.reader.Code == nil {
		return k.idOf(k.reader.At(row), grow)
	}
	code := int(k.reader.Code(row))
	if code >= len(k.byCode) {
		k.byCode = append(k.byCode, make([]uint32, code+1-len(k.byCode))...)
	}
	if k.byCode[code] == 0 {
		k.byCode[code] = k.idOf(k.reader.Value(uint32(code)), grow)
	}
	return k.byCode[code]
}

func (k *key) idOf(v protocol.Value, grow bool) uint32 {
	id := k.ids[v]
	if id == 0 && grow {
		id = uint32(len(k.ids) + 1)
		k.ids[v] = id
	}
	return id
}

// A grouper numbers the distinct combinations of its keys, from one.
type grouper []*key

func newGrouper(rec *store.Recording, paths []string) (g grouper) {
	for _, path := range paths {
		g = append(g, &key{path: filter.NewPath(rec, path), ids: map[protocol.Value]uint32{}, joined: map[uint64]uint32{}})
	}
	return g
}

func (g grouper) numberAt(row int32, grow bool) uint32 {
	number := g[0].idAt(row, grow)
	for _, k := range g[1:] {
		number = k.join(number, k.idAt(row, grow), grow)
	}
	return number
}

// admit returns the number of a combination, which is the next one if it had none.
func (g grouper) admit(values []protocol.Value) uint32 {
	number := g[0].idOf(values[0], true)
	for i, k := range g[1:] {
		number = k.join(number, k.idOf(values[i+1], true), true)
	}
	return number
}

func (k *key) join(before, id uint32, grow bool) uint32 {
	pair := uint64(before)<<32 | uint64(id)
	number := k.joined[pair]
	if number == 0 && grow {
		number = uint32(len(k.joined) + 1)
		k.joined[pair] = number
	}
	return number
}

func (g grouper) valuesAt(row int32) []protocol.Value {
	values := make([]protocol.Value, len(g))
	for i, k := range g {
		values[i] = k.reader.At(row)
	}
	return values
}
