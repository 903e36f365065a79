package threads

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A blocked thread records only the previous owner: whoever held the monitor last.
// In a queue that is mostly another waiter, which held it for a moment, and not the
// thread that made them all wait. So the waits for one monitor are put in the order
// in which they ended. From the end of one to the end of the next, the monitor counts
// as held by the later one's previous owner.

const monitorEnter = "jdk.JavaMonitorEnter"

// An entry is one wait for a monitor.
type entry struct {
	from, to         protocol.Nanos
	heldFrom         protocol.Nanos // the previous owner counts as the holder from here until to
	address          int64
	thread, previous protocol.ThreadID
	class            int32 // an index into monitors.classes
	before           int32 // the entry that ended last before it in the same queue, or -1
	jvm              protocol.JVMID
}

type monitors struct {
	entries []entry
	first   map[protocol.EventRef]int // the entry of each batch's first row
	classes []string
	classOf map[string]int32
	byEnd   []int32        // all entries
	longest protocol.Nanos // of the waits; no hold is longer
}

// monitors returns every wait for a monitor. After an error there are none.
func (r *reader) monitors() *monitors {
	type key struct{}
	if r.err != nil {
		return &monitors{}
	}
	m, err := store.Remember(r.ctx, r.rec, key{}, func(ctx context.Context) (*monitors, error) {
		m := &monitors{first: map[protocol.EventRef]int{}, classOf: map[string]int32{}}
		err := r.rec.Scan(ctx, store.Scope{Types: []string{monitorEnter}}, m.add)
		m.link()
		return m, err
	})
	if err != nil {
		r.err = err
		return &monitors{}
	}
	return m
}

// add takes in all waits of a batch, the first time that it meets the batch.
func (m *monitors) add(b *store.Batch) error {
	if _, known := m.first[b.Ref(0)]; known {
		return nil
	}
	events, err := b.Events()
	if err != nil {
		return err
	}
	m.first[b.Ref(0)] = len(m.entries)
	byEntry := map[int]int32{}
	for row := range events.Len() {
		event := events.At(row)
		value := event.Field("monitorClass")
		class, known := byEntry[value.PoolIndex()]
		if !known || value.PoolIndex() < 0 {
			class = m.class(javaname.Class(value.Field("name").Text()))
			byEntry[value.PoolIndex()] = class
		}
		m.entries = append(m.entries, entry{
			from: b.Start[row], to: b.End(int32(row)), address: event.Field("address").Int(), class: class,
			thread: b.ThreadAt(int32(row)), previous: events.ThreadOf(event.Field("previousOwner")), jvm: b.Chunk.JVM,
		})
	}
	return nil
}

func (m *monitors) class(name string) int32 {
	class, known := m.classOf[name]
	if !known {
		class = int32(len(m.classes))
		m.classOf[name], m.classes = class, append(m.classes, name)
	}
	return class
}

// link goes back in time through each queue. An address may be used again for another
// monitor, but not while a thread waits, and a queue ends when none does.
func (m *monitors) link() {
	m.byEnd = make([]int32, len(m.entries))
	for i := range m.byEnd {
		m.byEnd[i] = int32(i)
	}
	sort.Slice(m.byEnd, func(i, j int) bool {
		return cmp.Or(cmp.Compare(m.entries[m.byEnd[i]].to, m.entries[m.byEnd[j]].to), int(m.byEnd[i]-m.byEnd[j])) < 0
	})
	type monitor struct {
		address int64
		class   int32
		jvm     protocol.JVMID
	}
	later := map[monitor]*entry{}
	for _, i := range slices.Backward(m.byEnd) {
		e := &m.entries[i]
		e.heldFrom, e.before, m.longest = e.from, -1, max(m.longest, e.to-e.from)
		key := monitor{e.address, e.class, e.jvm}
		if next := later[key]; next != nil && next.heldFrom < e.to {
			e.heldFrom, next.heldFrom, next.before = min(e.from, next.heldFrom), e.to, i
		}
		later[key] = e
	}
}

// at returns the entry of an event, or nil.
func (m *monitors) at(ref protocol.EventRef) *entry {
	first, known := m.first[protocol.EventRef{Chunk: ref.Chunk, Part: ref.Part}]
	if !known {
		return nil
	}
	return &m.entries[first+int(ref.Row)]
}

// around returns the entries whose waits or holds may touch a range, in the order of their ends.
func (m *monitors) around(r protocol.Range) []int32 {
	if r.IsAll() {
		return m.byEnd
	}
	endsFrom := func(at protocol.Nanos) int {
		return sort.Search(len(m.byEnd), func(i int) bool { return m.entries[m.byEnd[i]].to >= at })
	}
	return m.byEnd[endsFrom(r.From):endsFrom(max(r.From, r.To)+m.longest)]
}

// shortClass returns a monitor's class without its package.
func (m *monitors) shortClass(index int32) string { return withoutPackage(m.classes[index]) }

func withoutPackage(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// holder returns who held the monitor for most of one wait.
func (m *monitors) holder(rec *store.Recording, e *entry) protocol.Holder {
	held := blame{}
	held.addWait(m, e, protocol.Range{})
	return held.holder(rec)
}

// blame is how long each thread held a monitor during some waiting.
type blame map[protocol.ThreadID]protocol.Nanos

// addWait adds the holders during the part of one wait that lies in a range.
func (b blame) addWait(m *monitors, e *entry, within protocol.Range) {
	from, to := within.Bounds()
	wait := protocol.Range{From: max(from, e.from), To: min(to, e.to)}
	for wait.To > wait.From && e.to > wait.From {
		b[e.previous] += wait.Clip(e.heldFrom, e.to)
		if e.before < 0 {
			return
		}
		e = &m.entries[e.before]
	}
}

func (b blame) holder(rec *store.Recording) (holder protocol.Holder) {
	var most, total protocol.Nanos
	for thread, held := range b {
		total += held
		if thread != protocol.NoThread && (held > most || held == most && thread < holder.Thread) {
			holder.Thread, most = thread, held
		}
	}
	if most > 0 {
		holder.Name, holder.Share = rec.Threads.At(holder.Thread).Name, float64(most)/float64(total)
	}
	return holder
}
