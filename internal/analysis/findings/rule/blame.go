package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/numbering"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Origin says whose code each frame is. If that cannot be worked out, the rule ends here, and cannot tell.
func (p *Probe) Origin() *origin.Code {
	if p.runner.code == nil {
		code, err := origin.Of(p.Ctx, p.Rec)
		if err != nil {
			panic(err)
		}
		p.runner.code = code
	}
	return p.runner.code
}

// A Blame is the application's method that most of some events came from. The zero Blame is none.
type Blame struct {
	Place         origin.Place  // with the line of Stack
	Stack         store.StackID // its heaviest
	Weight, Total int64         // its own, and that of all the events
}

// Site returns "Cart.add:57", or "" if nothing is blamed.
func (b Blame) Site() string { return Quoted(b.Place.String()) }

// Method returns "Cart.add", or "" if nothing is blamed.
func (b Blame) Method() string { return Quoted(b.Place.Short()) }

// Subject returns "shop.Cart.add", or "" if nothing is blamed.
func (b Blame) Subject() string { return Quoted(b.Place.Name()) }

// Stacks sums weights by stack, in the order in which they come.
type Stacks struct {
	all     []weighedStack
	numbers numbering.Table
}

type weighedStack struct {
	stack  store.StackID
	weight int64
}

// Add adds to the weight of a stack.
func (s *Stacks) Add(stack store.StackID, weight int64) {
	number := s.numbers.Add(uint64(stack))
	if number == len(s.all) {
		s.all = numbering.Append(s.all, weighedStack{stack: stack})
	}
	s.all[number].weight += weight
}

// Join adds other's weights.
func (s *Stacks) Join(other *Stacks) {
	for _, w := range other.all {
		s.Add(w.stack, w.weight)
	}
}

// Only returns the stacks that meet a condition.
func (s *Stacks) Only(keep func(store.StackID) bool) *Stacks {
	kept := new(Stacks)
	for _, w := range s.all {
		if keep(w.stack) {
			kept.Add(w.stack, w.weight)
		}
	}
	return kept
}

// Map moves each stack's weight to another stack, such as one of its callers.
func (s *Stacks) Map(to func(store.StackID) store.StackID) *Stacks {
	moved := new(Stacks)
	for _, w := range s.all {
		moved.Add(to(w.stack), w.weight)
	}
	return moved
}

// Total returns the sum of all weights.
func (s *Stacks) Total() (total int64) {
	for _, w := range s.all {
		total += w.weight
	}
	return total
}

// Blame returns the method under which the stacks weigh most.
func (p *Probe) Blame(stacks *Stacks) Blame {
	if len(stacks.all) == 0 {
		return Blame{}
	}
	code := p.Origin()
	var blames []Blame
	var heaviest []int64 // of each blame's stacks
	index := map[origin.Place]int{}
	for _, w := range stacks.all {
		place := code.Place(code.Site(w.stack).Frame)
		if place.IsZero() {
			continue
		}
		i, known := index[place.AnyLine()]
		if !known {
			i = len(blames)
			index[place.AnyLine()] = i
			blames, heaviest = append(blames, Blame{Place: place, Stack: w.stack}), append(heaviest, w.weight)
		}
		blames[i].Weight += w.weight
		if w.weight > heaviest[i] {
			blames[i].Place, blames[i].Stack, heaviest[i] = place, w.stack, w.weight
		}
	}
	if blames == nil {
		return Blame{}
	}
	worst := slices.MaxFunc(blames, func(a, b Blame) int { return cmp.Compare(a.Weight, b.Weight) })
	worst.Total = stacks.Total()
	return worst
}

// Under returns those of the stacks that a blame's method is to blame for.
func (p *Probe) Under(stacks *Stacks, b Blame) *Stacks {
	code := p.Origin()
	return stacks.Only(func(stack store.StackID) bool {
		return code.Place(code.Site(stack).Frame).AnyLine() == b.Place.AnyLine()
	})
}

// StacksOf counts the events that match a filter, by stack.
func (p *Probe) StacksOf(events []string, where string) *Stacks {
	p.declare(Ask{Events: events, Where: where})
	stacks := new(Stacks)
	p.Keep(query.ScanWhere(p.Ctx, p.Rec, store.Scope{Selection: p.Selection, Types: events, Stacks: true}, where, func(b *store.Batch) error {
		for _, row := range b.Rows {
			stacks.Add(b.StackAt(row), 1)
		}
		return nil
	}))
	return stacks
}

// Sampled counts the samples of some kinds of profile, by stack.
func (p *Probe) Sampled(kinds ...string) *Stacks {
	return p.SampledIf(func(store.StackID) bool { return true }, kinds...)
}

// SampledIf is Sampled for the stacks that pass a test, which is asked for each sample and should be quick.
func (p *Probe) SampledIf(passes func(store.StackID) bool, kinds ...string) *Stacks {
	stacks := new(Stacks)
	for _, kind := range kinds {
		p.scan(kind, func(b *store.Batch, row int32, _ int64) {
			if passes(b.StackAt(row)) {
				stacks.Add(b.StackAt(row), b.Count(row))
			}
		})
	}
	return stacks
}

// Weights sums a kind of profile by stack.
func (p *Probe) Weights(kind string) *Stacks {
	stacks := new(Stacks)
	p.scan(kind, func(b *store.Batch, row int32, weight int64) { stacks.Add(b.StackAt(row), weight) })
	return stacks
}

func (p *Probe) scan(kind string, visit func(b *store.Batch, row int32, weight int64)) {
	source := p.Source(kind)
	scan := source.Scan
	if source.ScanFolded != nil {
		scan = source.ScanFolded
	}
	p.Keep(scan(func(b *store.Batch, weight func(int32) int64) error {
		for _, row := range b.Rows {
			visit(b, row, weight(row))
		}
		return nil
	}))
}

// Through returns a test for the stacks that pass through a method whose name, such
// as "java.util.HashMap.put", starts in one of the given ways.
func (p *Probe) Through(starts ...string) func(store.StackID) bool {
	stacks := &p.Rec.Stacks
	return stacks.NewFrameSearch(func(frame store.StackID) bool {
		method := &stacks.Methods[stacks.Node(frame).Method]
		name := strings.ReplaceAll(method.Class, "/", ".") + "." + method.Name
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
	}).Any
}

// Blaming shows a blame's stack on the card, and makes its method the subject.
func (p *Probe) Blaming(o Outcome, b Blame) Outcome {
	if b.Place.IsZero() {
		return o
	}
	return o.About(b.Subject()).WithStack(p.Stack(b.Stack))
}

// In leads to a blame's method in a kind of profile.
func (b Blame) In(kind, label string) protocol.Evidence {
	return protocol.Evidence{Label: label, Profile: kind, Method: b.Place.Name()}
}
