package legacy

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

// A key of format 0.9 can be redefined at each checkpoint, and a modern one
// cannot. So each redefinition gets a new key of its own.
type pool struct {
	*poolType
	modern    *jfrwrite.Type
	constants []*constant
	byKey     map[uint64][]*constant // in order of time
}

type constant struct {
	key, modernKey uint64
	until          int64 // the ticks of its checkpoint: it serves the events before it
	value          []byte
	javaThread     *constant // of a thread
}

// undefinedKey is in no pool, and the keys of redefinitions follow it.
const undefinedKey = 1 << 55

// readCheckpoint reports whether the whole record could be read.
func (c *converter) readCheckpoint(in *cursor) bool {
	ticks, _ := in.int64(), in.int64()
	for len(in.data) > 0 {
		p, n := c.pools[in.int32()], in.count(1)
		if p == nil && n > 0 {
			return false
		}
		for ; n > 0; n-- {
			key, value := readInteger(in, p.key), in.data
			c.scratch = c.appendFields(c.scratch[:0], in, p.structure, ticks, 0)
			if in.failed || !c.spend(16) {
				return false
			}
			p.define(key, ticks, value[:len(value)-len(in.data)])
		}
	}
	return !in.failed
}

func (p *pool) define(key uint64, ticks int64, value []byte) {
	earlier, modernKey := p.byKey[key], key
	if len(earlier) > 0 {
		if last := earlier[len(earlier)-1]; bytes.Equal(last.value, value) {
			last.until = max(last.until, ticks)
			return
		}
		modernKey = undefinedKey + uint64(len(p.constants))
	}
	defined := &constant{key: key, modernKey: modernKey, until: ticks, value: value}
	p.constants, p.byKey[key] = append(p.constants, defined), append(earlier, defined)
}

// find returns what key meant at a time, or nil. p may be nil.
func (p *pool) find(key uint64, ticks int64) *constant {
	if p == nil || len(p.byKey[key]) == 0 {
		return nil
	}
	all := p.byKey[key]
	i, _ := slices.BinarySearchFunc(all, ticks, func(c *constant, ticks int64) int { return cmp.Compare(c.until, ticks) })
	return all[min(i, len(all)-1)]
}

func (c *converter) modernKey(p *pool, key uint64, ticks int64) uint64 {
	found := p.find(key, ticks)
	if found != nil && p.id == javaThreadPool {
		found = c.pools[threadPool].find(c.readField(p.structure, found.value, "thread").number, found.until)
	}
	switch {
	case found != nil:
		return found.modernKey
	case key == 0:
		return 0
	}
	return undefinedKey
}

func (c *converter) writePools() {
	for _, p := range c.poolOrder {
		if p.modern == c.thread {
			continue
		}
		for _, defined := range p.constants {
			in := &cursor{data: defined.value}
			c.scratch = c.appendFields(c.scratch[:0], in, p.structure, defined.until, 0)
			if !in.failed {
				c.out.EncodedConstant(p.modern, int64(defined.modernKey), c.scratch)
			}
		}
	}
	c.writeThreads()
}

// threadGroups returns the pool that Java threads name their group in, or nil.
func (c *converter) threadGroups() *pool {
	if java := c.pools[javaThreadPool]; java != nil {
		for i := range java.fields {
			if java.fields[i].name == "group" {
				return c.poolOf(&java.fields[i])
			}
		}
	}
	return nil
}

func (c *converter) writeThreads() {
	threads, java, groups := c.pools[threadPool], c.pools[javaThreadPool], c.threadGroups()
	if threads == nil {
		return
	}
	if java != nil {
		for _, defined := range java.constants {
			if thread := threads.find(c.readField(java.structure, defined.value, "thread").number, defined.until); thread != nil {
				thread.javaThread = defined
			}
		}
	}
	for _, thread := range threads.constants {
		name := c.readField(threads.structure, thread.value, "name").text
		out := jfrwrite.AppendVarint(slices.Clone(name), thread.key)
		var group uint64
		if in := thread.javaThread; in != nil {
			out = jfrwrite.AppendVarint(append(out, name...), in.key)
			group = c.modernKey(groups, c.readField(java.structure, in.value, "group").number, in.until)
		} else {
			out = append(out, jfrwrite.TagNull, 0)
		}
		if groups != nil {
			out = jfrwrite.AppendVarint(out, group)
		}
		c.out.EncodedConstant(c.thread, int64(thread.modernKey), out)
	}
}
