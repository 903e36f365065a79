package store

import "github.com/jfrscope/jfrscope/internal/pace"

// Derived is a column that another package works out from the events of a
// batch: either numbers, or codes that stand for texts.
type Derived struct {
	Numbers []int64
	Codes   []uint32
	Texts   []string // by code
}

func (d *Derived) size() int64 {
	size := entryOverhead + 80 + 8*len(d.Numbers) + 4*len(d.Codes)
	for _, text := range d.Texts {
		size += 16 + len(text)
	}
	return int64(size)
}

type derivedKey struct {
	name     string
	rolledUp bool
}

// Derive returns the named column, from the cache if it is there. Otherwise it
// calls begin for a function that appends a row, and calls that for each row in turn.
func (b *Batch) Derive(name string, begin func(*Derived) (func(row int32), error)) (*Derived, error) {
	rec := b.Chunk.rec
	cached := b.data.derived.at(derivedKey{name, b.rollup != nil})
	if column, ok := cached.get(&rec.cache); ok {
		return column, nil
	}
	column := new(Derived)
	add, err := begin(column)
	if err != nil {
		return nil, err
	}
	for from := 0; from < len(b.Start); from += blockRows {
		addRows(add, from, min(from+blockRows, len(b.Start)))
		if err := pace.Step(b.ctx); err != nil {
			return nil, err
		}
	}
	cached.put(&rec.cache, column, column.size(), b.Type.ModernName)
	return column, nil
}

//go:noinline
func addRows(add func(int32), from, to int) {
	for row := from; row < to; row++ {
		add(int32(row))
	}
}
