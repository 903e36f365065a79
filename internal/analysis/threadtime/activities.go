package threadtime

import "github.com/jfrscope/jfrscope/internal/analysis/store"

// activities keeps each distinct Activity of a window once. There are far fewer than stacks.
type activities struct {
	all    []*Activity
	byHint map[hint][]int32
}

// A hint tells most activities apart, and is much quicker to hash than their texts.
type hint struct {
	site, call, entry store.MethodID
	line              int32
	shapeBits         uint32 // what numberOf makes of all but the stack
}

func (t *activities) numberOf(a *Activity, h hint) int32 {
	alike := t.byHint[h]
	for _, number := range alike {
		if *t.all[number] == *a {
			return number
		}
	}
	if t.byHint == nil {
		t.byHint = map[hint][]int32{}
	}
	number := int32(len(t.all))
	t.all, t.byHint[h] = append(t.all, new(*a)), append(alike, number)
	return number
}
