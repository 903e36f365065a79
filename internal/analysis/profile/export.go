package profile

import (
	"bufio"
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jsonstring"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// specOf returns what a view shows, or else what a script's options ask for.
func specOf(export *protocol.Export) protocol.ProfileSpec {
	if export.Spec != nil {
		return *export.Spec
	}
	return protocol.ProfileSpec{Selection: export.Selection, Kind: export.Profile, During: export.During}
}

// eachStack visits the stacks that have weight of their own, root first, if they
// are in the frame that an export is zoomed to.
func (p *profile) eachStack(ctx context.Context, export *protocol.Export, visit func(path []symbolID, weight int64)) (err error) {
	var path []symbolID
	p.tree.walk(func(id nodeID) {
		path = append(path, p.tree.edges[id].symbol)
		if weight := p.tree.self[id][now]; weight > 0 && err == nil && p.inZoom(path, export) {
			visit(path, weight)
			err = pace.Step(ctx)
		}
	}, func(nodeID) { path = path[:len(path)-1] })
	return err
}

func (p *profile) inZoom(path []symbolID, export *protocol.Export) bool {
	if len(path) < len(export.Zoom) {
		return false
	}
	for i, key := range export.Zoom {
		if export.Inverted {
			i = len(path) - 1 - i
		}
		if p.table.list[path[i]].Key != key {
			return false
		}
	}
	return true
}

// Collapsed writes a line for each stack. A script gets every recorded frame
// under its recorded name, and a view gets what it shows.
func Collapsed(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	p, err := load(ctx, open, specOf(&export), export.Spec == nil)
	if err != nil {
		return err
	}
	escape, names := strings.NewReplacer(";", "_", "\r", "_", "\n", "_"), make([]string, len(p.table.list))
	var line []byte
	return p.eachStack(ctx, &export, func(path []symbolID, weight int64) {
		line = line[:0]
		for _, symbol := range path {
			if names[symbol] == "" {
				names[symbol] = escape.Replace(p.table.list[symbol].Name)
			}
			line = append(append(line, names[symbol]...), ';')
		}
		line[len(line)-1] = ' '
		line = append(strconv.AppendInt(line, weight, 10), '\n')
		_, _ = out.Write(line)
	})
}

// Diff writes each method's share of the total in the baseline and now, largest
// increase first. Overloads count as one method.
func Diff(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	spec := specOf(&export)
	if spec.Baseline == nil {
		// Times and thread ids mean nothing in another recording; names and filters do.
		spec.Baseline = &protocol.Comparison{
			Selection: protocol.Selection{Slot: protocol.Baseline, ThreadNames: spec.Selection.ThreadNames, Where: spec.Selection.Where},
		}
	}
	p, err := load(ctx, open, spec, false)
	if err != nil {
		return err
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
