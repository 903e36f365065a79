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

// A pool that worked starts open if it has no more threads than the first. One that did nearly all the work may have the second.
const largestOpenPool, largestLonePool = 16, 256

// A row is a thread, or a pool of several.
type row struct {
	thread protocol.ThreadID // NoThread for a pool
	pool   int32             // an index into list.pools, or noPool for a thread on its own
}

const noPool = -1

type pool struct {
	name    string
	threads []protocol.ThreadID
	figures protocol.Figures
	life    protocol.Range
	open    bool
}

// A list is the rows that a ThreadList asks for.
type list struct {
	rows    []row
	pools   []pool
	threads int
	largest protocol.Figures
}

// A lister makes a list, and describes its rows.
type lister struct {
	*reader
	*list
	spec   protocol.ThreadList
	index  *threadIndex
	totals *totals
	lives  lives
}

func openList(ctx context.Context, open store.Slots, spec protocol.ThreadList) (l *lister, err error) {
	r, err := newReader(ctx, open, spec.Selection)
	if err != nil {
		return nil, err
	}
	r.narrow(protocol.NoThread)
	spec.Selection = r.selection
	l = &lister{reader: r, spec: spec, lives: lives{reader: r, jvm: r.rec.Info.SpanOf(r.selection.JVM)}}
	l.index, err = r.threadIndex()
	if err != nil {
		return nil, err
	}
	l.totals, err = r.totals()
	if err != nil {
		return nil, err
	}
	type key struct{ spec string }
	l.list, err = store.Remember(ctx, r.rec, key{string(protocol.Marshal(spec))}, func(context.Context) (*list, error) {
		arranged := l.arrange()
		return arranged, l.err
	})
	return l, err
}

// listed leaves out the VM's own threads, unless something is known of them.
func (l *lister) listed() (threads []protocol.ThreadID) {
	search := strings.ToLower(l.spec.Search)
	threads = make([]protocol.ThreadID, 0, l.rec.Threads.Len()) // growing by steps would leave garbage of several times the size
	for id := protocol.ThreadID(1); int(id) < l.rec.Threads.Len(); id++ {
		java, _ := l.rec.Threads.IDs(id)
		wanted := l.totals.isActive(id) || !l.spec.OnlyActive && java != 0
		if wanted && l.rec.Threads.JVMOf(id) == l.selection.JVM && (search == "" || strings.Contains(strings.ToLower(l.rec.Threads.At(id).Name), search)) {
			threads = append(threads, id)
		}
	}
	return threads
}

func (l *lister) arrange() *list {
	threads := l.listed()
	l.list = &list{threads: len(threads)}
	top := l.topRows(threads)
	if l.pools != nil {
		l.openPools(top)
	}
	for i := range top {
		figures := l.figuresOf(top[i])
		for figure, value := range figures.Values {
			l.largest.Values[figure] = max(l.largest.Values[figure], value)
		}
	}
	l.sort(top)
	if l.pools == nil {
		l.rows = top
		return l.list
	}
	for _, r := range top {
		l.rows = append(l.rows, r)
		if r.thread != protocol.NoThread || !l.pools[r.pool].open {
			continue
		}
		first := len(l.rows)
		l.rows = slices.Grow(l.rows, len(l.pools[r.pool].threads)+len(top))
		for _, thread := range l.pools[r.pool].threads {
			l.rows = append(l.rows, row{thread: thread, pool: r.pool})
		}
		l.sort(l.rows[first:])
	}
	return l.list
}

// topRows returns the pools, and the threads that are in none.
func (l *lister) topRows(threads []protocol.ThreadID) (top []row) {
	sizes := make([]int32, len(l.index.poolNames))
	for _, thread := range threads {
		sizes[l.index.poolOf[thread]]++
	}
	places := slices.Repeat([]int{noPool}, len(sizes))
	if !l.spec.Pools {
		top = make([]row, 0, len(threads))
	}
	for _, thread := range threads {
		name := l.index.poolOf[thread]
		if !l.spec.Pools || sizes[name] == 1 {
			top = append(top, row{thread: thread, pool: noPool})
			continue
		}
		life := l.lives.jvm
		if !l.rec.Threads.IsVirtual(thread) {
			life = l.lives.of(thread)
		}
		place := places[name]
		if place == noPool {
			place = len(l.pools)
			places[name] = place
			l.pools = append(l.pools, pool{name: l.index.poolNames[name], threads: make([]protocol.ThreadID, 0, sizes[name]), life: life})
			top = append(top, row{pool: int32(place)})
		}
		p := &l.pools[place]
		p.threads = append(p.threads, thread)
		p.life = protocol.Range{From: min(p.life.From, life.From), To: max(p.life.To, life.To)}
		l.totals.addTo(&p.figures, thread)
	}
	return top
}

