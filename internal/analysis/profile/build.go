package profile

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A profile is a finished call tree, and what it was made from.
type profile struct {
	tree       *tree
	table      *symbols
	naming     naming
	coarseness coarseness
	mostNodes  int
	isCompared bool // a second side will be added to the tree
	sides      [2]side
	summary    protocol.ProfileSummary
	comparison *comparison // nil without a baseline
	symbolSums sums
	restored   []int64 // by node: the part of its total in stacks that were put back; nil if none were
}

// A side is the samples behind one of the two weights of a tree.
type side struct {
	namer   *namer
	samples []sample
}

func (p *profile) addSide(ctx context.Context, which int, g *gathered) error {
	names, err := readyNamer(ctx, g.rec, p.table, p.naming)
	if err != nil {
		return err
	}
	p.sides[which] = side{namer: names, samples: g.samples}
	return p.insertSamples(ctx, g.samples, names, which)
}

// readyNamer is namerOf for a naming that may have to know whose code is whose.
func readyNamer(ctx context.Context, rec *store.Recording, table *symbols, how naming) (*namer, error) {
	names := namerOf(rec, table, how)
	if how.myCode && names.runs == nil {
		code, err := origin.Of(ctx, rec)
		if err != nil {
			return nil, err
		}
		names.runs = cmp.Or(names.runs, newRunFolder(code))
	}
	return names, nil
}

// recent holds the latest profiles: zooming, searching and the method table all
// come back to the same one.
type recent struct {
	keys     []recentKey
	profiles []*profile
}

type recentKey struct {
	spec     string
	baseline *symbols // stands for the baseline's recording, without keeping it alive
}

const recentProfiles, recentNodes = 8, 100_000

func (r *recent) keep(key recentKey, p *profile) {
	r.keys, r.profiles = slices.Insert(r.keys, 0, key), slices.Insert(r.profiles, 0, p)
	for i, nodes := 1, len(p.tree.edges); i < len(r.keys); i++ {
		nodes += len(r.profiles[i].tree.edges)
		if nodes > recentNodes || i == recentProfiles {
			r.keys, r.profiles = r.keys[:i], slices.Delete(r.profiles, i, len(r.profiles))
		}
	}
}

// load returns the profile of a spec.
func load(ctx context.Context, open store.Slots, spec protocol.ProfileSpec) (*profile, error) {
	rec, err := open.Get(spec.Selection.Slot)
	if err != nil {
		return nil, err
	}
	key := recentKey{spec: string(protocol.Marshal(spec))}
	var other *store.Recording
	if spec.Baseline != nil {
		other, err = open.Get(spec.Baseline.Selection.Slot)
		if err != nil {
			return nil, err
		}
		key.baseline = symbolsOf(other)
	}
	type memo struct{}
	cache := store.Memo(rec, memo{}, func() *recent { return &recent{} })
	if i := slices.Index(cache.keys, key); i >= 0 {
		return cache.profiles[i], nil
	}
	for _, coarse := range coarsenesses {
		p, err := build(ctx, rec, other, spec, coarse)
		if err == nil {
			cache.keep(key, p)
		}
		if !errors.Is(err, errTooLarge) {
			return p, err
		}
	}
	return nil, errTooLarge
}

func build(ctx context.Context, rec, other *store.Recording, spec protocol.ProfileSpec, coarse coarseness) (*profile, error) {
	k, err := kindOf(ctx, rec, &spec)
	if err != nil {
		return nil, err
	}
	p := &profile{
		table: symbolsOf(rec), naming: naming{granularity: spec.Granularity, raw: spec.Raw, myCode: spec.MyCode},
		coarseness: coarse, mostNodes: mostNodes(rec), isCompared: other != nil,
	}
	if other != nil && other != rec {
		p.mostNodes += mostNodes(other)
	}
	main, err := gather(ctx, rec, p.table, k, spec)
	if err != nil {
		return nil, err
	}
	if err := p.addSide(ctx, now, main); err != nil {
		return nil, err
	}
	p.summary, err = main.summarize(ctx, k)
	if err != nil {
		return nil, err
	}
	coarse.explain(&p.summary)
	p.summary.Truncated = p.truncatedWeight()
	if p.summary.Truncated > 0 {
		p.summary.Notes = append(p.summary.Notes, units.Share(p.summary.Truncated, p.summary.Gathered)+" in truncated stacks")
	}
	for _, s := range main.samples {
		if s.restored {
			p.summary.Restored += s.weight
		}
	}
	if p.summary.Restored > 0 {
		p.summary.Notes = append(p.summary.Notes, units.Share(p.summary.Restored, p.summary.Gathered)+" put back under inferred callers")
	}
	if other != nil {
		if err := p.compare(ctx, main, other, k); err != nil {
			return nil, err
		}
	}
	for _, transform := range spec.Transforms {
		var moved []nodeID
		p.tree, moved = reshape(p.tree, p.table, transform)
		p.sides[now].follow(moved)
		p.sides[before].follow(moved)
		if err := pace.Step(ctx); err != nil {
			return nil, err
		}
	}
	p.tree.finish(p.table, k.ofThreads)
	p.sumRestored()
	p.summary.Total, p.summary.BaseTotal = p.tree.total[root][now], p.tree.total[root][before]
	return p, nil
}

// follow keeps the samples at their nodes as a tree is reshaped.
func (s side) follow(moved []nodeID) {
	for i := range s.samples {
		if node := s.samples[i].node; node != dropped {
			s.samples[i].node = moved[node]
		}
	}
}

func (p *profile) truncatedWeight() (weight int64) {
	marker, below := p.sides[now].namer.symbolOf(store.TruncatedMethod), make([]bool, len(p.tree.edges))
	for id, e := range p.tree.edges {
		below[id] = below[e.parent] || e.symbol == marker
		if below[id] {
			weight += p.tree.self[id][now]
		}
	}
	return weight
}

func (p *profile) sumRestored() {
	if p.summary.Restored == 0 {
		return
	}
	p.restored = make([]int64, len(p.tree.edges))
	for _, s := range p.sides[now].samples {
		if s.restored && s.node != dropped {
			p.restored[s.node] += s.weight
		}
	}
	for id := len(p.restored) - 1; id > 0; id-- {
		p.restored[p.tree.edges[id].parent] += p.restored[id]
	}
}
