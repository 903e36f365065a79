package store

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

const threadType = "java.lang.Thread"

// ThreadField returns the field that says whose event this is, or nil.
// HotSpot's samples name their thread in sampledThread alone.
func ThreadField(t *parser.Type) *parser.Field {
	return cmp.Or(t.Field("sampledThread"), t.Field("eventThread"))
}

// definedThreads lists the threads of a chunk as they were recorded: a name may be empty.
func definedThreads(data *parser.Chunk) (threads []Thread) {
	pooled := []*parser.Type{data.Type(threadType)}
	for _, t := range data.EventTypes() {
		for _, field := range t.Fields {
			switch {
			case field.Type != pooled[0] && field != ThreadField(t) || field.Array || field.Kind() != parser.Struct:
			case !field.Pooled:
				for event := range data.EventsOf(t).All() {
					threads = appendThread(threads, event.Value().Get(field))
				}
			case !slices.Contains(pooled, field.Type):
				pooled = append(pooled, field.Type)
			}
		}
	}
	for _, t := range pooled {
		pool := data.Pool(t)
		threads = slices.Grow(threads, pool.Len())
		for i := range pool.Len() {
			threads = appendThread(threads, pool.At(i))
		}
	}
	return threads
}

func appendThread(threads []Thread, v parser.Value) []Thread {
	if v.Kind() != parser.Struct {
		return threads
	}
	thread := readThread(v)
	if len(threads) > 0 && threads[len(threads)-1] == thread {
		return threads
	}
	return append(threads, thread)
}

func readThread(v parser.Value) (thread Thread) {
	var osName parser.Value
	for field, value := range v.Fields() {
		switch field.Name {
		case "javaName":
			thread.Name = value.Text()
		case "osName":
			osName = value
		case "javaThreadId":
			thread.JavaID = max(0, value.Int())
		case "osThreadId":
			thread.OSID = value.Int()
		case "virtual":
			thread.Virtual = value.Bool()
		}
	}
	if thread.Name == "" {
		thread.Name = osName.Text()
	}
	return thread
}

// threadOf returns the number that a thread got when its chunk was added.
func (p *parsed) threadOf(v parser.Value) protocol.ThreadID {
	if v.Kind() != parser.Struct {
		return protocol.NoThread
	}
	known := new(uint32)
	if v.Type() == p.threadType && v.PoolIndex() >= 0 {
		if p.threads == nil {
			p.threads = make([]uint32, p.Pool(p.threadType).Len())
		}
		known = &p.threads[v.PoolIndex()]
	}
	if *known == 0 {
		*known = uint32(p.findThread(v)) + 1
	}
	return protocol.ThreadID(*known - 1)
}

func (p *parsed) findThread(v parser.Value) protocol.ThreadID {
	table := &p.chunk.rec.threads
	record := threadRecord{jvm: p.chunk.JVM, java: v.Field("javaThreadId").Int()}
	if record.java <= 0 {
		thread := readThread(v)
		record.java, record.os, record.name = 0, thread.OSID, table.byName[thread.Name]
	}
	return *table.slotOf(record)
}
