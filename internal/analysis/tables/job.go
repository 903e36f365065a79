package tables

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// A job is one question about one JVM.
type job struct {
	open      store.Slots
	rec       *store.Recording
	selection protocol.Selection
	buckets   int
	maxRows   int // zero means all

	threaded, filtered bool // whether those parts of the selection narrowed anything
}

func newJob(open store.Slots, selection protocol.Selection) (*job, error) {
	rec, err := open.Get(selection.Slot)
	if err != nil {
		return nil, err
	}
	selection = rec.OneJVM(selection)
	if int(selection.JVM) > len(rec.Info.JVMs) {
		return nil, fmt.Errorf("the recording has no JVM number %d", selection.JVM)
	}
	return &job{open: open, rec: rec, selection: selection}, nil
}

// rowsOnScreen bounds an answer. An export has every row.
const rowsOnScreen = 5000

// Panel fills in one panel.
func Panel(ctx context.Context, open store.Slots, q protocol.PanelQuestion) (panel protocol.Panel, err error) {
	j, err := newJob(open, q.Selection)
	if err != nil {
		return panel, err
	}
	j.buckets, j.maxRows = min(max(q.Buckets, 1), 4096), rowsOnScreen
	err = j.fill(ctx, q.ID, &panel)
	panel.Threaded, panel.Filtered = j.threaded, j.filtered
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
	t, err := findTable(id)
	if err != nil {
		return err
	}
	return j.fillTable(ctx, t, panel)
}

func findTable(id string) (*table, error) {
	var ids []string
	for _, p := range pages {
		for _, b := range p.blocks {
			for _, t := range b.tables {
				ids = append(ids, t.id)
				if t.id == id {
					return t, nil
				}
			}
		}
	}
	slices.Sort(ids)
	return nil, fmt.Errorf("there is no table %q: use one of %s", id, strings.Join(ids, ", "))
}

// span is the time that the question is about.
func (j *job) span() protocol.Range { return j.selection.Range.Or(j.rec.Info.SpanOf(j.selection.JVM)) }

// types returns those of a source's event types that the JVM has events of.
func (j *job) types(s *source) []string {
	if s.only != "" && j.rec.Count(j.selection.JVM, typeNames(s.only)...) == 0 {
		return nil
	}
	if s.weighed {
		return profile.EventTypes(j.rec, s.profile, j.selection.JVM)
	}
	for family := range strings.SplitSeq(s.events, ",") {
		if names := slices.DeleteFunc(typeNames(family), func(name string) bool { return j.rec.Count(j.selection.JVM, name) == 0 }); len(names) > 0 {
			return names
		}
	}
	return nil
}

// declared returns the JVM's declaration of a type that it has events of.
func (j *job) declared(name string) *parser.Type {
	for _, c := range j.rec.Chunks {
		if t := c.Declared(name); t != nil && c.JVM == j.selection.JVM {
			return t
		}
	}
	return nil
}

// recorded reports whether a source's events have the field that an expression is about.
func (j *job) recorded(s *source, expression string) bool {
	path := pathOf(expression)
	return path == "" || path == query.Weight || slices.ContainsFunc(j.types(s), func(name string) bool { return filter.Resolve(j.declared(name), path) != nil })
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
	if s.weighed {
		groups, err = query.RunOver(ctx, j.rec, q, profile.Source(ctx, j.rec, protocol.ProfileSpec{Selection: q.Selection, Kind: s.profile}))
	} else {
		groups, err = query.Run(ctx, j.rec, q)
	}
	j.threaded, j.filtered = j.threaded || s.threaded && groups.HasThreads, j.filtered || groups.Filtered
	return groups, err
}

// measure works out expressions over all of a source's events.
func (j *job) measure(ctx context.Context, s *source, buckets int, expressions ...string) (protocol.Groups, error) {
	q := protocol.Aggregate{Buckets: buckets}
	for _, expression := range expressions {
		if m, ok := parseMeasure(expression); ok {
			q.Measures = append(q.Measures, m)
		}
	}
	return j.run(ctx, s, q, false)
}

// limits puts into words the thresholds and throttles that hide some of a source's
// events. A profile's weights make up for those that are not sampled.
func (j *job) limits(ctx context.Context, s *source) (string, error) {
	if s.weighed && s.profile != "exceptions" || s.keep != protocol.InRange {
		return "", nil
	}
	settings, err := j.rec.Settings(ctx, j.selection)
	var limits []string
	// async-profiler records a wait once enough waiting has added up.
	if interval, _ := strconv.ParseInt(settings.Get("jdk.JavaMonitorEnter", "lock"), 10, 64); interval > 0 && (s.profile == "lock" || s.profile == "park") {
		limits = append(limits, "sampled every "+units.Duration(interval)+" of waiting")
	}
	for _, name := range j.types(s) {
		for _, limit := range profile.Limits(settings, name) {
			if !strings.HasPrefix(limit, "every") && !slices.Contains(limits, limit) {
				limits = append(limits, limit)
			}
		}
	}
	return strings.Join(limits, ", "), err
}
