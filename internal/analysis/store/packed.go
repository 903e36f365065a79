package store

import (
	"bytes"

	"github.com/klauspost/compress/s2"
)

// A JVM writes its flags, settings, modules and libraries into every chunk. In a recording
// of many small chunks they outgrow the slim chunks' share of the budget, and yet most
// questions read some of them. So a type that is small, but finds no room there, is kept
// compressed. The first chunk's events of that type are the dictionary, as the rest mostly repeat them.

// packed holds the events of one type in one chunk, and the constants that they lead to.
type packed struct {
	bytes      []byte
	dictionary *s2.Dict
}

// packedShare: packed types may take this fraction of the budget.
const packedShare = 2

// A packer has a dictionary for each type, by its name.
type packer struct {
	dictionaries map[string]*s2.Dict
	buf          []byte
	size         int64 // of all that it has packed
}

// keepPacked takes what parser.Subsetter.TakePart returned, or nothing.
func (l *loader) keepPacked(t *typeData, part []byte) {
	if len(part) == 0 || l.packer.size > l.cache.budget/packedShare {
		return
	}
	kept := l.packer.pack(t.declared.Name, part)
	t.packed.put(&l.cache, kept, kept.size(), slimChunks)
}

func (p *packer) pack(typeName string, part []byte) packed {
	const tableSize = 32 << 10 // of a dictionary
	if p.dictionaries == nil {
		p.dictionaries = map[string]*s2.Dict{}
	}
	if p.dictionaries[typeName] == nil {
		sample := bytes.Clone(part[:min(len(part), s2.MaxDictSize)])
		p.dictionaries[typeName] = s2.MakeDict(sample, nil)
		p.size += tableSize + int64(len(sample))
	}
	dictionary := p.dictionaries[typeName]
	p.buf = dictionary.Encode(p.buf[:cap(p.buf)], part) //nolint:staticcheck // its successor is another library
	kept := packed{bytes: bytes.Clone(p.buf), dictionary: dictionary}
	p.size += kept.size()
	return kept
}

func (p packed) size() int64 { return entryOverhead + int64(len(p.bytes)) }

// unpacked is the type that was unpacked last. A table asks for its rows one by one.
type unpacked struct {
	of *typeData
	*parsed
}

func (c *Chunk) unpack(t *typeData, from packed, slim *parsed) (*parsed, error) {
	latest := &c.rec.unpacked
	if latest.of != t {
		part, err := from.dictionary.Decode(nil, from.bytes)
		if err != nil {
			return nil, err
		}
		*latest = unpacked{of: t, parsed: newParsed(c, slim.ParsePart(part))}
	}
	return latest.parsed, nil
}
