package events

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// relatedTypes lists the types whose fields the events of own can be grouped by, the application's first.
// Of two that look alike, the one that lasted longer in all is more likely to enclose something.
func relatedTypes(ctx context.Context, rec *store.Recording, own []*parser.Type) (related []protocol.RelatedType, err error) {
	if own == nil {
		return nil, nil
	}
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		forms := filter.Forms(rec, t.Name)
		if forms == nil || t.Name == own[0].ModernName || i > 0 && t.Name == rec.Info.Types[i-1].Name {
			continue
		}
		other := protocol.RelatedType{Name: t.Name, Label: cmp.Or(t.Label, t.Name), Custom: t.Custom}
		other.Encloses = t.HasThread && t.HasDuration && store.ThreadField(own[0]) != nil
		for _, field := range filter.Fields(forms[0]) {
			if mine := resolve(own, field.Name); mine != nil && isKey(field) && mine.IsNumber() == field.IsNumber() {
				other.Keys = append(other.Keys, field.Name)
			}
			if field.Unit != protocol.Instant && !field.IsThread() && !field.IsStack() {
				other.Fields = append(other.Fields, describe(field))
			}
		}
		slices.SortStableFunc(other.Fields, func(a, b protocol.EventColumn) int { return cmp.Compare(interest(b), interest(a)) })
		if other.Fields != nil && (other.Encloses || other.Keys != nil) {
			related = append(related, other)
		}
	}
	lasted, err := timeInside(ctx, rec, related)
	slices.SortStableFunc(related, func(a, b protocol.RelatedType) int {
		return cmp.Or(trueFirst(a.Custom, b.Custom), cmp.Compare(interest(b.Fields[0]), interest(a.Fields[0])),
			trueFirst(a.Encloses, b.Encloses), cmp.Compare(lasted[b.Name], lasted[a.Name]))
	})
	return related, err
}

// timeInside sums the time that threads spent inside each of the application's enclosing types, if
// there are several to choose from. Nested events, as of a chain of filters, count once.
func timeInside(ctx context.Context, rec *store.Recording, related []protocol.RelatedType) (map[string]float64, error) {
	var scope store.Scope
	for _, t := range related {
		if t.Custom && t.Encloses {
			scope.Types = append(scope.Types, t.Name)
		}
	}
	totals := map[string]float64{}
	if len(scope.Types) < 2 {
		return totals, nil
	}
	err := rec.Scan(ctx, scope, func(b *store.Batch) error {
		if b.Thread == nil {
			return nil
		}
		slices.SortFunc(b.Rows, func(x, y int32) int { return cmp.Compare(b.Start[x], b.Start[y]) })
		reached := map[protocol.ThreadID]protocol.Nanos{}
		for _, row := range b.Rows {
			from := max(b.Start[row], reached[b.Thread[row]])
			to := max(b.End(row), from)
			totals[b.Type.ModernName] += float64(to - from)
			reached[b.Thread[row]] = to
		}
		return nil
	})
	return totals, err
}

// requestFields are the usual names of what tells one kind of request from another.
var requestFields = []string{"uri", "url", "endpoint", "route", "resource", "operation", "tag"}

// interest orders the fields to group by: a request's name, then other text, then numbers.
func interest(field protocol.EventColumn) int {
	name := strings.ToLower(field.Name)
	switch {
	case field.Amount:
		return 0
	case slices.ContainsFunc(requestFields, func(usual string) bool { return strings.HasSuffix(name, usual) }):
		return 2
	default:
		return 1
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// isKey reports whether a field is named like an id that events of several types share: gcId, traceId, ECID.
func isKey(field *filter.Field) bool {
	return strings.HasSuffix(field.Name, "Id") || strings.HasSuffix(field.Name, "ID") || strings.HasSuffix(field.Name, "_id")
}

// enclosingKeys returns the texts of the application's enclosing events, if they are few enough for a menu.
func enclosingKeys(rec *store.Recording, own []*parser.Type) (keys []protocol.EventColumn) {
	const most = 8
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		if own == nil || !t.Custom || t.Count == 0 || t.Name == own[0].ModernName {
			continue
		}
		for _, field := range Columns(rec, t.Name) {
			key := filter.NewPath(rec, protocol.RelatedPath(field.Name, t.Name, "", "")).In(own[0])
			if key != nil && field.Kind == protocol.Text && !field.IsThread() && !field.IsStack() {
				keys = append(keys, describe(key))
			}
		}
		if len(keys) > most {
			return nil
		}
	}
	return keys
}
