package events

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

const deepestCategory = 4

func categories(t *protocol.EventType) []string {
	path := t.Category[:min(len(t.Category), deepestCategory)]
	switch {
	case t.Custom:
		return append([]string{"Custom events"}, path...)
	case len(path) == 0:
		return []string{"Other"}
	default:
		return path
	}
}

func keyOf(path []string) string { return strings.Join(path, "\x00") }

// inTreeOrder puts the application's types first, and a category's types before its subcategories.
func inTreeOrder(a, b *protocol.EventType) int {
	switch {
	case a.Custom && !b.Custom:
		return -1
	case b.Custom && !a.Custom:
		return 1
	}
	// A label that starts with a sign comes after those that start with a letter.
	word := func(t *protocol.EventType) string {
		if word := strings.ToLower(title(t)); word >= "a" {
			return word
		}
		return "~" + title(t)
	}
	if order := slices.Compare(categories(a), categories(b)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(word(a), word(b)), cmp.Compare(a.Name, b.Name))
}

// firstType returns the type to open on: the application's first, or else the most frequent.
func firstType(types []protocol.EventType) (first *protocol.EventType) {
	for i := range types {
		switch t := &types[i]; {
		case t.Count == 0:
		case first == nil, t.Custom && inTreeOrder(t, first) < 0, !first.Custom && t.Count > first.Count:
			first = t
		}
	}
	return first
}

// ordered returns the indexes of types in the order of the tree, each name once.
func ordered(types []protocol.EventType) (indexes []int) {
	for i := range types {
		if i == 0 || types[i].Name != types[i-1].Name {
			indexes = append(indexes, i)
		}
	}
	slices.SortFunc(indexes, func(a, b int) int { return inTreeOrder(&types[a], &types[b]) })
	return indexes
}

// bestMatch returns the row of the type that a search most likely means, or -1.
func bestMatch(rows []treeRow, search string) int {
	best, bestRank := -1, 0
	for i := range rows {
		if t := rows[i].eventType; t != nil && matchRank(t, search) > bestRank {
			best, bestRank = i, matchRank(t, search)
		}
	}
	return best
}

// matchRank prefers a whole name, then its start, then a word's start, and among those a type with events.
// A type that matches only by its category comes last.
func matchRank(t *protocol.EventType, search string) int {
	search = strings.ToLower(strings.TrimSpace(search))
	name, label := strings.ToLower(t.Name), strings.ToLower(t.Label)
	short := name[strings.LastIndexByte(name, '.')+1:]
	rank := 1
	switch {
	case search == name || search == short || search == label:
		rank = 5
	case strings.HasPrefix(short, search) || strings.HasPrefix(label, search):
		rank = 4
	case strings.Contains(" "+label, " "+search):
		rank = 3
	case strings.Contains(name+" "+label, search):
		rank = 2
	}
	if t.Count > 0 {
		return 2*rank + 1
	}
	return 2 * rank
}