func (l *lister) openPools(top []row) {
	var allWork protocol.Nanos
	for _, r := range top {
		allWork += l.figuresOf(r).Values[protocol.WorkingFigure]
	}
	for i := range l.pools {
		p := &l.pools[i]
		work, largest := p.figures.Values[protocol.WorkingFigure], largestOpenPool
		if work > allWork-allWork/20 {
			largest = largestLonePool
		}
		worked := work > allWork/1000 || p.figures.Values[protocol.HeldFigure] > 0
		startsOpen := worked && len(p.threads) <= largest || l.spec.Search != ""
		p.open = startsOpen != slices.Contains(l.spec.Toggled, p.name)
	}
}

func (l *lister) figuresOf(r row) (figures protocol.Figures) {
	if r.thread == protocol.NoThread {
		return l.pools[r.pool].figures
	}
	l.totals.addTo(&figures, r.thread)
	return figures
}

func (l *lister) nameOf(r row) string {
	if r.thread == protocol.NoThread {
		return l.pools[r.pool].name
	}
	return l.rec.Threads.At(r.thread).Name
}

func (l *lister) lifeOf(r row) protocol.Range {
	if r.thread == protocol.NoThread {
		return l.pools[r.pool].life
	}
	return l.lives.of(r.thread)
}

// rankOf returns the figure that sorts a row, the largest first.
func (l *lister) rankOf(r row) int64 {
	switch order := l.spec.Order; order {
	case protocol.ByThreadName:
		return 0
	case protocol.ByThreadStart:
		return -l.lifeOf(r).From
	case protocol.Busiest:
		// A thread that keeps others waiting is at work, whatever it does meanwhile.
		figures := l.figuresOf(r)
		return max(figures.Values[protocol.WorkingFigure], figures.Values[protocol.HeldFigure], min(figures.Values[protocol.IdleFigure], 1))
	default:
		return l.figuresOf(r).Values[min(protocol.Figure(order-protocol.ByFigure), protocol.FigureCount-1)]
	}
}

func (l *lister) sort(rows []row) {
	ranks := make([]int64, len(rows))
	for i, r := range rows {
		ranks[i] = l.rankOf(r)
	}
	var order sort.Interface = &rowOrder{l, rows, ranks}
	if l.spec.Reversed {
		order = sort.Reverse(order)
	}
	sort.Sort(order)
}

// rowOrder keeps the ranks beside the rows, as only the rows are worth their memory afterwards.
type rowOrder struct {
	*lister
	sorted []row
	ranks  []int64
}

func (o *rowOrder) Len() int { return len(o.sorted) }

func (o *rowOrder) Swap(i, j int) {
	o.sorted[i], o.sorted[j] = o.sorted[j], o.sorted[i]
	o.ranks[i], o.ranks[j] = o.ranks[j], o.ranks[i]
}

func (o *rowOrder) Less(i, j int) bool {
	a, b, threads := o.sorted[i], o.sorted[j], &o.rec.Threads
	switch {
	case o.ranks[i] != o.ranks[j]:
		return o.ranks[i] > o.ranks[j]
	case threads.IsUnnamedVirtual(a.thread) && threads.IsUnnamedVirtual(b.thread):
		return a.thread < b.thread // spelling out a million names would take seconds
	default:
		return cmp.Or(compareNames(o.nameOf(a), o.nameOf(b)), cmp.Compare(a.thread, b.thread)) < 0
	}
}

func (l *lister) describeRow(r row) protocol.ThreadRow {
	described := protocol.ThreadRow{Thread: r.thread, Name: l.nameOf(r), Life: l.lifeOf(r), Figures: l.figuresOf(r)}
	if r.thread == protocol.NoThread {
		described.Threads, described.Open = len(l.pools[r.pool].threads), l.pools[r.pool].open
	} else {
		described.InPool = r.pool != noPool
	}
	return described
}
