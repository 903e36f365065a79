package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// WithCounterparts turns the thread ids of one recording into those of another. A thread's
// counterpart has its name, and its place in the order in which threads of that name were made.
// So one thread is always set against one, however many share a name.
func WithCounterparts(selection protocol.Selection, from, to *store.Recording) protocol.Selection {
	if len(selection.Threads) == 0 {
		return selection
	}
	selected, ours, theirs := selection.Threads, threadsByName(from, selection.Threads, from), threadsByName(to, selection.Threads, from)
	selection.Threads, selection.ThreadNames = nil, slices.Clone(selection.ThreadNames)
	isSelected := make([]bool, from.Threads.Len())
	for _, id := range selected {
		if int(id) < len(isSelected) {
			isSelected[id] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		var places []int
		for place, id := range ours[name] {
			if isSelected[id] {
				places = append(places, place)
			}
		}
		others := theirs[name]
		switch {
		case len(places) == len(ours[name]) || len(places) >= len(others):
			selection.ThreadNames = append(selection.ThreadNames, name)
		case places[len(places)-1] >= len(others):
			selection.Threads = append(selection.Threads, others[len(others)-len(places):]...)
		default:
			for _, place := range places {
				selection.Threads = append(selection.Threads, others[place])
			}
		}
	}
	return selection
}

// threadsByName lists the threads of rec that are named like the given ones of another recording, oldest first.
func threadsByName(rec *store.Recording, like []protocol.ThreadID, other *store.Recording) map[string][]protocol.ThreadID {
	byName := map[string][]protocol.ThreadID{}
	for _, id := range like {
		byName[other.Threads.At(id).Name] = nil
	}
	for id := protocol.ThreadID(1); int(id) < rec.Threads.Len(); id++ {
		name := rec.Threads.At(id).Name
		if ids, wanted := byName[name]; wanted {
			byName[name] = append(ids, id)
		}
	}
	for _, ids := range byName {
		slices.SortFunc(ids, func(a, b protocol.ThreadID) int {
			x, y := rec.Threads.At(a), rec.Threads.At(b)
			return cmp.Or(cmp.Compare(x.JVM, y.JVM), cmp.Compare(x.JavaID, y.JavaID), cmp.Compare(x.OSID, y.OSID))
		})
	}
	return byName
}
