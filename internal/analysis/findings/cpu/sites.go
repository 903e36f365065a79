package cpu

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/numbering"
	"github.com/jfrscope/jfrscope/internal/pace"
)

// sites says which line answers for each stack of a profile. There are far fewer of them than stacks.
type sites struct {
	all     []site
	ofStack []int32 // by index in profile.stacks
}

// A site is a line, and what it calls. The line is zero for the JVM's own threads,
// which a profiler samples too, and for the framework's work under a filter.
type site struct {
	call
	ends bool // the stack does, at that line
}

// A call is a line, and the method that it calls, which is zero for the line's own work.
type call struct{ line, callee origin.Place }

func (f *profile) sitesOf(p *rule.Probe) *sites {
	if f.sites != nil {
		return f.sites
	}
	code, stacks := p.Origin(), &p.Rec.Stacks
	found := &sites{ofStack: make([]int32, len(f.stacks))}
	var lines, calls numbering.Table
	for i, w := range f.stacks {
		at := code.Site(w.stack)
		frame, callee := stacks.Node(at.Frame), uint64(0)
		if at.Call != store.NoStack {
			callee = 1 + uint64(stacks.Node(at.Call).Method)
		}
		number := calls.Add(uint64(lines.Add(uint64(frame.Method)<<32|uint64(frame.Line())))<<32 | callee)
		if number == len(found.all) {
			found.all = append(found.all, newSite(code, at))
		}
		found.ofStack[i] = int32(number)
		if i%stepEvery == 0 {
			p.Keep(pace.Step(p.Ctx))
		}
	}
	f.sites = found
	return found
}

func newSite(code *origin.Code, at origin.Site) site {
	s := site{call{code.Place(at.Frame), code.Place(at.Call).AnyLine()}, at.Call == store.NoStack}
	if s.line.Class == "" || code.HandsOn(at) {
		s.line = origin.Place{}
	}
	return s
}

// at takes an index in profile.stacks.
func (s *sites) at(index int) *site { return &s.all[s.ofStack[index]] }
