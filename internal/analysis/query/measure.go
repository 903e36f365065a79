package query

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A measure is a protocol.Measure at work.
type measure struct {
	protocol.Measure
	column  protocol.Column
	stat    int  // its place in a cell, which the percentiles of one path share
	clipped bool // it sums the time that events took
	budget  *budget

	paths   []*filter.Path
	where   *filter.Filter
	batch   *store.Batch
	readers []*filter.Reader
	matches func(row int32) bool
	weight  func(row int32) int64
}

// fieldOf describes a path by the first type that has it.
func (e *engine) fieldOf(text string) protocol.Column {
	path := filter.NewPath(e.rec, text)
	for _, t := range e.types {
		if field := path.In(t); field != nil {
			return field.Column
		}
	}
	return protocol.Column{Name: text, Label: text}
}

func (e *engine) addMeasure(spec protocol.Measure) (err error) {
	if spec.Op > protocol.OpDistinct || spec.Op != protocol.OpCount && spec.Path == "" || !(spec.Percentile >= 0 && spec.Percentile <= 100) {
		return errors.New("The measure " + spec.Name() + " needs a field, and a percentile lies between 0 and 100.")
	}
	m := &measure{Measure: spec, stat: len(e.gathered), budget: &e.budget}
	m.where, err = filter.Parse(e.rec, spec.Where)
	if err != nil {
		return err
	}
	terms := strings.Split(spec.Path, "+")
	if spec.Path != "" {
		for _, term := range terms {
			m.paths = append(m.paths, filter.NewPath(e.rec, term))
		}
	}
	field := e.fieldOf(terms[0])
	if spec.Path == Weight {
		field.Label, field.Unit = "Weight", e.source.Unit
	}
	m.column = columnOf(spec, field)
	m.clipped = spec.Op == protocol.OpSum && len(terms) == 1 && field.Name == "duration" && field.Unit == protocol.Duration
	if shared := slices.IndexFunc(e.gathered, func(other *measure) bool {
		return other.Op == spec.Op && other.Path == spec.Path && other.Where == spec.Where
	}); shared >= 0 {
		m.stat = shared
	} else {
		e.gathered = append(e.gathered, m)
	}
	e.measures = append(e.measures, m)
	return nil
}

func columnOf(m protocol.Measure, field protocol.Column) protocol.Column {
	column := protocol.Column{Name: m.Name(), Unit: field.Unit}
	prefix := [...]string{"Count of ", "Total ", "Min ", "Max ", "Mean ", "", "First ", "", "Change in ", "Distinct "}[m.Op]
	switch m.Op {
	case protocol.OpCount, protocol.OpDistinct:
		column.Unit = protocol.Count
	case protocol.OpPercentile:
		prefix = "P" + column.Name[1:strings.IndexByte(column.Name, '(')] + " "
	case protocol.OpSum, protocol.OpDifference:
		switch field.Unit {
		case protocol.Instant:
			column.Unit = protocol.Duration
		case protocol.Plain, protocol.Address:
			column.Unit = protocol.Count
		}
	}
	column.Label = prefix + field.Label
	if m.Path == "" {
		column.Label = "Count"
	}
	if m.PerSecond {
		rates := map[protocol.Unit]protocol.Unit{protocol.Bytes: protocol.BytesPerSecond, protocol.Bits: protocol.BitsPerSecond, protocol.Duration: protocol.Fraction}
		column.Unit, column.Label = cmp.Or(rates[column.Unit], protocol.PerSecond), column.Label+" per Second"
	}
	if m.Share {
		column.Unit, column.Label = protocol.Fraction, "Share of "+column.Label
	}
	column.Label = cmp.Or(m.Label, column.Label)
	return column
}

func (m *measure) bind(b *store.Batch, weight func(int32) int64) (err error) {
	if m.Path == Weight {
		m.weight = weight
	}
	m.batch, m.readers = b, m.readers[:0]
	for _, path := range m.paths {
		reader, err := path.Bind(b)
		if err != nil {
			return err
		}
		m.readers = append(m.readers, reader)
	}
	m.matches, err = m.where.Bind(b)
	return err
}

// valueAt is missing for an event that does not count.
func (m *measure) valueAt(row int32) protocol.Value {
	switch {
	case m.matches != nil && !m.matches(row):
		return protocol.Value{}
	case m.weight != nil:
		return protocol.IntValue(m.weight(row))
	case len(m.readers) == 0:
		return protocol.IntValue(m.batch.Count(row))
	case len(m.readers) == 1:
		return m.readers[0].At(row)
	}
	var sum total
	for _, reader := range m.readers {
		v := reader.At(row)
		if !v.IsNumber() {
			return protocol.Value{}
		}
		sum.add(v)
	}
	return sum.value()
}
