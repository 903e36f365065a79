package profile

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Diff writes each method's share of the total in the baseline and now, largest
// increase first. Overloads count as one method.
func Diff(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	spec := specOf(&export)
	if spec.Baseline == nil {
		spec.Baseline = &protocol.Comparison{Selection: spec.Selection.InBaseline()}
	}
	p, err := load(ctx, open, spec)
	if err != nil {
		return err
	}
	if p.coarseness.kept > 0 { // the totals would be too low, and the file could not say so
		return errTooLarge
	}
	first, byName := make([]symbolID, len(p.table.list)), map[string]symbolID{}
	for id, symbol := range p.table.list {
		first[id] = noSymbol
		if symbol.Class != protocol.Marker {
			first[id] = cmp.Or(byName[symbol.Name], symbolID(id))
			byName[symbol.Name] = first[id]
		}
	}
	totals := p.sumBy(func(id nodeID) symbolID { return first[p.tree.edges[id].symbol] })
	ids := totals.present(nil)
	p.sort(ids, totals, protocol.ByTotalChange)

	type change struct {
		Method      string  `json:"method"`
		Before      float64 `json:"before"`
		After       float64 `json:"after"`
		Significant bool    `json:"significant"`
	}
	changes, scale := []change{}, p.comparison.scale
	for _, id := range ids {
		total := totals.total[id]
		changes = append(changes, change{
			p.table.list[id].Name, float64(total[before]) * scale[before], float64(total[now]) * scale[now], p.comparison.significant(total),
		})
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(changes)
}
