package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// Verify holds a question against the declarations of its event types. Run takes a field that a
// type lacks for a missing value, as JDKs differ; this is what tells a misspelt one.
func Verify(rec *store.Recording, types []*parser.Type, q *protocol.Aggregate) error {
	if err := filter.Verify(rec, types, q.Where); err != nil {
		return err
	}
	for _, path := range q.GroupBy {
		fields, err := filter.VerifyPath(rec, types, path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(fields, (*filter.Field).IsAnyFrame) {
			return fmt.Errorf("%s has a value for each frame, so it only filters: group by stackTrace.site or stackTrace.topFrame", path)
		}
	}
	for _, m := range q.Measures {
		if err := verifyMeasure(rec, types, m, q.Profile != ""); err != nil {
			return err
		}
	}
	if q.Histogram != "" {
		return verifyMeasure(rec, types, protocol.Measure{Op: protocol.OpSum, Path: q.Histogram}, false)
	}
	return nil
}

func verifyMeasure(rec *store.Recording, types []*parser.Type, m protocol.Measure, weighed bool) error {
	if err := filter.Verify(rec, types, m.Where); err != nil {
		return err
	}
	if m.Path == Weight && !weighed {
		return fmt.Errorf("only a profile has a %s", Weight)
	}
	if m.Path == "" || m.Path == Weight {
		return nil
	}
	terms := strings.Split(m.Path, "+")
	computes := []protocol.Op{protocol.OpSum, protocol.OpMean, protocol.OpPercentile, protocol.OpDifference}
	for _, term := range terms {
		fields, err := filter.VerifyPath(rec, types, term)
		if err != nil {
			return err
		}
		if (len(terms) > 1 || slices.Contains(computes, m.Op)) && !slices.ContainsFunc(fields, (*filter.Field).IsNumber) {
			return fmt.Errorf("%s needs numbers, and %s is none", m.Name(), term)
		}
	}
	return nil
}
