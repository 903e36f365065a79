package memory

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A survivor is a sampled object that was still alive at the last dump.
type survivor struct {
	class   string
	stack   store.StackID
	holders []javaheap.Holder
	eighth  int // of the time in question, in which it was allocated
}

// A group is survivors that have a field or a site in common.
type group struct {
	holder  javaheap.Holder
	members []*survivor
	eighths uint8 // a bit for each in which one of them was allocated
	depth   int   // the sum of how far the field is from them
}

func (g *group) add(s *survivor, depth int) {
	if len(g.members) == 0 || g.members[len(g.members)-1] != s {
		g.members = append(g.members, s)
		g.eighths |= 1 << s.eighth
		g.depth += depth
	}
}

func (g *group) spread() int { return bits.OnesCount8(g.eighths) }

// A suspect is what probably leaks. What leaks is allocated all through a rise, and buffers that are merely old are not.
type suspect struct {
	field, through string // the application's field that holds it, and a library's that is nearer to it
	class          string
	site           rule.Blame
	count, of      int64 // survivors
	spread         int   // in how many eighths of the time they were allocated
	searched       bool  // the JVM looked for paths to GC roots
}

func (s *suspect) isSteady() bool { return s.count >= 4 && 4*s.count >= s.of && s.spread >= 4 }

func suspectOf(p *rule.Probe, during protocol.Range) (s suspect) {
	survivors := survivorsOf(p, during)
	s.of = int64(len(survivors))
	s.searched = slices.ContainsFunc(survivors, func(o *survivor) bool { return o.holders != nil })
	best, nearest := holdingField(p, survivors)
	if best != nil {
		s.field = rule.Quoted(best.holder.Name())
		if nearest != best {
			s.through = rule.Quoted(nearest.holder.Name())
		}
	} else {
		best = commonSite(p, survivors)
	}
	if best == nil {
		return s
	}
	s.count, s.spread = int64(len(best.members)), best.spread()
	stacks, classes, most := new(rule.Stacks), map[string]int{}, 0
	for _, member := range best.members {
		stacks.Add(member.stack, 1)
		classes[member.class]++
		if classes[member.class] > most {
			s.class, most = member.class, classes[member.class]
		}
	}
	s.site = p.Blame(stacks)
	return s
}

func survivorsOf(p *rule.Probe, during protocol.Range) (survivors []*survivor) {
	class, allocated := filter.NewPath(p.Rec, "object|objectClass"), filter.NewPath(p.Rec, "allocationTime|startTime")
	p.Keep(p.Within(protocol.Range{}).Source("leak").Scan(func(b *store.Batch, _ func(int32) int64) error {
		events, err := b.Events()
		classes, classErr := class.Bind(b)
		times, timeErr := allocated.Bind(b)
		if err := cmp.Or(err, classErr, timeErr); err != nil {
			return err
		}
		for _, row := range b.Rows {
			at := times.At(row).Int()
			if at >= during.From && at < during.To {
				survivors = append(survivors, &survivor{
					class: rule.Name(classes.At(row)), stack: pastConstructors(p, b.StackAt(row)),
					holders: javaheap.Holders(events.At(int(row))),
					eighth:  min(int(8*rule.Ratio(at-during.From, during.Length())), 7),
				})
			}
		}
		return nil
	}))
	return survivors
}

// pastConstructors goes up to the code that made an object, from the constructor that made a part of it.
func pastConstructors(p *rule.Probe, stack store.StackID) store.StackID {
	tree := &p.Rec.Stacks
	for tree.Node(stack).Parent != store.NoStack && p.Rec.Stacks.Methods[tree.Node(stack).Method].Name == "<init>" {
		stack = tree.Node(stack).Parent
	}
	return stack
}

// grouping makes groups in the order in which they come.
type grouping[K comparable] struct {
	all   []*group
	byKey map[K]*group
}

func (g *grouping[K]) of(key K) *group {
	if g.byKey[key] == nil {
		if g.byKey == nil {
			g.byKey = map[K]*group{}
		}
		g.byKey[key] = new(group)
		g.all = append(g.all, g.byKey[key])
	}
	return g.byKey[key]
}

func (g *grouping[K]) widest() *group {
	if g.all == nil {
		return nil
	}
	return slices.MaxFunc(g.all, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.spread(), b.spread()), cmp.Compare(len(a.members), len(b.members)))
	})
}

// holdingField returns the field that holds the survivors whose ages spread widest. Fields further up hold them too, so it
// takes the nearest that is the application's, and the nearest of all. A field of one object, such as a map, goes before one of many.
func holdingField(p *rule.Probe, survivors []*survivor) (own, nearest *group) {
	const ofManyObjects = javaheap.LongestPath
	var fields grouping[javaheap.Holder]
	for _, s := range survivors {
		for depth, holder := range s.holders {
			if !holder.Static && p.Origin().OwnerOfClass(holder.Class).Kind == origin.Runtime && !isThreadLocals(holder) {
				continue
			}
			anyObject := javaheap.Holder{Class: holder.Class, Field: holder.Field}
			fields.of(holder).holder, fields.of(anyObject).holder = holder, anyObject
			fields.of(holder).add(s, depth)
			fields.of(anyObject).add(s, depth+ofManyObjects)
		}
	}
	widest := fields.widest()
	if widest == nil || len(widest.members) < 2 {
		return nil, nil
	}
	nearer := func(g, other *group) bool {
		return other == nil || g.depth*len(other.members) < other.depth*len(g.members)
	}
	for _, g := range fields.all {
		if g.spread() < widest.spread()-1 || 10*len(g.members) < 7*len(widest.members) {
			continue
		}
		if nearer(g, nearest) {
			nearest = g
		}
		if p.Origin().OwnerOfClass(g.holder.Class).Kind == origin.Application && nearer(g, own) {
			own = g
		}
	}
	// The application's field of many objects is part of what leaks, if another's field of one object holds them all.
	if own == nil || own.holder.Address == 0 && nearest.holder.Address != 0 {
		own = nearest
	}
	return own, nearest
}

func isThreadLocals(holder javaheap.Holder) bool {
	return holder.Name() == "java.lang.Thread.threadLocals"
}

// commonSite leaves out survivors without a stack: objects of one class need have nothing else in common.
func commonSite(p *rule.Probe, survivors []*survivor) *group {
	var sites grouping[origin.Place]
	for _, s := range survivors {
		code := p.Origin()
		place := code.Place(code.Site(s.stack).Frame).AnyLine()
		if place.IsZero() && code.OwnerOfClass(s.class).Kind != origin.Runtime {
			place.Class = s.class
		}
		if place != (origin.Place{}) {
			sites.of(place).add(s, 0)
		}
	}
	return sites.widest()
}

// describe names the suspect on a card.
func (s *suspect) describe(p *rule.Probe, o rule.Outcome) rule.Outcome {
	o = p.Blaming(o, s.site)
	some := units.Count(s.count) + " of the " + units.Plural(s.of, "sampled object")
	if s.field != "" {
		o = o.About(s.field).Because("%s keeps %s from that time alive.", s.field, some).Because("It holds them through %s.", s.through)
	} else {
		o = o.Because("%s that stayed alive from that time have one source.", some)
	}
	if s.site.Weight == 0 {
		return o.Because("They are chiefly %s.", s.class)
	}
	return o.Because("They are chiefly %s from %s.", s.class, s.site.Site())
}
