package store

import "github.com/jfrscope/jfrscope/parser"

// bulkShare: a type is bulk if its events and their stacks take more than this
// fraction of their chunk, which the few types that flood a recording do.
const bulkShare = 16

// keepCore caches a copy of a chunk without its bulk.
func (l *loader) keepCore(c *Chunk, data *parser.Chunk) {
	constants := int(c.place.Size)
	for _, t := range c.parts {
		_, size := data.Count(t.declared)
		constants -= size
	}
	var light []*parser.Type
	for _, t := range c.parts {
		if t.bulk = isBulk(data, t.declared, int(c.place.Size)/bulkShare, constants); !t.bulk {
			light = append(light, t.declared)
		}
	}
	bytes := data.Subset(light)
	// Without a core, the chunk is simply read from the file each time.
	if core, err := l.parser.Parse(bytes); err == nil {
		c.core.put(&l.cache, newParsed(c, core), int64(len(bytes)+len(bytes)/2), cores)
	}
}

func isBulk(data *parser.Chunk, t *parser.Type, limit, constants int) bool {
	count, size := data.Count(t)
	field := StackField(t)
	if size > limit || field == nil || !field.Pooled {
		return size > limit
	}
	stacks := data.Pool(field.Type).Len()
	affordable := (limit - size) / max(1, constants/max(1, stacks))
	if min(count, stacks) <= affordable {
		return false
	}
	seen, ints := map[int64]bool{}, make([]int64, field.Index+1)
	for event := range data.EventsOf(t).All() {
		event.Ints(ints)
		if seen[ints[field.Index]] = true; len(seen) > affordable {
			return true
		}
	}
	return false
}
