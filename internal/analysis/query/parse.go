package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Parse reads a question from a line. It checks the grammar, and [Verify] checks the names.
//
//	TYPE, … | profile KIND  [where FILTER]  [during [slowest N% of] TYPE [where FILTER] | during [entry NAME] [part NAME]]
//	[by PATH, …]  [show MEASURE, …]  [sort COLUMN [ascending]]  [limit N]
func Parse(line string) (q protocol.Aggregate, err error) {
	clauses, err := filter.Clauses(line, "where", "during", "by", "show", "sort", "limit")
	if err != nil {
		return q, err
	}
	given := map[string]string{}
	for i, c := range clauses {
		_, repeated := given[c.Keyword]
		switch {
		case c.Text == "" && i == 0:
			return q, errors.New("a question starts with an event type or a profile, as in: jdk.FileRead by path show count, sum(duration)")
		case c.Text == "":
			return q, fmt.Errorf("something belongs after %q", c.Keyword)
		case c.Keyword == "by" && isSQLsWord(clauses[i-1].Text):
			return q, errors.New("write by for SQL's group by, and sort for its order by")
		case c.Keyword == "where" && clauses[i-1].Keyword == "during":
			given["during"] += " where " + c.Text
		case repeated:
			return q, fmt.Errorf("a question has only one %q", c.Keyword)
		default:
			given[c.Keyword] = c.Text
		}
	}
	readers := []struct {
		keyword string
		read    func(*protocol.Aggregate, string) error
	}{
		{"", readSource}, {"where", readWhere}, {"during", readDuring}, {"by", readKeys}, {"show", readMeasures},
		{"sort", readSort}, {"limit", readLimit},
	}
	for _, r := range readers {
		if text, ok := given[r.keyword]; ok && err == nil {
			err = r.read(&q, text)
		}
	}
	return q, err
}

// isSQLsWord reports whether the text before a "by" has "group" or "order" left over at its end.
func isSQLsWord(before string) bool {
	clauses, err := filter.Clauses(before, "group", "order")
	return err == nil && len(clauses) > 1 && clauses[0].Text != "" && !strings.HasSuffix(strings.ToLower(clauses[0].Text), " of") &&
		clauses[len(clauses)-1].Text == ""
}

// MustParse is Parse for a declaration. A mistake in one stops the program at its start, and so fails every test.
func MustParse(line string) protocol.Aggregate { return must(Parse(line)) }

// MustMeasure is ParseMeasure for a declaration.
func MustMeasure(text string) protocol.Measure { return must(ParseMeasure(text)) }

func must[T any](parsed T, err error) T {
	if err != nil {
		panic(err)
	}
	return parsed
}

func readSource(q *protocol.Aggregate, text string) error {
	first, rest := cutWord(text)
	if kind, ok := filter.Name(rest); ok && strings.EqualFold(first, "profile") {
		q.Profile = kind
		return nil
	}
	for _, item := range filter.List(text) {
		name, ok := filter.Name(item)
		if !ok || name == "" {
			return fmt.Errorf("%q is no name of an event type: after the type come where, during, by, show, sort or limit", item)
		}
		q.Events = append(q.Events, name)
	}
	return nil
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimFunc(text, protocol.IsBlank)
	end := strings.IndexFunc(text, protocol.IsBlank)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimFunc(text[end:], protocol.IsBlank)
}

func readWhere(q *protocol.Aggregate, text string) error {
	q.Where = text
	return filter.CheckGrammar(text)
}

func readDuring(q *protocol.Aggregate, text string) (err error) {
	q.Selection.During, err = ParseDuring(text)
	return err
}

// ParseDuring reads what [protocol.During.String] writes.
func ParseDuring(text string) (during protocol.During, err error) {
	mistake := fmt.Errorf(`cannot read during %q: write shop.Order, slowest 10%% of shop.Order where endpoint = "/cart", or entry Orders.doGet`, text)
	during.Slowest, text = cutSlowest(text)
	clauses, err := filter.Clauses(text, "where", "entry", "part")
	if err != nil {
		return during, err
	}
	names := map[string]*string{"": &during.Event, "entry": &during.Entry, "part": &during.Part}
	ok := true
	for _, c := range clauses {
		switch {
		case c.Keyword == "" && c.Text == "":
		case c.Keyword == "where":
			ok = ok && during.Where == "" && c.Text != ""
			during.Where = c.Text
		default:
			name, isName := filter.Name(c.Text)
			ok = ok && isName && name != "" && *names[c.Keyword] == ""
			*names[c.Keyword] = name
		}
	}
	if !ok || (during.Event == "") == (during.Entry+during.Part == "") || during.Event == "" && during.Where != "" {
		return protocol.During{}, mistake
	}
	return during, filter.CheckGrammar(during.Where)
}

