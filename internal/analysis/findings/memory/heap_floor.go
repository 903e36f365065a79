package memory

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
)

// A floor is the level that the heap never came back below.
type floor struct {
	rule.Rise
	steady bool
	// proven says that the old generation was collected near its end. Otherwise a rise may be garbage that waits there.
	proven bool
}

// floorOf looks for a steady rise throughout, and then for one in the second half, after a warm-up or a change.
func floorOf(collections []javaheap.Collection) floor {
	all := slices.DeleteFunc(slices.Clone(collections), func(c javaheap.Collection) bool { return !c.After.IsNumber() })
	slices.SortStableFunc(all, func(a, b javaheap.Collection) int { return cmp.Compare(a.End, b.End) })
	whole := floorThrough(all)
	if whole.steady || len(all) < 8 {
		return whole
	}
	middle := (all[0].End + all[len(all)-1].End) / 2
	late := floorThrough(slices.DeleteFunc(all, func(c javaheap.Collection) bool { return c.End < middle }))
	if late.steady && late.proven {
		return late
	}
	return whole
}

func floorThrough(all []javaheap.Collection) (f floor) {
	if len(all) < 4 {
		return f
	}
	all, f.proven = toLastOldCollection(all)
	// Going back in time, each new low is a point of the floor.
	var lows []rule.Reading
	for _, c := range slices.Backward(all) {
		if lows == nil || c.After.Int() < lows[len(lows)-1].Value {
			lows = append(lows, rule.Reading{At: c.End, Value: c.After.Int()})
		}
	}
	slices.Reverse(lows)
	f.From, f.To = rule.Reading{At: all[0].End, Value: lows[0].Value}, lows[len(lows)-1]
	f.steady = len(lows) >= 4 && f.Growth() >= max(8*rule.MiB, f.From.Value/10)
	// A JVM that warms up, or a cache that fills, levels off. A leak adds to each third.
	before := f.From.Value
	for third := range int64(3) {
		level := levelAt(lows, f.From.At+f.Span().Length()*(third+1)/3)
		f.steady = f.steady && level-before >= f.Growth()/8
		before = level
	}
	return f
}

// toLastOldCollection leaves out what was promoted after the old generation was last collected, if that was in the second half.
func toLastOldCollection(all []javaheap.Collection) (kept []javaheap.Collection, found bool) {
	// What a concurrent cycle of G1 finds is freed by the mixed collections after it.
	const mixed = 8
	middle := (all[0].End + all[len(all)-1].End) / 2
	for i := len(all) - 1; all[i].End > middle; i-- {
		if all[i].IsYoung() || all[i].Name == "G1Old" && i+2 >= len(all) {
			continue
		}
		lowest := i
		for next := i + 1; all[i].Name == "G1Old" && next < min(i+mixed, len(all)); next++ {
			if all[next].After.Int() < all[lowest].After.Int() {
				lowest = next
			}
		}
		return all[:lowest+1], true
	}
	return all, false
}

// levelAt reads a line through some readings.
func levelAt(readings []rule.Reading, at int64) int64 {
	next := slices.IndexFunc(readings, func(r rule.Reading) bool { return r.At >= at })
	switch next {
	case -1:
		return readings[len(readings)-1].Value
	case 0:
		return readings[0].Value
	}
	step := rule.Rise{From: readings[next-1], To: readings[next]}
	return step.From.Value + int64(float64(step.Growth())*rule.Ratio(at-step.From.At, step.Span().Length()))
}
