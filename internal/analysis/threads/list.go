package threads

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// largestOpenPool is the most threads that a pool may have and still start open.
const largestOpenPool = 16

// A row is a thread, or a pool of several.
type row struct {
	*totals
	thread       protocol.ThreadID
	name         string
	life         protocol.Range
	poolThreads  []*row
	open, inPool bool
}

// A list is the rows that a ThreadList asks for.
type list struct {
	spec    string
	rows    []*row
	threads int
	largest protocol.ThreadRow
}

// openList returns a reader of the list's selection, and the list, of which it remembers the latest.
func openList(ctx context.Context, open store.Slots, spec protocol.ThreadList) (*reader, *list, error) {
	r, err := newReader(ctx, open, spec.Selection)
	if err != nil {
		return nil, nil, err
	}
	r.narrow(protocol.NoThread)
	spec.Selection = r.selection
	type key struct{}
	latest := store.Memo(r.rec, key{}, func() **list { return new(*list) })
	if encoded := string(protocol.Marshal(spec)); *latest == nil || (*latest).spec != encoded {
		threads := r.threadRows(spec)
		if r.err != nil {
			return nil, nil, r.err
		}
		*latest = &list{spec: encoded, threads: len(threads)}
		(*latest).arrange(spec, threads, r.threadIndex().pools)
	}
	return r, *latest, r.err
}

// threadRows leaves out the VM's own threads, unless something is known of them.
func (r *reader) threadRows(spec protocol.ThreadList) (rows []*row) {
	r.threadIndex()
	all := r.totals()
	lives, search := r.threadIndex().lives, strings.ToLower(spec.Search)
	for id := 1; id < len(all); id++ {
		thread := r.rec.Threads.At(protocol.ThreadID(id))
		if thread.JVM == r.selection.JVM && (all[id].active || !spec.OnlyActive && thread.JavaID != 0) &&
			(search == "" || strings.Contains(strings.ToLower(thread.Name), search)) {
			rows = append(rows, &row{totals: &all[id], thread: protocol.ThreadID(id), name: thread.Name, life: lives[id].within(r.rec.Info.SpanOf(thread.JVM))})
		}
	}
	return rows
}

func (l *list) arrange(spec protocol.ThreadList, top []*row, poolOf []string) {
	if spec.Pools {
		top = gatherPools(top, poolOf)
	}
	sortRows(top, spec)
	for _, r := range top {
		l.rows = append(l.rows, r)
		for state, time := range r.time {
			l.largest.Time[state] = max(l.largest.Time[state], time)
		}
		l.largest.Samples, l.largest.Spans, l.largest.Held = max(l.largest.Samples, r.samples), max(l.largest.Spans, r.spans), max(l.largest.Held, r.held)
		startsOpen := len(r.poolThreads) <= largestOpenPool || spec.Search != ""
		r.open = r.poolThreads != nil && startsOpen != slices.Contains(spec.Toggled, r.name)
		if r.open {
			sortRows(r.poolThreads, spec)
			l.rows = append(l.rows, r.poolThreads...)
		}
	}
}

func gatherPools(threads []*row, poolOf []string) (top []*row) {
	places := map[string]int{}
	for _, thread := range threads {
		name := poolOf[thread.thread]
		place, known := places[name]
		if !known {
			places[name], top = len(top), append(top, thread)
			continue
		}
		if first := top[place]; first.poolThreads == nil {
			top[place] = &row{totals: &totals{}, name: name, life: first.life}
			top[place].addThread(first)
		}
		top[place].addThread(thread)
	}
	return top
}

func (r *row) addThread(thread *row) {
	r.add(thread.totals)
	r.life = protocol.Range{From: min(r.life.From, thread.life.From), To: max(r.life.To, thread.life.To)}
	r.poolThreads, thread.inPool = append(r.poolThreads, thread), true
}

// rank returns the figures that sort a row, most telling first.
func (r *row) rank(order protocol.ThreadOrder) (rank [4]int64) {
	switch {
	case order == protocol.ByInterest && r.inPool || order == protocol.ByThreadName:
	case order == protocol.ByInterest:
		// A brief wait must not put an idle thread above the busy ones.
		const notable = 100e6
		rank = [4]int64{(r.time[protocol.Blocked] + r.held) / notable, r.samples + r.spans, r.time[protocol.FileIO] + r.time[protocol.SocketIO]}
		if r.active {
			rank[3] = 1
		}
	case order == protocol.ByThreadStart:
		rank[0] = -r.life.From
	case order == protocol.BySamples:
		rank[0] = r.samples
	case order == protocol.ByHeld:
		rank[0] = r.held
	case order == protocol.BySpans:
		rank[0] = r.spans
	case int(order-protocol.ByStateTime) < len(r.time):
		rank[0] = r.time[order-protocol.ByStateTime]
	}
	return rank
}

