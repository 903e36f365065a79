package profile

import (
	"bufio"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// specOf returns what a view shows, or else what a script's options ask for.
func specOf(export *protocol.Export) protocol.ProfileSpec {
	if export.Spec != nil {
		return *export.Spec
	}
	return protocol.ProfileSpec{Selection: export.Selection, Kind: export.Profile}
}

// A frame is one line of an exported stack.
type frame struct {
	symbol symbolID
	line   int32 // zero if it is unknown, or was not asked for
}

// exportedStacks is a profile as a list of distinct stacks.
type exportedStacks struct {
	table   *symbols
	kind    string
	unit    protocol.Unit
	samples []sample
	// appendFrames appends a sample's frames, root first.
	appendFrames func([]frame, *sample) []frame
}

// stacksToExport gives a view the stacks of the tree that it shows. A script's stacks are read
// straight from the recording's, as a tree of ever-new deep stacks may not fit in memory.
func stacksToExport(ctx context.Context, open store.Slots, export *protocol.Export, how naming) (*exportedStacks, error) {
	if export.Spec != nil {
		return shownStacks(ctx, open, export)
	}
	spec := specOf(export)
	rec, err := open.Get(spec.Selection.Slot)
	if err != nil {
		return nil, err
	}
	k, err := kindOf(ctx, rec, &spec)
	if err != nil {
		return nil, err
	}
	table := symbolsOf(rec)
	g, err := gather(ctx, rec, table, k, spec)
	if err != nil {
		return nil, err
	}
	return &exportedStacks{table, k.id, k.unit, g.samples, namerOf(rec, table, how).appendFrames}, nil
}

// appendFrames appends the frames of a sample as a plain tree has them, with their lines.
func (n *namer) appendFrames(frames []frame, s *sample) []frame {
	first := len(frames)
	for id := s.stack; id != store.NoStack; id = n.stacks.Node(id).Parent {
		node := n.stacks.Node(id)
		if symbol := n.symbolOf(node.Method); symbol != noSymbol {
			frames = append(frames, frame{symbol, int32(node.Line())})
		}
	}
	slices.Reverse(frames[first:])
	for _, symbol := range n.table.endOf(s, len(frames) == first) {
		if symbol != allSymbol {
			frames = append(frames, frame{symbol: symbol})
		}
	}
	return frames
}

func shownStacks(ctx context.Context, open store.Slots, export *protocol.Export) (*exportedStacks, error) {
	p, err := load(ctx, open, *export.Spec)
	if err != nil {
		return nil, err
	}
	shown := p.sides[now]
	if export.OtherSide {
		shown = p.sides[before]
	}
	// Once recursion is folded, one frame stands for calls from several lines.
	hasLines := p.naming.granularity == protocol.Methods && !p.coarseness.folded &&
		!slices.ContainsFunc(export.Spec.Transforms, func(t protocol.Transform) bool { return t.Op == protocol.FoldRecursion })
	var recorded []frame
	appendFrames := func(frames []frame, s *sample) []frame {
		if s.node == dropped {
			return frames
		}
		for id := s.node; id != root; id = p.tree.edges[id].parent {
			frames = append(frames, frame{symbol: p.tree.edges[id].symbol})
		}
		slices.Reverse(frames)
		if !p.inZoom(frames, export) {
			return frames[:0]
		}
		if hasLines {
			recorded = shown.namer.appendFrames(recorded[:0], s)
			copyLines(frames, recorded)
		}
		return frames
	}
	return &exportedStacks{p.table, p.summary.Kind, p.summary.Unit, shown.samples, appendFrames}, nil
}

// copyLines finds the frames of a reshaped stack among those that were recorded, from the leaf on.
func copyLines(frames, recorded []frame) {
	for i := len(frames) - 1; i >= 0; i-- {
		for at := len(recorded) - 1; at >= 0; at-- {
			if recorded[at].symbol == frames[i].symbol {
				frames[i].line, recorded = recorded[at].line, recorded[:at]
				break
			}
		}
	}
}

func (p *profile) inZoom(frames []frame, export *protocol.Export) bool {
	if len(frames) < len(export.Zoom) {
		return false
	}
	for i, key := range export.Zoom {
		if export.Inverted {
			i = len(frames) - 1 - i
		}
		if p.table.list[frames[i].symbol].Key != key {
			return false
		}
	}
	return true
}

// each visits each distinct stack once, root first. Without lines, stacks that differ only in them are one.
func (e *exportedStacks) each(ctx context.Context, withLines bool, visit func(frames []frame, weight int64)) error {
	framesOf := func(frames []frame, index int) []frame {
		frames = e.appendFrames(frames[:0], &e.samples[index])
		for i := 0; i < len(frames) && !withLines; i++ {
			frames[i].line = 0
		}
		return frames
	}
	var frames, earlier []frame
	merged, byHash := make([]int64, len(e.samples)), map[uint64]int{}
	for i := range e.samples {
		frames = framesOf(frames, i)
		hash := hashOf(frames)
		first, seen := byHash[hash]
		if seen {
			earlier = framesOf(earlier, first)
		}
		if !seen || !slices.Equal(frames, earlier) {
			first, byHash[hash] = i, i
		}
		if len(frames) > 0 {
			merged[first] += e.samples[i].weight
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	for i, weight := range merged {
		if weight > 0 {
			frames = framesOf(frames, i)
			visit(frames, weight)
			if err := pace.Step(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func hashOf(frames []frame) (hash uint64) {
	for _, f := range frames {
		hash = (hash ^ hash>>29 ^ uint64(f.symbol)<<32 ^ uint64(f.line)) * 0x9e3779b97f4a7c15
	}
	return hash
}

// Collapsed writes a line for each stack. A script gets every recorded frame
// under its recorded name, and a view gets what it shows.
func Collapsed(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	stacks, err := stacksToExport(ctx, open, &export, naming{recorded: true})
	if err != nil {
		return err
	}
	escape := strings.NewReplacer(";", "_", "\r", "_", "\n", "_")
	var names []string
	var line []byte
	return stacks.each(ctx, false, func(frames []frame, weight int64) {
		line, names = line[:0], grown(names, len(stacks.table.list))
		for _, f := range frames {
			if names[f.symbol] == "" {
				names[f.symbol] = escape.Replace(stacks.table.list[f.symbol].Name)
			}
			line = append(append(line, names[f.symbol]...), ';')
		}
		line[len(line)-1] = ' '
		line = append(strconv.AppendInt(line, weight, 10), '\n')
		_, _ = out.Write(line)
	})
}
