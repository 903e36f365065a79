package profile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Methods answers with a window of the table of symbols.
func Methods(ctx context.Context, open store.Slots, q protocol.MethodTable) (protocol.MethodRows, error) {
	p, err := load(ctx, open, q.Spec)
	if err != nil {
		return protocol.MethodRows{}, err
	}
	matches, complaint := p.table.matching(q.Search)
	sums := p.bySymbol()
	ids := sums.present(matches)
	p.sort(ids, sums, q.Order)
	if q.Reversed {
		slices.Reverse(ids)
	}
	answer := protocol.MethodRows{Summary: p.summary, Count: len(ids), SearchError: complaint}
	ids = ids[min(max(q.Offset, 0), len(ids)):]
	if q.Limit > 0 {
		ids = ids[:min(q.Limit, len(ids))]
	}
	answer.Rows = p.rows(ids, sums)
	return answer, nil
}

// sums has weights by symbolID.
type sums struct{ self, total []weights }

func (p *profile) sumBy(symbolOf func(nodeID) symbolID) (s sums) {
	s.self, s.total = p.tree.sumOnce(len(p.table.list), func(id nodeID) int { return int(symbolOf(id)) })
	return s
}

func (p *profile) bySymbol() sums {
	if p.symbolSums.total == nil {
		p.symbolSums = p.sumBy(func(id nodeID) symbolID { return p.tree.edges[id].symbol })
	}
	return p.symbolSums
}

// has reports whether a symbol is in any stack.
func (p *profile) has(symbol symbolID) bool {
	totals := p.bySymbol().total
	return symbol != noSymbol && int(symbol) < len(totals) && totals[symbol] != weights{}
}

func (s sums) present(matches []bool) (ids []symbolID) {
	for id, total := range s.total {
		if total != (weights{}) && (matches == nil || matches[id]) {
			ids = append(ids, symbolID(id))
		}
	}
	return ids
}

func (p *profile) sort(ids []symbolID, s sums, order protocol.MethodOrder) {
	ranks := make([]float64, len(s.total))
	for _, id := range ids {
		switch self, total := s.self[id], s.total[id]; order {
		case protocol.BySelf:
			ranks[id] = float64(self[now])
		case protocol.ByTotalWeight:
			ranks[id] = float64(total[now])
		case protocol.BySelfChange:
			ranks[id] = p.comparison.change(self)
		case protocol.ByTotalChange:
			ranks[id] = p.comparison.change(total)
		case protocol.ByLargestChange:
			// What is within the noise ranks below zero, largest first all the same.
			ranks[id] = p.comparison.prominence(total)
			if !p.comparison.significant(total) {
				ranks[id] = -1 / ranks[id]
			}
		case protocol.ByName:
		}
	}
	slices.SortFunc(ids, func(a, b symbolID) int {
		switch {
		case ranks[a] != ranks[b]:
			return cmp.Compare(ranks[b], ranks[a])
		case order != protocol.ByName && s.total[a][now] != s.total[b][now]:
			return cmp.Compare(s.total[b][now], s.total[a][now])
		}
		x, y := &p.table.list[a], &p.table.list[b]
		return cmp.Or(strings.Compare(x.Name, y.Name), strings.Compare(x.Key, y.Key))
	})
}

func (p *profile) rows(ids []symbolID, s sums) []protocol.MethodRow {
	rows := make([]protocol.MethodRow, len(ids))
	for i, id := range ids {
		self, total := s.self[id], s.total[id]
		rows[i] = protocol.MethodRow{
			Symbol: p.table.list[id], Self: self[now], Total: total[now], BaseSelf: self[before], BaseTotal: total[before],
			Significant: p.comparison.significant(total), SelfSignificant: p.comparison.significant(self),
		}
	}
	return rows
}

// Detail answers with one symbol's callers, callees and lines.
func Detail(ctx context.Context, open store.Slots, q protocol.MethodDetail) (protocol.MethodFacts, error) {
	p, err := load(ctx, open, q.Spec)
	if err != nil {
		return protocol.MethodFacts{}, err
	}
	facts, symbol := protocol.MethodFacts{Summary: p.summary}, p.table.find(q.Key)
	all := p.bySymbol()
	if symbol == noSymbol {
		return facts, nil
	}
	facts.Row.Symbol = p.table.list[symbol]
	if int(symbol) < len(all.total) {
		facts.Row = p.rows([]symbolID{symbol}, all)[0]
	}
	edges := p.tree.edges
	facts.Callers = p.neighbours(func(id nodeID) symbolID {
		if e := edges[id]; e.symbol == symbol && e.parent != root {
			return edges[e.parent].symbol
		}
		return noSymbol
	})
	facts.Callees = p.neighbours(func(id nodeID) symbolID {
		if e := edges[id]; edges[e.parent].symbol == symbol {
			return e.symbol
		}
		return noSymbol
	})
	if facts.Row.Total > 0 {
		p.splitByLine(symbol, &facts)
	}
	return facts, nil
}

func (p *profile) neighbours(symbolOf func(nodeID) symbolID) []protocol.MethodRow {
	s := p.sumBy(symbolOf)
	ids := s.present(nil)
	p.sort(ids, s, protocol.ByTotalWeight)
	return p.rows(ids, s)
}

// splitByLine goes back to the recorded frames, since the tree has no lines.
func (p *profile) splitByLine(symbol symbolID, facts *protocol.MethodFacts) {
	holds := make([]bool, len(p.tree.edges))
	for id := 1; id < len(holds); id++ {
		holds[id] = holds[p.tree.edges[id].parent] || p.tree.edges[id].symbol == symbol
	}
	main := p.sides[now]
	stacks := main.namer.stacks
	innermost := make([]store.StackID, stacks.Len())
	for id := store.StackID(1); int(id) < stacks.Len(); id++ {
		innermost[id] = innermost[stacks.Node(id).Parent]
		if main.namer.symbolOf(stacks.Node(id).Method) == symbol {
			innermost[id] = id
		}
	}
	byLine := map[int]int{}
	for _, s := range main.samples {
		if s.node == dropped || !holds[s.node] || innermost[s.stack] == store.NoStack {
			continue
		}
		frame := stacks.Node(innermost[s.stack])
		facts.Kinds[frame.Kind()] += s.weight
		if p.naming.granularity != protocol.Methods {
			continue
		}
		at, ok := byLine[frame.Line()]
		if !ok {
			at, byLine[frame.Line()] = len(facts.Lines), len(facts.Lines)
			facts.Lines = append(facts.Lines, protocol.LineWeight{Line: frame.Line()})
		}
		facts.Lines[at].Total += s.weight
		top := p.tree.edges[s.node]
		if p.table.list[top.symbol].Class == protocol.StateLeaf {
			top = p.tree.edges[top.parent]
		}
		if top.symbol == symbol {
			facts.Lines[at].Self += s.weight
		}
	}
	slices.SortFunc(facts.Lines, func(a, b protocol.LineWeight) int { return cmp.Or(cmp.Compare(b.Total, a.Total), a.Line-b.Line) })
}
