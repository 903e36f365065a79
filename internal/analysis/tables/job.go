package tables

import (
	"context"
	"fmt"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A job is one question about one JVM or, for a user's own question, about all that are selected.
type job struct {
	open      store.Slots
	rec       *store.Recording
	selection protocol.Selection
	asked     protocol.JVMID // the selection's JVM, before it was narrowed to one
	buckets   int
	maxRows   int  // zero means all
	comparing bool // leave out what differs between any two runs
	allFields bool // keep the columns of fields that this JDK lacks, so that an export has one shape

	threaded, filtered bool // whether those parts of the selection narrowed anything
}

func newJob(open store.Slots, selection protocol.Selection) (*job, error) {
	rec, err := open.Get(selection.Slot)
	if err != nil {
		return nil, err
	}
	one := rec.OneJVM(selection)
	if int(one.JVM) > len(rec.Info.JVMs) {
		return nil, fmt.Errorf("the recording has no JVM number %d", one.JVM)
	}
	return &job{open: open, rec: rec, selection: one, asked: selection.JVM}, nil
}

// Panel fills in one panel.
func Panel(ctx context.Context, open store.Slots, q protocol.PanelQuestion) (panel protocol.Panel, err error) {
	j, err := newJob(open, q.Selection)
	if err != nil {
		return panel, err
	}
	j.buckets, j.maxRows = min(max(q.Buckets, 1), 4096), max(q.MaxRows, 0)
	err = j.fill(ctx, q.ID, &panel)
	panel.Threaded, panel.Filtered, panel.JVM = j.threaded, j.filtered, j.selection.JVM
	return panel, err
}

func (j *job) fill(ctx context.Context, id string, panel *protocol.Panel) error {
	for _, p := range pages {
		if id == p.id+"-figures" {
			return j.fillFigures(ctx, p, panel)
		}
		for _, c := range p.charts {
			if c.id == id {
				return j.fillChart(ctx, c, panel)
			}
		}
	}
	t, err := j.findTable(ctx, id)
	if err != nil {
		return err
	}
	return j.fillTable(ctx, t, panel)
}

// span is the time that the question is about.
func (j *job) span() protocol.Range { return j.selection.Range.Or(j.rec.Info.SpanOf(j.selection.JVM)) }

// types returns those of a source's event types that the JVM has events of.
func (j *job) types(s *source) []string {
	switch {
	case s.only != nil && j.rec.Count(j.selection.JVM, s.only...) == 0:
		return nil
	case s.weighed && slices.Contains(profile.BuiltIn(), s.profile):
		return profile.EventTypes(j.rec, s.profile, j.selection.JVM)
	case s.all:
		var names []string
		for i := range j.rec.Info.Types {
			names = append(names, j.rec.Info.Types[i].Name)
		}
		return j.withEvents(slices.Compact(names))
	case j.rec.Count(j.selection.JVM, s.events...) > 0:
		return j.withEvents(s.events)
	default:
		return j.withEvents(s.fallback)
	}
}

func (j *job) withEvents(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return j.rec.Count(j.selection.JVM, name) == 0 })
}

// declared returns the JVM's declaration of a type that it has events of.
func (j *job) declared(name string) *parser.Type {
	for _, c := range j.rec.Chunks {
		if t := c.Declared(name); t != nil && c.BelongsTo(j.selection.JVM) {
			return t
		}
	}
	return nil
}

// fieldOf returns what a path means in a source's events, or nil.
func (j *job) fieldOf(s *source, text string) *filter.Field {
	path := filter.NewPath(j.rec, text)
	for _, t := range filter.Forms(j.rec, j.types(s)...) {
		if field := path.In(t); field != nil {
			return field
		}
	}
	return nil
}

// run completes q from a source, and answers it. The filter of the selection
// narrows the application's events, and others only where filtered is set.
func (j *job) run(ctx context.Context, s *source, q protocol.Aggregate, filtered bool) (groups protocol.Groups, err error) {
	q.Selection, q.Events, q.Where, q.Keep, q.Span = j.selection, j.types(s), s.where, s.keep, j.span()
	if !s.threaded {
		q.Selection.Threads, q.Selection.ThreadNames, q.Selection.During = nil, nil, protocol.During{}
		if !filtered {
			q.Selection.Where = ""
		}
	}
	switch {
	case s.isThreadTime():
		groups, err = query.GroupTime(ctx, j.rec, q)
	case s.weighed:
		spec := protocol.ProfileSpec{Selection: q.Selection, Kind: s.profile}
		groups, err = query.RunOver(ctx, j.rec, q, profile.Source(ctx, j.rec, spec))
	default:
		groups, err = query.Run(ctx, j.rec, q)
	}
	j.threaded, j.filtered = j.threaded || s.threaded && groups.HasThreads, j.filtered || groups.Filtered
	return groups, err
}

// measure works out measures over all of a source's events. It passes over those that are nil.
func (j *job) measure(ctx context.Context, s *source, buckets int, measures ...*protocol.Measure) (protocol.Groups, error) {
	q := protocol.Aggregate{Buckets: buckets}
	for _, m := range measures {
		if m != nil {
			q.Measures = append(q.Measures, *m)
		}
	}
	return j.run(ctx, s, q, false)
}

// read returns a value for each measure of a reading. After an error they are missing.
func (j *job) read(ctx context.Context, r *reading) ([]protocol.Value, error) {
	groups, err := j.measure(ctx, &r.source, 0, r.measures...)
	if err != nil {
		return make([]protocol.Value, len(r.measures)), err
	}
	return groups.Total.Values, nil
}
