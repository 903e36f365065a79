// Package requests answers where the time of working threads went: for which entry
// point, and to which part of the code or which dependency.
package requests

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	buckets     = 100
	mostRows    = 300 // of entry points, and of parts
	mostCharted = 7
)

// Breakdown returns the working time of a selection by entry point and by part.
func Breakdown(ctx context.Context, open store.Slots, q protocol.WorkingTime) (protocol.TimeBreakdown, error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return protocol.TimeBreakdown{}, err
	}
	type key struct{ selection string } // several views ask the same
	return store.Remember(ctx, rec, key{string(protocol.Marshal(q.Selection))}, func(ctx context.Context) (protocol.TimeBreakdown, error) {
		return breakDown(ctx, rec, q.Selection)
	})
}

func breakDown(ctx context.Context, rec *store.Recording, selection protocol.Selection) (protocol.TimeBreakdown, error) {
	span := selection.Range.Or(rec.Info.SpanOf(selection.JVM))
	t := table{
		buckets: timeparts.NewBuckets(rec, selection.JVM, span, buckets),
		byEntry: map[string]int{}, byCell: map[[2]int]int{}, bySite: map[siteKey]int{},
	}
	t.Span, t.Recorded = span, rec.Recorded(selection.JVM, span)
	if err := query.WalkTime(ctx, rec, selection, t.add); err != nil {
		return protocol.TimeBreakdown{}, err
	}
	shades, err := timeparts.ShadesOf(ctx, rec)
	if err != nil {
		return protocol.TimeBreakdown{}, err
	}
	t.finish(shades)
	return t.TimeBreakdown, t.explain(ctx, rec, selection)
}

// A table adds up slices. Until it is finished, its lists are in the order in which their rows were met.
type table struct {
	protocol.TimeBreakdown
	buckets timeparts.Buckets
	parts   timeparts.Tally
	sites   []site
	byEntry map[string]int
	byCell  map[[2]int]int
	bySite  map[siteKey]int
	kinds   []origin.EntryKind // by entry point

	byActivity     map[*threadtime.Activity]int // its site
	onCPU, waiting protocol.Nanos
	samples        int64
	sampled        protocol.Nanos // what they stand for
}

// A site is the time of one cell at one line.
type site struct {
	siteKey
	time protocol.Nanos
}

type siteKey struct {
	cell  int
	place origin.Place
}

func (t *table) add(s *threadtime.Slice) {
	if s.Idle {
		t.Idle += s.Weight
		return
	}
	site := &t.sites[t.siteOf(s.Activity)]
	site.time += s.Weight
	cell, spent := &t.Cells[site.cell], timeparts.Spent(s)
	cell.Add(spent)
	t.buckets.Add(&t.Entries[cell.Entry].Threads, s)
	t.buckets.Add(&t.parts.Parts[cell.Part].Threads, s)
	switch {
	case s.State.OnCPU():
		t.onCPU += s.Weight
	case s.State.IsWait() && s.State != threadtime.OtherThreads:
		t.waiting += s.Weight
	}
	if s.Evidence == threadtime.Sampled && !s.State.IsPause() {
		t.samples++
		t.sampled += s.Weight
	}
}

func (t *table) siteOf(a *threadtime.Activity) int {
	index, known := t.byActivity[a]
	if known {
		return index
	}
	// A key keeps its window of slices in memory, so only the latest are kept.
	const mostActivities = 1 << 16
	if t.byActivity == nil || len(t.byActivity) >= mostActivities {
		t.byActivity = map[*threadtime.Activity]int{}
	}
	key := siteKey{t.cellOf(t.entryOf(a.Entry), t.parts.Index(a)), a.Site}
	index, known = t.bySite[key]
	if !known {
		index = len(t.sites)
		t.bySite[key] = index
		t.sites = append(t.sites, site{siteKey: key})
	}
	t.byActivity[a] = index
	return index
}

func (t *table) entryOf(entry origin.Entry) int {
	name := entry.Name()
	index, known := t.byEntry[name]
	if !known {
		index = len(t.Entries)
		t.byEntry[name] = index
		t.Entries = append(t.Entries, protocol.EntryPoint{Name: name, Own: !entry.Place.IsZero()})
		t.kinds = append(t.kinds, entry.Kind)
	}
	t.kinds[index] = max(t.kinds[index], entry.Kind)
	return index
}

