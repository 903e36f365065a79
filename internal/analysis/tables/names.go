package tables

import (
	"slices"
	"strings"
)

// A Name is what a table is asked for by, and its title.
type Name struct{ ID, Title string }

// Names lists the tables in the order of their ids.
func Names() (names []Name) {
	for _, p := range pages {
		for _, b := range p.blocks {
			for _, t := range b.tables {
				names = append(names, Name{t.id, t.title})
			}
		}
	}
	slices.SortFunc(names, func(a, b Name) int { return strings.Compare(a.ID, b.ID) })
	return names
}
