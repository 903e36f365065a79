// Package flamesvg draws a profile's flame graph as an SVG file, with no browser.
package flamesvg

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const width = 1600

// Export writes the format "svg".
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	spec := protocol.ProfileSpec{Selection: export.Selection, Kind: export.Profile}
	tree, err := profile.Flame(ctx, open, protocol.Flame{Spec: spec, MinShare: flamegraph.MinShare})
	if err != nil {
		return err
	}
	kinds, err := profile.Kinds(ctx, open, protocol.ProfileKinds{Slot: spec.Selection.Slot, JVM: spec.Selection.JVM})
	if err != nil {
		return err
	}
	label := tree.Summary.Kind
	for _, kind := range kinds.Kinds {
		if kind.ID == tree.Summary.Kind {
			label = kind.Label
		}
	}
	if tree.Summary.Total == 0 {
		return errors.New("the profile “" + label + "” is empty: widen the selection, or choose another kind")
	}

	picture := flamegraph.NewPicture(flamegraph.NewLayout(&tree), false)
	var list paint.List
	list.Reset(width, picture.PageHeight(), 2, &paint.Metrics{Measure: charWidth})
	list.Rect(0, 0, list.Width, list.Height, paint.Background)
	picture.DrawPage(&list, label+" · "+open[spec.Selection.Slot].Info.Name, caption(spec.Selection, &tree.Summary), false)
	_, err = out.Write(list.SVG(lightTheme().resolve))
	return err
}

// caption tells whoever is sent the picture what is in it.
func caption(selection protocol.Selection, summary *protocol.ProfileSummary) string {
	var parts []string
	if !selection.Range.IsAll() && !summary.Timeless {
		parts = append(parts, units.Clock{}.Range(selection.Range))
	}
	if selection.HasThreads() {
		parts = append(parts, "selected threads only")
	}
	if selection.Where != "" && summary.Filtered {
		parts = append(parts, "where "+selection.Where)
	}
	if selection.During.IsSet() && !summary.Timeless {
		parts = append(parts, "during "+selection.During.String())
	}
	return strings.Join(append(parts, summary.Notes...), " · ")
}

// charWidth measures a monospace font, the only kind whose widths are known wherever the file is shown.
func charWidth(font paint.Font, char rune) float64 {
	const advance, firstWide, lastNarrowSign = 0.605, 0x1100, 0x2e7f
	size := 12.0
	if font == paint.Small {
		size = 11
	}
	if char >= firstWide && (char < 0x2000 || char > lastNarrowSign) {
		return 2 * advance * size
	}
	return advance * size
}
