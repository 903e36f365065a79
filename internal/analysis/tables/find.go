package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/spelling"
)

// A Name is what a declared table is asked for by, and its title.
type Name struct{ ID, Title string }

// otherNames has the names that "jfr view" gives to what is a table, or part of one, under another name here.
var otherNames = map[string]string{"jdk-agents": "agents", "cpu-information": "system-information", "types": "events-by-name"}

func allTables() (all []*table) {
	for _, p := range pages {
		for _, b := range p.blocks {
			all = append(all, b.tables...)
		}
	}
	return all
}

// Names lists the declared tables, by id.
func Names() (names []Name) {
	for _, t := range allTables() {
		names = append(names, Name{t.id, t.title})
	}
	slices.SortFunc(names, func(a, b Name) int { return cmp.Compare(a.ID, b.ID) })
	return names
}

func declaredTable(id string) *table {
	id = cmp.Or(otherNames[id], id)
	for _, t := range allTables() {
		if t.id == id {
			return t
		}
	}
	return nil
}

// findTable returns a declared table, or makes one for a saved question, an event type or a question.
func (j *job) findTable(ctx context.Context, name string) (*table, error) {
	name = strings.TrimFunc(name, protocol.IsBlank)
	if t := declaredTable(name); t != nil {
		return t, nil
	}
	if saved, ok := j.rec.Project.Question(name); ok {
		t, err := j.tableFor(ctx, saved.Text)
		if err != nil {
			return nil, fmt.Errorf("the saved question %q: %w", name, err)
		}
		t.title = name
		return t, nil
	}
	if filter.FindType(j.rec, name) == nil && !strings.ContainsFunc(name, func(r rune) bool { return protocol.IsBlank(r) || r == ',' }) {
		return nil, j.noSuchTable(name)
	}
	return j.tableFor(ctx, name)
}

func (j *job) noSuchTable(name string) error {
	var ids []string
	for _, declared := range Names() {
		ids = append(ids, declared.ID)
	}
	known := slices.Concat(ids, j.typeNames())
	for _, saved := range j.rec.Project.Questions {
		known = append(known, saved.Name)
	}
	if near := spelling.Nearest(name, known); near != "" {
		return fmt.Errorf("there is no table %q: did you mean %s?", name, near)
	}
	return fmt.Errorf("there is no table %q: use an event type, a saved question, or one of %s", name, strings.Join(ids, ", "))
}

// typeNames has each type's name with and without its package.
func (j *job) typeNames() (names []string) {
	for i := range j.rec.Info.Types {
		name := j.rec.Info.Types[i].Name
		names = append(names, name, name[strings.LastIndexByte(name, '.')+1:])
	}
	return names
}

// tableFor makes a table of a question. Like the Events view, it is about every selected JVM.
// The question's During takes the place of the selection's.
func (j *job) tableFor(ctx context.Context, line string) (*table, error) {
	q, err := query.Parse(line)
	if err != nil {
		return nil, err
	}
	j.selection.JVM = j.asked
	j.selection.During = cmp.Or(q.Selection.During, j.selection.During)
	t := &table{source: source{where: q.Where, threaded: true}, limit: q.Limit, rising: q.Ascending, asked: true, during: q.Selection.During}
	if q.Profile != "" {
		err = j.weighAs(ctx, t, &q)
	} else {
		err = j.nameTypes(t, &q)
	}
	if err == nil {
		err = j.verify(t, q)
	}
	if err != nil {
		return nil, err
	}
	if q.Each || len(q.GroupBy)+len(q.Measures) == 0 {
		j.listEach(t, &q)
	} else {
		sumUp(t, &q)
	}
	return t, nil
}

func (j *job) verify(t *table, q protocol.Aggregate) error {
	types := filter.Forms(j.rec, j.types(&t.source)...)
	if len(types) == 0 {
		return nil
	}
	if t.isThreadTime() {
		q.GroupBy = nil // slices have fields of their own, which GroupTime checks
	}
	return query.Verify(j.rec, types, &q)
}

func (j *job) nameTypes(t *table, q *protocol.Aggregate) error {
	var titles []string
	for _, name := range q.Events {
		found := filter.FindType(j.rec, name)
		if found == nil {
			if near := spelling.Nearest(name, j.typeNames()); near != "" {
				return fmt.Errorf("the recording has no event type %q: did you mean %s?", name, near)
			}
			return fmt.Errorf("the recording has no event type %q: the table events-by-name lists those that it has", name)
		}
		t.events, titles = append(t.events, found.Name), append(titles, cmp.Or(found.Label, found.Name))
	}
	t.title = strings.Join(titles, ", ")
	return nil
}

func (j *job) weighAs(ctx context.Context, t *table, q *protocol.Aggregate) error {
	list, err := profile.Kinds(ctx, j.open, protocol.ProfileKinds{Slot: j.selection.Slot, JVM: j.selection.JVM})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(list.Kinds, func(k protocol.ProfileKind) bool { return strings.EqualFold(k.ID, q.Profile) })
	if at < 0 {
		return fmt.Errorf("there is no profile %q: use an event type with stacks, or one of %s", q.Profile, strings.Join(profile.BuiltIn(), ", "))
	}
	kind := &list.Kinds[at]
	t.title, t.events, t.profile, t.weighed, t.estimated = kind.Label, kind.Types, kind.ID, true, kind.Unit == protocol.Bytes
	t.none = "The recording has no events for this profile. " + kind.Enable
	if t.isThreadTime() {
		t.estimated, t.note = true, "Idle time is left out. Running time and short waits are estimated from samples"
	}
	if q.Measures == nil && !q.Each {
		total := protocol.Measure{Op: protocol.OpSum, Path: query.Weight, Label: kind.Label}
		if kind.Unit == protocol.Count && kind.Noun == "sample" {
			total.Label = "Samples"
		}
		q.Measures = []protocol.Measure{total, {Op: protocol.OpSum, Path: query.Weight, Share: true, Label: "Share"}}
	}
	return nil
}

func sumUp(t *table, q *protocol.Aggregate) {
	if q.Measures == nil {
		q.Measures = []protocol.Measure{{}}
	}
	for _, path := range q.GroupBy {
		t.columns = append(t.columns, column{path: path})
	}
	for i := range q.Measures {
		t.columns = append(t.columns, column{measure: &q.Measures[i]})
	}
	if q.SortBy > 0 {
		t.sort = t.columns[q.SortBy-1].expression()
	}
}

// listEach gives the table the columns of the Events view. A question that sorts names the field as its one key.
func (j *job) listEach(t *table, q *protocol.Aggregate) {
	t.each, t.sort = true, "startTime"
	if q.Each {
		t.sort = q.GroupBy[0]
	} else {
		t.rising = true
	}
	for _, field := range events.Columns(j.rec, t.events...) {
		t.columns = append(t.columns, column{path: field.Name})
	}
	if !slices.ContainsFunc(t.columns, func(c column) bool { return c.path == t.sort }) {
		t.columns = append(t.columns, column{path: t.sort})
	}
}
