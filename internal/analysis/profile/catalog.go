package profile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// Kinds lists the profiles of a recording.
func Kinds(ctx context.Context, open store.Slots, q protocol.ProfileKinds) (protocol.ProfileKindList, error) {
	rec, err := open.Get(q.Slot)
	if err != nil {
		return protocol.ProfileKindList{}, err
	}
	var list protocol.ProfileKindList
	for i := range kinds {
		entry, err := kinds[i].describe(ctx, rec, q.JVM)
		if err != nil {
			return list, err
		}
		list.Kinds = append(list.Kinds, entry)
	}
	for _, t := range rec.Info.Types {
		count := rec.Count(q.JVM, t.Name)
		if !t.HasStack || count == 0 || list.Kinds[len(list.Kinds)-1].ID == t.Name {
			continue
		}
		list.Kinds = append(list.Kinds, protocol.ProfileKind{
			ID: t.Name, Label: cmp.Or(t.Label, t.Name), Custom: t.Custom, Events: count, Unit: protocol.Count, Noun: "event",
			Measures: "Where " + t.Name + " events were written.", Types: []string{t.Name}, Weights: weighingFields(rec, t.Name),
		})
	}
	return list, nil
}

func (k *kind) describe(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) (entry protocol.ProfileKind, err error) {
	entry = protocol.ProfileKind{
		ID: k.id, Label: k.label, BuiltIn: true, Unit: k.unit, Noun: k.noun,
		Measures: k.measures, Enable: k.enable, Leaf: k.leaf, Timeless: k.timeless,
	}
	entry.Events, entry.Types, err = k.count(ctx, rec, jvm)
	if err != nil || k.id != "cpu" || entry.Events == 0 {
		return entry, err
	}
	settings, err := rec.Settings(ctx, protocol.Selection{JVM: jvm})
	switch event := SampledEvent(settings); {
	case event != "":
		entry.Label, entry.Measures = event, "Where threads were when async-profiler's event "+event+" occurred. It is not a measure of CPU time."
	case byProfiler(settings) || entry.Types[0] != "jdk.ExecutionSample":
		entry.Measures = cpuByProfiler
	}
	return entry, err
}

// count returns how many events a kind has, and of which types.
func (k *kind) count(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) (events int64, types []string, err error) {
	parts := k.parts(rec, jvm)
	for i, part := range parts {
		count := rec.Count(part.jvm, part.event)
		if part.rule == cpuEngine || part.rule == wallEngine || part.rule == lastBatch {
			count = 0
			w := weigher{rec: rec, spec: protocol.ProfileSpec{Selection: protocol.Selection{JVM: jvm}}}
			err = cmp.Or(err, w.scan(ctx, parts[i:i+1], func(weighed *Weighed) { count += int64(len(weighed.Rows)) }))
		}
		events += count
		if count > 0 && !slices.Contains(types, part.event) {
			types = append(types, part.event)
		}
	}
	return events, types, err
}

// A part is a source as one JVM recorded it.
type part struct {
	source
	jvm protocol.JVMID
}

func (k *kind) parts(rec *store.Recording, selected protocol.JVMID) (parts []part) {
	for i := range rec.Info.JVMs {
		jvm, before := protocol.JVMID(i+1), len(parts)
		for _, family := range k.families {
			if len(parts) > before || selected != protocol.AllJVMs && selected != jvm {
				break
			}
			for _, s := range family {
				if rec.Count(jvm, s.event) > 0 && (s.needs == "" || rec.Count(jvm, s.needs) > 0) {
					parts = append(parts, part{source: s, jvm: jvm})
				}
			}
		}
	}
	return parts
}

// weighingFields lists the integer fields of a type that it makes sense to sum.
func weighingFields(rec *store.Recording, eventType string) (fields []protocol.Column) {
	for _, c := range rec.Chunks {
		t := c.Declared(eventType)
		if t == nil {
			continue
		}
		for _, field := range t.Fields {
			column := protocol.Column{Name: field.Name, Label: cmp.Or(field.Label, field.Name), Unit: protocol.Count}
			switch {
			case field.Kind() != parser.Int || slices.ContainsFunc(fields, func(f protocol.Column) bool { return f.Name == field.Name }):
				continue
			case field.Unit.IsSpan():
				column.Unit = protocol.Duration
			case field.Unit == parser.Bytes:
				column.Unit = protocol.Bytes
			case field.Unit == parser.Bits:
				column.Unit = protocol.Bits
			case field.Unit != parser.NoUnit:
				continue
			}
			fields = append(fields, column)
		}
	}
	return fields
}

// builtIn returns nil unless there is a built-in kind with this id.
func builtIn(id string) *kind {
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.id == id })
	if i < 0 {
		return nil
	}
	return &kinds[i]
}

// kindOf finds the kind that a spec names. If it names none, that is the first with
// events of its own.
func kindOf(ctx context.Context, rec *store.Recording, spec *protocol.ProfileSpec) (*kind, error) {
	k := builtIn(spec.Kind)
	switch {
	case k == nil && spec.Kind != "":
		return eventKind(rec, spec.Kind, spec.Weight)
	case spec.Weight != "":
		return nil, fmt.Errorf("only the profile of an event type can be weighed by a field such as %q", spec.Weight)
	case k != nil:
		return k, nil
	}
	for i := range kinds {
		events, _, err := kinds[i].count(ctx, rec, spec.Selection.JVM)
		if events > 0 && !kinds[i].ofThreads || err != nil {
			return &kinds[i], err
		}
	}
	return &kinds[0], nil
}

func eventKind(rec *store.Recording, name, weight string) (*kind, error) {
	t := rec.Type(name)
	if t == nil {
		var ids []string
		for i := range kinds {
			ids = append(ids, kinds[i].id)
		}
		return nil, fmt.Errorf("there is no profile %q: use the name of an event type, or one of %s", name, strings.Join(ids, ", "))
	}
	if !t.HasStack {
		return nil, fmt.Errorf("%s events have no stack traces, so they make no profile", name)
	}
	k := &kind{id: t.Name, unit: protocol.Count, noun: "event", families: only(source{event: t.Name, weight: weight, chosen: weight != ""})}
	if weight == "" {
		return k, nil
	}
	for _, field := range weighingFields(rec, t.Name) {
		if field.Name == weight {
			k.unit, k.byField = field.Unit, true
			return k, nil
		}
	}
	return nil, fmt.Errorf("%s has no field %q that can be summed", name, weight)
}
