package store

import (
	"cmp"
	"context"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Thread is one thread of one JVM.
type Thread struct {
	Name         string // never empty: an unnamed virtual thread is "virtual-" and its id
	JavaID, OSID int64  // JavaID is zero for the VM's own threads
	JVM          protocol.JVMID
	Virtual      bool
}

// Threads numbers the threads of a recording, as questions come across them.
type Threads struct {
	all  []Thread // without NoThread
	byID map[threadKey]protocol.ThreadID
}

// Names are not unique, and virtual threads have no id in the operating system.
type threadKey struct {
	jvm        protocol.JVMID
	java, os   int64
	nameIfNoID string
}

// Len is one more than the largest ThreadID so far.
func (t *Threads) Len() int { return len(t.all) + 1 }

// At describes a thread. NoThread is named "(no thread)".
func (t *Threads) At(id protocol.ThreadID) Thread {
	if id == protocol.NoThread || int(id) > len(t.all) {
		return Thread{Name: "(no thread)"}
	}
	return t.all[id-1]
}

func (t *Threads) add(thread Thread) protocol.ThreadID {
	key := threadKey{jvm: thread.JVM, java: thread.JavaID}
	if thread.JavaID == 0 {
		key.os = thread.OSID
		if thread.OSID == 0 {
			key.nameIfNoID = thread.Name
		}
	}
	id, ok := t.byID[key]
	if !ok {
		if t.byID == nil {
			t.byID = map[threadKey]protocol.ThreadID{}
		}
		t.all = append(t.all, thread)
		id = protocol.ThreadID(len(t.all))
		t.byID[key] = id
	}
	return id
}

func (p *parsed) threadOf(v parser.Value) protocol.ThreadID {
	if v.Kind() != parser.Struct {
		return protocol.NoThread
	}
	var memo *uint32
	if v.Type() == p.Type(threadType) {
		memo = known(&p.threads, v)
		if memo != nil && *memo != 0 {
			return protocol.ThreadID(*memo - 1)
		}
	}
	id := p.chunk.rec.Threads.add(readThread(v, p.chunk.JVM))
	if memo != nil {
		*memo = uint32(id) + 1
	}
	return id
}

func readThread(v parser.Value, jvm protocol.JVMID) Thread {
	thread := Thread{
		Name: v.Field("javaName").Text(), JavaID: max(0, v.Field("javaThreadId").Int()), OSID: v.Field("osThreadId").Int(),
		JVM: jvm, Virtual: v.Field("virtual").Bool(),
	}
	if thread.Name == "" {
		thread.Name = v.Field("osName").Text()
	}
	switch {
	case thread.Name != "":
	case thread.Virtual:
		thread.Name = "virtual-" + strconv.FormatInt(thread.JavaID, 10)
	default:
		thread.Name = "thread-" + strconv.FormatInt(cmp.Or(thread.JavaID, thread.OSID), 10)
	}
	return thread
}

const threadType = "java.lang.Thread"

// ThreadField returns the field that says whose event this is, or nil.
// HotSpot's samples name their thread in sampledThread alone.
func ThreadField(t *parser.Type) *parser.Field {
	return cmp.Or(t.Field("sampledThread"), t.Field("eventThread"))
}

// FindAllThreads numbers every thread that any chunk defines.
func (r *Recording) FindAllThreads(ctx context.Context) error {
	type key struct{}
	done := Memo(r, key{}, func() *int { return new(int) })
	for *done < len(r.Chunks) {
		p, err := r.Chunks[*done].holding(&typeData{})
		if err != nil {
			return err
		}
		pool := p.Pool(p.Type(threadType))
		for i := range pool.Len() {
			p.threadOf(pool.At(i))
		}
		*done++
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}
