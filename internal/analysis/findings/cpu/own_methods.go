package cpu

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
)

// ownMethods numbers the application's methods, as names are slow to compare for each frame. Overloads share a number.
type ownMethods struct {
	p    *rule.Probe
	code *origin.Code

	places   []origin.Place // by number
	lastSeen []int          // by number: the latest stack that had it, counted from one
	numbers  map[origin.Place]int32
	byMethod []int32 // by MethodID: one more than the number, notOwn or unknown
	stacks   int
}

const unknown, notOwn = 0, -1

// eachPath visits the application's methods in each stack from its entry point on, each once, the outermost first.
func (o *ownMethods) eachPath(f *profile, visit func(methods []int32, index int)) {
	var path store.Path
	var methods []int32
	o.byMethod = append(o.byMethod, make([]int32, len(o.p.Rec.Stacks.Methods)-len(o.byMethod))...)
	for i, w := range f.stacks {
		_, entry := o.code.Entry(w.stack)
		path.MoveTo(&o.p.Rec.Stacks, w.stack)
		methods, o.stacks = methods[:0], o.stacks+1
		for _, id := range path.IDs[max(slices.Index(path.IDs, entry), 0):] {
			number := o.byMethod[o.p.Rec.Stacks.Node(id).Method] - 1
			if number == unknown-1 {
				number = o.numberAt(id)
			}
			if number >= 0 && o.lastSeen[number] != o.stacks {
				methods, o.lastSeen[number] = append(methods, number), o.stacks
			}
		}
		visit(methods, i)
		if i%stepEvery == 0 {
			o.p.Keep(pace.Step(o.p.Ctx))
		}
	}
}

// numberAt is negative if the frame is not the application's.
func (o *ownMethods) numberAt(frame store.StackID) int32 {
	method := o.p.Rec.Stacks.Node(frame).Method
	o.byMethod[method] = notOwn
	if o.code.Owner(method).Kind == origin.Application && !o.code.IsGenerated(method) {
		o.byMethod[method] = 1 + o.numberOf(o.code.Place(frame).AnyLine())
	}
	return o.byMethod[method] - 1
}

func (o *ownMethods) numberOf(place origin.Place) int32 {
	number, known := o.numbers[place]
	if !known {
		number = int32(len(o.places))
		o.numbers[place], o.places, o.lastSeen = number, append(o.places, place), append(o.lastSeen, 0)
	}
	return number
}
