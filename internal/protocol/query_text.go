package protocol

import (
	"slices"
	"strconv"
	"strings"
)

// OpNames has the name of each Op. A percentile's is followed by its number.
var OpNames = [...]string{
	OpCount: "count", OpSum: "sum", OpMin: "min", OpMax: "max", OpMean: "mean",
	OpPercentile: "p", OpFirst: "first", OpLast: "last", OpDifference: "difference", OpDistinct: "distinct",
}

// Name spells a measure as its Column.Name: "count", "sum(duration)/s", "p99(duration)".
func (m Measure) Name() string {
	name := OpNames[min(m.Op, OpDistinct)]
	if m.Op == OpPercentile {
		name += strconv.FormatFloat(m.Percentile, 'f', -1, 64)
	}
	if m.Path != "" {
		name += "(" + m.Path + ")"
	}
	if m.PerSecond {
		name += "/s"
	}
	if m.Share {
		name += "%"
	}
	return name
}

// String spells all of a measure but its label.
func (m Measure) String() string {
	if m.Where == "" {
		return m.Name()
	}
	return m.Name() + " if " + asCondition(m.Where)
}

// Line spells a question as the line that query.Parse reads. The selection's range,
// threads and filter are no part of it.
func (q *Aggregate) Line() string {
	var types, measures []string
	for _, name := range q.Events {
		types = append(types, spellName(name))
	}
	for _, m := range q.Measures {
		measures = append(measures, m.String())
	}
	line := strings.Join(types, ", ")
	if q.Profile != "" {
		line = "profile " + spellName(q.Profile)
	}
	add := func(keyword, text string) {
		if text != "" {
			line += " " + keyword + " " + text
		}
	}
	add("where", asCondition(q.Where))
	if q.Selection.During.IsSet() {
		add("during", q.Selection.During.String())
	}
	if !q.Each {
		add("by", strings.Join(q.GroupBy, ", "))
	}
	add("show", strings.Join(measures, ", "))
	if columns := slices.Concat(q.GroupBy, measures); q.SortBy > 0 && q.SortBy <= len(columns) {
		add("sort", columns[q.SortBy-1])
		if q.Ascending {
			line += " ascending"
		}
	}
	if q.Limit > 0 {
		add("limit", strconv.Itoa(q.Limit))
	}
	return line
}

// asCondition quotes plain text, whose words could be taken for those of a question.
func asCondition(filter string) string {
	filter = strings.TrimFunc(filter, IsBlank)
	if filter != "" && IsPlainText(filter) {
		return Quote(filter)
	}
	return filter
}

func spellName(name string) string {
	if strings.ContainsAny(name, "=<>~!(),&|"+FilterQuotes) || strings.ContainsFunc(name, IsBlank) {
		return Quote(name)
	}
	return name
}
