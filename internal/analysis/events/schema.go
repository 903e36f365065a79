// Package events answers for the event browser: counts by type, windows of sorted
// rows, and all about one event. Its groups and charts come from package query.
package events

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// Count answers how many events of each type a selection holds.
func Count(ctx context.Context, open store.Slots, q protocol.CountEvents) (answer protocol.EventCounts, err error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return answer, err
	}
	where, err := filter.New(rec, q.Selection.Where)
	if err != nil {
		return answer, err
	}
	filtered := map[string]bool{}
	for _, t := range filter.Types(rec) {
		filtered[t.ModernName] = filtered[t.ModernName] || where != nil && where.AppliesTo(t)
	}
	counts, scope := map[string]int64{}, store.Scope{Selection: q.Selection}
	for _, t := range rec.Info.Types {
		if q.Selection.Range.IsAll() && !filtered[t.Name] && (!t.HasThread || !q.Selection.HasThreads() && !q.Selection.During.IsSet()) {
			counts[t.Name] = rec.Count(q.Selection.JVM, t.Name)
		} else if !slices.Contains(scope.Types, t.Name) {
			scope.Types, counts[t.Name] = append(scope.Types, t.Name), 0
		}
	}
	err = query.Scan(ctx, rec, scope, func(b *store.Batch) error {
		counts[b.Type.ModernName] += int64(len(b.Rows))
		return nil
	})
	for _, t := range rec.Info.Types {
		answer.Counts, answer.Filtered = append(answer.Counts, counts[t.Name]), append(answer.Filtered, filtered[t.Name])
	}
	return answer, err
}

// Columns returns the columns of a type's table: when, its own fields, who and where.
func Columns(rec *store.Recording, names ...string) []*filter.Field {
	var when, own, nested, who []*filter.Field
	seen := map[string]bool{}
	forms := filter.Forms(rec, names...)
	if len(names) > 1 && forms != nil {
		own = append(own, filter.Resolve(forms[0], "eventType"))
	}
	for _, t := range forms {
		for _, field := range filter.Fields(t) {
			switch declared := t.Field(field.Name); {
			case seen[field.Name]:
			case declared == nil:
				nested = append(nested, field)
			case declared == store.StartField(t) || declared == store.DurationField(t):
				when = append(when, field)
			case declared == store.ThreadField(t) || field.IsStack():
				who = append(who, field)
			default:
				own = append(own, field)
			}
			seen[field.Name] = true
		}
	}
	return slices.Concat(when, own, nested, who)
}

// derivedKeys are offered to group by, beside a type's columns.
var derivedKeys = []string{
	"eventThread.pool", "entryPoint", "stackTrace.site", "stackTrace.call", "stackTrace.library", "stackTrace.appFrame",
}

// Describe answers what the events of a type consist of, and what the recorder left out.
func Describe(ctx context.Context, open store.Slots, q protocol.DescribeEvents) (schema protocol.EventSchema, err error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return schema, err
	}
	types := append([]string{q.Type}, q.Others...)
	declared := filter.Forms(rec, types...)
	for _, field := range Columns(rec, types...) {
		column := describe(field)
		schema.Columns = append(schema.Columns, column)
		if field.Unit != protocol.Instant {
			schema.Keys = append(schema.Keys, column)
		}
	}
	for _, path := range derivedKeys {
		if key := resolve(declared, path); key != nil {
			schema.Keys = append(schema.Keys, describe(key))
		}
	}
	schema.Keys = append(schema.Keys, enclosingKeys(rec, declared)...)
	if q.Related {
		schema.Related, err = relatedTypes(ctx, rec, declared)
		if err != nil {
			return schema, err
		}
	}
	schema.Filtered = q.Selection.Where != "" && query.Applies(rec, q.Selection, types...)
	schema.Limits, schema.Disabled, err = limits(ctx, rec, q.Selection, types...)
	return schema, err
}

func resolve(declared []*parser.Type, path string) *filter.Field {
	for _, t := range declared {
		if field := filter.Resolve(t, path); field != nil {
			return field
		}
	}
	return nil
}

func describe(field *filter.Field) protocol.EventColumn {
	return protocol.EventColumn{
		Column: field.Column, Description: field.Description, Code: field.IsCode(),
		Amount: field.IsNumber() && field.Unit != protocol.Instant && field.Unit != protocol.Address,
	}
}

// limits words the settings that thin out a type, in any of the selected JVMs.
func limits(ctx context.Context, rec *store.Recording, selection protocol.Selection, names ...string) (notes []string, disabled bool, err error) {
	disabled = true
	for i := range rec.Info.JVMs {
		jvm := protocol.JVMID(i + 1)
		if selection.JVM != protocol.AllJVMs && selection.JVM != jvm {
			continue
		}
		settings, err := rec.Settings(ctx, protocol.Selection{JVM: jvm, Range: selection.Range})
		if err != nil {
			return nil, false, err
		}
		for _, name := range names {
			disabled = disabled && settings.Get(name, "enabled") == "false"
			for _, setting := range [...]string{"threshold", "throttle", "period"} {
				if note := limitNote(setting, settings.Get(name, setting)); note != "" && !slices.Contains(notes, note) {
					notes = append(notes, note)
				}
			}
		}
	}
	return notes, disabled, nil
}

func limitNote(setting, value string) string {
	switch amount := units.Setting(value); {
	case value == "beginChunk":
		return "recorded at the start of each chunk"
	case value == "endChunk":
		return "recorded at the end of each chunk"
	case amount == "":
		return ""
	case setting == "threshold":
		return "only those of at least " + amount + " were recorded"
	case strings.Contains(amount, "/"):
		return "throttled to " + amount + ", so counts are lower bounds"
	default:
		return "recorded every " + amount
	}
}
