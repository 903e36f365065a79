// Package reportfile writes the export "report": the scrubbed recordings and the user's places,
// as elements for a copy of the page. Whoever has the page puts them in: see package report.
package reportfile

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
)

// Export writes the format "report".
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	_, err := Write(ctx, open, export, out)
	return err
}

// Preview makes a report and throws it away, so that the two cannot disagree.
func Preview(ctx context.Context, open store.Slots, q protocol.PreviewReport) (protocol.ReportPreview, error) {
	return Write(ctx, open, protocol.Export{Selection: q.Selection, Scrub: q.Scrub, Report: q.Report}, io.Discard)
}

// Write writes a report, and says what is in it. Secrets always go.
//
// Only the selection's range narrows the recording. Threads and filters belong to the places:
// a figure such as the slowest tenth would be another if the other events were gone.
// Without places, the report has one, which shows the selection.
func Write(ctx context.Context, open store.Slots, export protocol.Export, out io.Writer) (preview protocol.ReportPreview, err error) {
	rec, err := open.Get(protocol.Current)
	if err != nil {
		return preview, err
	}
	spec := export.Report
	export.Scrub.Secrets = true
	if spec.WithoutBaseline {
		open[protocol.Baseline] = nil
	}
	if len(spec.Places) == 0 {
		spec.Places = []protocol.Place{FirstPlace(export.Selection, open[protocol.Baseline] != nil)}
	}
	texts, err := textsOf(spec)
	if err != nil {
		return preview, err
	}
	bundle, err := share.NewBundle(ctx, open, export.Scrub, texts)
	if err != nil {
		return preview, err
	}
	w := report.NewWriter(out)
	if err := writeRecordings(ctx, open, export.Selection.Range, bundle, w); err != nil {
		return preview, err
	}

	state := report.State{Name: bundle.Name(rec.Info.Name), Removed: report.RemovedBy(export.Scrub), Project: scrubProject(bundle, spec)}
	if baseline := open[protocol.Baseline]; baseline != nil {
		state.Baseline = bundle.Name(baseline.Info.Name)
	}
	for _, file := range spec.Source {
		state.Source = append(state.Source, protocol.SourceFile{Path: bundle.Code(file.Path), Text: bundle.Source(file.Text)})
	}
	for _, place := range spec.Places {
		place, altered := scrubPlace(rec, bundle, place)
		report.Mention(&spec.Mentions, &place.Selection)
		state.Places = append(state.Places, report.Stored(place))
		preview.Places = append(preview.Places, protocol.PlacePreview{Note: place.Note, Altered: altered})
	}
	state.Anchors, err = anchorsOf(ctx, rec, spec.Mentions, bundle)
	if err == nil {
		err = w.State(state)
	}
	preview.CopyPreview = bundle.Preview()
	preview.Name, preview.Bytes = state.Name, w.Size
	return preview, err
}

// FirstPlace is where the page would open, with a selection.
func FirstPlace(selection protocol.Selection, compared bool) protocol.Place {
	if compared {
		return protocol.Place{View: "changes", Selection: selection}
	}
	return protocol.Place{View: "overview", Selection: selection}
}

func writeRecordings(ctx context.Context, open store.Slots, within protocol.Range, bundle *share.Bundle, w *report.Writer) error {
	for slot, rec := range open {
		if rec == nil {
			continue
		}
		if protocol.Slot(slot) == protocol.Baseline {
			within = rec.Cut
		}
		err := w.Recording(protocol.Slot(slot), func(out io.Writer) error {
			events, err := bundle.Copy(ctx, rec, within, out)
			if err == nil && events == 0 {
				return errors.New("the report would have no events: keep a longer range of time")
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
