package profile

import (
	"bufio"
	"cmp"
	"context"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jsonstring"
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

	text := []byte("[")
	for i, id := range ids {
		total := totals.total[id]
		if i > 0 {
			text = append(text, ',')
		}
		text = jsonstring.Append(append(text, "\n  {\"method\": "...), p.table.list[id].Name)
		text = strconv.AppendFloat(append(text, `, "before": `...), float64(total[before])*p.comparison.scale[before], 'g', 9, 64)
		text = strconv.AppendFloat(append(text, `, "after": `...), float64(total[now])*p.comparison.scale[now], 'g', 9, 64)
		text = append(strconv.AppendBool(append(text, `, "significant": `...), p.comparison.significant(total)), '}')
	}
	_, err = out.Write(append(text, "\n]\n"...))
	return err
}
