// Package tables declares the pages of the JVM views, and fills in their panels.
//
// A page is key figures, charts and tables, declared in a file named after it. Most
// are a source of events and a few expressions, which package query works out.
// An expression is a field's path, or a measure:
//
//	count  count(path)  sum(path)  min  max  mean  p99  first  last  difference
//
// "/s" after a measure makes it a rate, "%" its share of the total, and
// " if FILTER" counts only some events. "[weight]" is the path of a profile's weight.
package tables

import (
	"context"
	"slices"
	"strconv"
	"strings"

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
	// events has the JDK's types without "jdk.". After a comma come those to use if there are none of the first.
	events string
	only   string // a type without which the events mean something else
	where  string
	keep   protocol.Keep
	// profile is the kind of flame graph that rows lead to. If weighed is set, it
	// also picks and weighs the events, so that the two cannot disagree.
	profile string
	weighed bool
	// threaded says that the events are the application's, so a selection of threads
	// applies. A pause is written by a thread too, but it stops them all.
	threaded bool
}

type table struct {
	id, title, tab string
	source
	// columns is "Label: expression; Label: expression". Paths come first.
	columns string
	sort    string // the label of the column that orders the rows and has bars; the first measure if empty
	rising  bool
	each    bool // a row is one event
	limit   int  // of rows, if only the first matter
	named   bool // the first column names the others, and can mark them as secret
	note    string
	// none, if set, says why there are no rows though there are events.
	none      string
	histogram bool
	// fill replaces the engine for a table that it cannot express.
	fill func(context.Context, *job, *table, *protocol.Panel) error
}

type chart struct {
	id, title string
	needs     string // event types, if not those of the first series
	none      string // as in a table
	top       float64
	coarse    bool // samples come in bursts, which narrow buckets would show as noise
	series    []series
	adjust    func(context.Context, *job, *protocol.Panel) error
}

type series struct {
	label string
	source
	value, low string // expressions
	shape      protocol.SeriesShape
	tone       protocol.Tone
	stacked    bool
}

type figure struct {
	label string
	source
	value string
	// note goes under the value, with that of the expression detail in place of "#".
	note, detail string
	compute      func(context.Context, *job, *protocol.KeyFigure) error
}

var ops = []string{
	protocol.OpCount: "count", protocol.OpSum: "sum", protocol.OpMin: "min", protocol.OpMax: "max", protocol.OpMean: "mean",
	protocol.OpPercentile: "p", protocol.OpFirst: "first", protocol.OpLast: "last", protocol.OpDifference: "difference",
}

// parseMeasure reports false for an expression that is a path.
func parseMeasure(expression string) (m protocol.Measure, ok bool) {
	expression, m.Where, _ = strings.Cut(expression, " if ")
	expression, m.PerSecond = strings.CutSuffix(strings.TrimSuffix(expression, "%"), "/s")
	name, path, called := strings.Cut(strings.TrimSuffix(expression, ")"), "(")
	op := strings.TrimRight(name, "0123456789.")
	m.Percentile, _ = strconv.ParseFloat(name[len(op):], 64)
	m.Op, m.Path = protocol.Op(max(slices.Index(ops, op), 0)), path
	return m, called || name == "count"
}

// pathOf returns the first field that an expression names, if any.
func pathOf(expression string) string {
	if m, ok := parseMeasure(expression); ok {
		expression, _, _ = strings.Cut(m.Path, "+")
	}
	return expression
}

func typeNames(events string) []string {
	names := strings.Fields(strings.ReplaceAll(events, ",", " "))
	for i, name := range names {
		if !strings.Contains(name, ".") {
			names[i] = "jdk." + name
		}
	}
	return names
}
