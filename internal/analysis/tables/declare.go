// Package tables declares the pages of the JVM views, fills in their panels, and
// answers a question about any event type as a table.
//
// A page is key figures, charts and tables, declared in a file named after it. Most are a
// source of events and a few paths and measures, as [query.ParseMeasure] reads them. They are
// parsed when the program starts, and a test holds their names against the JDK's metadata.
package tables

import (
	"context"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var pages = []*page{&memory, &leaks, &inputOutput, &locks, &exceptions, &vm, &environment, &changes, &overview}

type page struct {
	id      string
	note    string   // for the footer
	figures []figure // their panel's id is the page's, with "-figures"
	charts  []*chart
	blocks  []block
}

// A block is tables that share one place, as tabs.
type block struct {
	title  string
	rows   int // to show without scrolling, if not the usual
	tables []*table
}

// A source says which events a panel is about.
type source struct {
	events   []string
	fallback []string // the types to use if there are no events of the others
	only     []string // types without which the events mean something else
	all      bool     // every type, in place of events
	noun     string   // what a note calls the events, if not by their first type
	where    string
	keep     protocol.Keep
	// profile is the kind of flame graph that rows lead to. If weighed is set, it
	// also picks and weighs the events, so that the two cannot disagree.
	profile string
	weighed bool
	// estimated says that the weights make up for events that were not recorded.
	estimated bool
	// threaded says that the events are the application's, so a selection of threads and
	// During apply. A pause is written by a thread too, but it stops them all.
	threaded bool
}

// isThreadTime reports whether the source is the Time profile, which is made of slices of time and not of events.
func (s *source) isThreadTime() bool { return s.weighed && s.profile == "time" }

type table struct {
	id, title, tab string
	source
	columns []column // paths come first
	sort    string   // the column that orders the rows and has bars; the first measure if empty
	rising  bool
	each    bool // a row is one event
	limit   int  // of rows, if only the first matter
	// mostlyFrom adds a column with the application's site that has most of the column to sort by.
	mostlyFrom bool
	// named is how many columns after the first hold a value that it names. The name can mark them as secret.
	named int
	note  string
	// none, if set, says why there are no rows though there are events.
	none      string
	histogram bool
	asked     bool            // it answers a question of the user's
	during    protocol.During // that question's own
	// fill replaces the engine for a table that it cannot express.
	fill func(context.Context, *job, *table, *protocol.Panel) error
}

// A column is a path to group by, or else a measure.
type column struct {
	label   string // empty for the one that the recording's own labels give
	path    string
	measure *protocol.Measure
}

type chart struct {
	id, title string
	needs     []string // event types, if not those of the first series
	none      string   // as in a table
	top       float64
	coarse    bool // samples come in bursts, which narrow buckets would show as noise
	series    []series
	adjust    func(context.Context, *job, *protocol.Panel) error
}

type series struct {
	label string
	source
	value, low *protocol.Measure
	shape      protocol.SeriesShape
	tone       protocol.Tone
	stacked    bool
}

type figure struct {
	label string
	source
	value *protocol.Measure
	// note goes under the value, with that of detail in place of "#".
	note    string
	detail  *protocol.Measure
	compute func(context.Context, *job, *protocol.KeyFigure) error
}

// A reading is measures that code goes on to compute with.
type reading struct {
	purpose string // for the manual
	source
	measures []*protocol.Measure
}

// readings lists them all, for the test of declarations.
var readings []*reading

func newReading(purpose string, s source, measures ...string) *reading {
	r := &reading{purpose: purpose, source: s}
	for _, text := range measures {
		r.measures = append(r.measures, measure(text))
	}
	readings = append(readings, r)
	return r
}

// jdk names event types, parted by spaces. The JDK's own need no "jdk." in front.
func jdk(events string) []string {
	names := strings.Fields(events)
	for i, name := range names {
		if !strings.Contains(name, ".") {
			names[i] = "jdk." + name
		}
	}
	return names
}

func measure(text string) *protocol.Measure {
	m := query.MustMeasure(text)
	return &m
}

// columns reads lists of the form "Label: path; Label: measure".
func columns(lists ...string) (all []column) {
	for text := range strings.SplitSeq(strings.Join(lists, ";"), ";") {
		label, expression, _ := strings.Cut(strings.TrimSpace(text), ": ")
		c, err := parseColumn(label, expression)
		if err != nil {
			panic(err)
		}
		all = append(all, c)
	}
	return all
}

func parseColumn(label, expression string) (column, error) {
	m, err := query.ParseMeasure(expression)
	if err != nil && query.IsPath(expression) {
		return column{label: label, path: expression}, nil
	}
	return column{label: label, measure: &m}, err
}

// expression spells the column as a question does.
func (c *column) expression() string {
	if c.measure != nil {
		return c.measure.String()
	}
	return c.path
}

// field returns the path of the first field that the column reads, if any.
func (c *column) field() string {
	if c.measure == nil {
		return c.path
	}
	first, _, _ := strings.Cut(c.measure.Path, "+")
	return first
}