func sortRows(rows []*row, spec protocol.ThreadList) {
	sort.Slice(rows, func(i, j int) bool {
		a, b := rows[i], rows[j]
		if spec.Reversed {
			a, b = b, a
		}
		if x, y := a.rank(spec.Order), b.rank(spec.Order); x != y {
			return slices.Compare(x[:], y[:]) > 0
		}
		return cmp.Or(compareNames(a.name, b.name), int(a.thread)-int(b.thread)) < 0
	})
}

// compareNames ignores case, and puts "worker-2" before "worker-10".
func compareNames(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		order := cmp.Or(x-y, strings.Compare(a[:x], b[:y]))
		if x == 0 || y == 0 {
			x, y, order = 1, 1, int(lower(a[0]))-int(lower(b[0]))
		}
		if order != 0 {
			return order
		}
		a, b = a[x:], b[y:]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) (n int) {
	for n < len(s) && s[n] >= '0' && s[n] <= '9' {
		n++
	}
	return n
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}

func (r *row) describe() protocol.ThreadRow {
	return protocol.ThreadRow{
		Thread: r.thread, Name: r.name, Threads: len(r.poolThreads), Open: r.open, InPool: r.inPool, Life: r.life,
		Time: r.time, Samples: r.samples, Spans: r.spans, Held: r.held,
	}
}

// FindLane finds a thread's row, and opens its pool or widens the list if it must.
func FindLane(ctx context.Context, open store.Slots, q protocol.FindLane) (place protocol.LanePlace, err error) {
	r, err := newReader(ctx, open, q.List.Selection)
	if err != nil {
		return place, err
	}
	pools := r.threadIndex().pools
	place.Thread, place.List = q.Thread, q.List
	if q.Thread == protocol.NoThread {
		namesakes := named(r.rec, q.Name, r.rec.OneJVM(r.selection).JVM)
		if len(namesakes) > 0 {
			place.Thread = namesakes[0]
		}
		if len(namesakes) > 1 {
			place.List.Search, place.List.OnlyActive = q.Name, false
		}
	}
	if place.Thread == protocol.NoThread || int(place.Thread) >= len(pools) {
		return protocol.LanePlace{}, r.err
	}
	place.List.Selection.JVM = r.rec.Threads.At(place.Thread).JVM
	for {
		_, l, err := openList(ctx, open, place.List)
		if err != nil {
			return place, err
		}
		isIt := func(r *row) bool { return r.thread == place.Thread }
		place.Row = slices.IndexFunc(l.rows, isIt)
		switch {
		case place.Row >= 0:
			return place, nil
		case slices.ContainsFunc(l.rows, func(r *row) bool { return slices.ContainsFunc(r.poolThreads, isIt) }):
			place.List.Toggle(pools[place.Thread])
		case place.List.Search != "" || place.List.OnlyActive:
			place.List.Search, place.List.OnlyActive = "", false
		default:
			return protocol.LanePlace{}, nil
		}
	}
}

// named returns the threads with a name: those of the given JVM if it has any.
func named(rec *store.Recording, name string, jvm protocol.JVMID) []protocol.ThreadID {
	var here, elsewhere []protocol.ThreadID
	for id := protocol.ThreadID(1); int(id) < rec.Threads.Len(); id++ {
		switch thread := rec.Threads.At(id); {
		case thread.Name != name:
		case thread.JVM == jvm:
			here = append(here, id)
		default:
			elsewhere = append(elsewhere, id)
		}
	}
	if here == nil {
		return elsewhere
	}
	return here
}

// PoolThreads lists the threads of a pool.
func PoolThreads(ctx context.Context, open store.Slots, q protocol.PoolThreads) (set protocol.ThreadSet, err error) {
	_, l, err := openList(ctx, open, q.List)
	if err != nil {
		return set, err
	}
	for _, r := range l.rows {
		if r.name == q.Pool {
			for _, thread := range r.poolThreads {
				set.Threads = append(set.Threads, thread.thread)
			}
		}
	}
	return set, nil
}
