package analysis

import (
	"reflect"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// withinCut makes each selection of all time in a question mean the range that a saved
// copy was cut to. A copy keeps whole the events that cross the ends of that range, and
// they must count only as far as they did in it.
func withinCut[Q any](open store.Slots, question Q) (Q, error) {
	if !slices.ContainsFunc(open[:], func(rec *store.Recording) bool { return rec != nil && !rec.Cut.IsAll() }) {
		return question, nil
	}
	var narrowed Q
	err := protocol.Unmarshal(protocol.Marshal(question), &narrowed) // the caller's own must not change
	narrowSelections(open, reflect.ValueOf(&narrowed))
	return narrowed, err
}

func narrowSelections(open store.Slots, v reflect.Value) {
	v = reflect.Indirect(v)
	if v.Kind() != reflect.Struct {
		return
	}
	selection, isSelection := v.Addr().Interface().(*protocol.Selection)
	if !isSelection {
		for i := range v.NumField() {
			narrowSelections(open, v.Field(i))
		}
		return
	}
	rec, err := open.Get(selection.Slot)
	if err == nil {
		selection.Range = selection.Range.Or(rec.Cut)
	}
}
