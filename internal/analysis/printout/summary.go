package printout

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Summary writes what jfr summary does: a line per event type, with its count and size.
func Summary(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	s, err := sourceOf(open, export)
	if err != nil {
		return err
	}
	types, err := s.totals(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(types, func(a, b protocol.EventType) int { return cmp.Compare(b.Count, a.Count) })

	info := &s.rec.Info
	span := export.Selection.Range.Or(info.Span())
	from, to := min(max(span.From, 0), info.Duration), min(max(span.To, 0), info.Duration)
	fmt.Fprintf(out, "\n Version: %s\n Chunks: %d\n Start: %s (UTC)\n Duration: %d s\n\n", versions(s.rec), info.Chunks,
		time.Unix(0, info.Start+from).UTC().Format(time.DateTime), time.Duration(max(to-from, 0)).Round(time.Second)/time.Second)

	const widestPadding = 120
	width := len("Event Type")
	for _, t := range types {
		width = max(width, min(utf8.RuneCountInString(t.Recorded), widestPadding))
	}
	heading := fmt.Sprintf(" %-*s %9s  %12s ", width, "Event Type", "Count", "Size (bytes)")
	fmt.Fprintf(out, "%s\n%s\n", heading, strings.Repeat("=", len(heading)))
	for _, t := range types {
		fmt.Fprintf(out, " %-*s %9d  %12d\n", width, printable(t.Recorded), t.Count, t.Bytes)
	}
	return nil
}

// totals returns the source's types with the count and size of their selected events.
func (s source) totals(ctx context.Context) ([]protocol.EventType, error) {
	types := slices.DeleteFunc(slices.Clone(s.rec.Info.Types), func(t protocol.EventType) bool {
		_, wanted := slices.BinarySearch(s.scope.Types, t.Name)
		return !wanted
	})
	selection := s.scope.Selection
	allTime := selection.Range.IsAll() && !selection.During.IsSet()
	if allTime && selection.JVM == protocol.AllJVMs && !selection.HasThreads() && selection.Where == "" {
		return types, nil
	}
	byName := map[string]*protocol.EventType{}
	for i := range types {
		types[i].Count, types[i].Bytes, byName[types[i].Recorded] = 0, 0, &types[i]
	}
	return types, query.Scan(ctx, s.rec, s.scope, func(b *store.Batch) error {
		events, err := b.Events()
		if t := byName[b.Type.Name]; err == nil && t != nil {
			t.Count += int64(len(b.Rows))
			for _, row := range b.Rows {
				t.Bytes += int64(events.Size(int(row)))
			}
		}
		return err
	})
}

func versions(rec *store.Recording) string {
	var all []string
	for _, c := range rec.Chunks {
		if version := fmt.Sprintf("%d.%d", c.Header.Major, c.Header.Minor); !slices.Contains(all, version) {
			all = append(all, version)
		}
	}
	return strings.Join(all, ", ")
}