func (t *table) cellOf(entry, part int) int {
	index, known := t.byCell[[2]int{entry, part}]
	if !known {
		index = len(t.Cells)
		t.byCell[[2]int{entry, part}] = index
		t.Cells = append(t.Cells, protocol.TimeCell{Entry: entry, Part: part})
	}
	return index
}

// findSites gives each cell its heaviest line or, if only the lines of a method together have two thirds of it, that method.
func (t *table) findSites() {
	byMethod := map[siteKey]protocol.Nanos{}
	for _, site := range t.sites {
		byMethod[siteKey{site.cell, site.place.AnyLine()}] += site.time
		if cell := &t.Cells[site.cell]; site.time > cell.SiteTime {
			cell.SiteTime, cell.Site = site.time, site.place.String()
		}
	}
	for method, time := range byMethod {
		if cell := &t.Cells[method.cell]; cell.SiteTime <= cell.Time/3*2 && time > cell.Time/3*2 {
			cell.SiteTime, cell.Site = time, method.place.Short()
		}
	}
}

// finish works out the totals, and puts all lists in order.
func (t *table) finish(shades timeparts.Shades) {
	t.findSites()
	ownTime := map[string]protocol.Nanos{} // of entry points, without their waiting for other threads
	for _, cell := range t.Cells {
		entry, part := &t.Entries[cell.Entry], &t.parts.Parts[cell.Part]
		t.Add(cell.Spent)
		entry.Add(cell.Spent)
		part.Add(cell.Spent)
		if part.State != protocol.OtherThreads {
			ownTime[entry.Name] += cell.Time
		}
	}
	t.Threads = make([]float64, buckets)
	for i := range t.Entries {
		t.Entries[i].Kind, t.Entries[i].Threads = t.kinds[i].String(), t.buckets.Means(t.Entries[i].Threads)
		for bucket, threads := range t.Entries[i].Threads {
			t.Threads[bucket] += threads
		}
	}
	t.WaitsMore = t.waiting > t.onCPU

	entries, parts := slices.Clone(t.Entries), t.parts.Ranked(shades)
	slices.SortFunc(entries, func(a, b protocol.EntryPoint) int {
		return cmp.Or(cmp.Compare(ownTime[b.Name], ownTime[a.Name]), cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name))
	})
	t.MoreEntries, t.MoreParts = max(len(entries)-mostRows, 0), max(len(parts)-mostRows, 0)
	t.keep(entries[:len(entries)-t.MoreEntries], parts[:len(parts)-t.MoreParts])
}

// keep takes the ranked lists for its own, and points the cells to them.
func (t *table) keep(entries []protocol.EntryPoint, parts []protocol.PartTime) {
	entryAt, partAt := map[string]int{}, map[string]int{}
	for i := range entries {
		entryAt[entries[i].Name] = i
		if i >= mostCharted {
			entries[i].Threads = nil
		}
	}
	for i := range parts {
		partAt[parts[i].Name], parts[i].Threads = i, t.buckets.Means(parts[i].Threads)
		// Waiting for other threads ranks last, but may be much of the picture.
		if i >= mostCharted && parts[i].Time <= t.Time/mostCharted/2 {
			parts[i].Threads = nil
		}
	}
	var cells []protocol.TimeCell
	for _, cell := range t.Cells {
		entry, hasEntry := entryAt[t.Entries[cell.Entry].Name]
		part, hasPart := partAt[t.parts.Parts[cell.Part].Name]
		if hasEntry && hasPart && cell.Time > 0 {
			cell.Entry, cell.Part = entry, part
			cells = append(cells, cell)
		}
	}
	asPart := func(cell protocol.TimeCell) protocol.PartTime {
		return protocol.PartTime{Spent: cell.Spent, TimePart: parts[cell.Part].TimePart}
	}
	slices.SortFunc(cells, func(a, b protocol.TimeCell) int {
		return cmp.Or(timeparts.Compare(asPart(a), asPart(b)), a.Entry-b.Entry)
	})
	t.Entries, t.Parts, t.Cells = entries, parts, cells
}