// cutSlowest takes "slowest 10% of" from the start of text, if it stands there.
func cutSlowest(text string) (share float64, rest string) {
	first, rest := cutWord(text)
	number, rest, _ := strings.Cut(rest, "%")
	of, rest := cutWord(rest)
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if strings.EqualFold(first, "slowest") && strings.EqualFold(of, "of") && err == nil && percent > 0 && percent <= 100 {
		return percent / 100, rest
	}
	return 0, text
}

func readKeys(q *protocol.Aggregate, text string) error {
	q.GroupBy = filter.List(text)
	for _, path := range q.GroupBy {
		if !IsPath(path) {
			return fmt.Errorf("cannot group by %q: name fields, with commas between them", path)
		}
	}
	return nil
}

// IsPath reports whether text can be a field's path.
func IsPath(text string) bool {
	return text != "" && !strings.ContainsAny(text, "()=<>~!,;%&"+protocol.FilterQuotes) && !strings.ContainsFunc(text, protocol.IsBlank)
}

func readMeasures(q *protocol.Aggregate, text string) error {
	for _, item := range filter.List(text) {
		m, err := ParseMeasure(item)
		if err != nil {
			return err
		}
		q.Measures = append(q.Measures, m)
	}
	return nil
}

// ParseMeasure reads "count", or an operator and a path, as in "p99(duration)". After it, "/s" makes
// a rate, "%" a share of the total, and " if FILTER" counts only some events.
func ParseMeasure(text string) (m protocol.Measure, err error) {
	clauses, err := filter.Clauses(text, "if")
	if err != nil {
		return m, err
	}
	if len(clauses) > 1 {
		m.Where = clauses[1].Text
		if len(clauses) > 2 || m.Where == "" {
			return m, fmt.Errorf("in %q, one filter belongs after if", text)
		}
	}
	call := strings.Join(strings.FieldsFunc(clauses[0].Text, protocol.IsBlank), "")
	call, m.Share = strings.CutSuffix(call, "%")
	call, m.PerSecond = strings.CutSuffix(call, "/s")
	name, argument, called := strings.Cut(call, "(")
	path, closed := strings.CutSuffix(argument, ")")
	m.Path = path
	known := readOperator(&m, strings.ToLower(name))
	switch {
	case !known:
		return m, fmt.Errorf("there is no measure %q: use count, sum, min, max, mean, first, last, difference, distinct, or a percentile such as p99", name)
	case called && (!closed || !IsPath(path) || path == "*"), !called && m.Op != protocol.OpCount:
		return m, fmt.Errorf("cannot read %q: write count, or a measure of one field, as in sum(duration)", text)
	case m.Share && (m.PerSecond || !m.Op.IsTotal()):
		return m, fmt.Errorf("%q is no share: only a count or a sum has one", text)
	}
	return m, filter.CheckGrammar(m.Where)
}

func readOperator(m *protocol.Measure, name string) (known bool) {
	word := strings.TrimRight(name, "0123456789.")
	op := slices.Index(protocol.OpNames[:], word)
	if op < 0 {
		return false
	}
	m.Op = protocol.Op(op)
	if m.Op != protocol.OpPercentile {
		return word == name
	}
	percentile, err := strconv.ParseFloat(name[len(word):], 64)
	m.Percentile = percentile
	return err == nil && percentile <= 100
}

var sortOrders = map[string]bool{"ascending": true, "asc": true, "descending": false, "desc": false}

func readSort(q *protocol.Aggregate, text string) error {
	if first, rest := cutWord(text); strings.EqualFold(first, "by") && rest != "" {
		text = rest
	}
	if at := strings.LastIndexFunc(text, protocol.IsBlank); at > 0 {
		order, _ := cutWord(text[at:])
		if ascending, isOrder := sortOrders[strings.ToLower(order)]; isOrder {
			text, q.Ascending = strings.TrimFunc(text[:at], protocol.IsBlank), ascending
		}
	}
	if len(q.GroupBy)+len(q.Measures) == 0 && IsPath(text) { // a list of events, in the order of one field
		q.Each, q.GroupBy = true, []string{text}
	}
	q.SortBy = slices.IndexFunc(q.GroupBy, func(path string) bool { return strings.EqualFold(path, text) }) + 1
	if m, err := ParseMeasure(text); err == nil && q.SortBy == 0 {
		if q.Measures == nil {
			q.Measures = []protocol.Measure{m}
		}
		if at := slices.IndexFunc(q.Measures, func(shown protocol.Measure) bool { return strings.EqualFold(shown.String(), m.String()) }); at >= 0 {
			q.SortBy = len(q.GroupBy) + at + 1
		}
	}
	if q.SortBy == 0 {
		return fmt.Errorf("cannot sort by %q: name a column that stands after by or show", text)
	}
	return nil
}

func readLimit(q *protocol.Aggregate, text string) (err error) {
	q.Limit, err = strconv.Atoi(text)
	if err != nil || q.Limit < 1 {
		return fmt.Errorf("the limit is a number of rows, and not %q", text)
	}
	return nil
}
