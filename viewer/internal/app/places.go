package app

import (
	"encoding/json"
	"reflect"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/internal/units"
)

// settings is what a place keeps of how the page shows things in every view.
type settings struct {
	TimeMode units.TimeMode
	MyCode   bool
}

// Here returns the place where the user stands.
func (a *App) Here() protocol.Place {
	here := protocol.Place{View: a.current.ID, ThreadLabel: a.ThreadLabel, Settings: a.toJSON(settings{a.Clock.Mode, a.MyCode})}
	here.Selection = clone(a.Selection)
	if a.current.state != nil {
		here.State = a.toJSON(a.current.state)
	}
	return here
}

// KeepPins notes that a report has the pins as they are.
func (a *App) KeepPins() { a.keptPins = clone(a.Pins) }

// PinsChanged reports whether there are pins that no report has.
func (a *App) PinsChanged() bool {
	return len(a.Pins) > 0 && !reflect.DeepEqual(clone(a.Pins), a.keptPins)
}

// clone keeps a place from sharing a list with a view that goes on to change it.
func clone[T any](value T) (copied T) {
	_ = protocol.Unmarshal(protocol.Marshal(value), &copied) // it is the same type
	return copied
}

func (a *App) toJSON(state any) string {
	text, err := json.Marshal(state)
	if err != nil {
		a.host.Fault("the state of a view cannot be pinned: " + err.Error())
	}
	return string(text)
}

// stateAt returns a pointer to what a place's view tracked there, or nil.
func (a *App) stateAt(place *protocol.Place) any {
	for _, view := range a.views {
		if view.ID != place.View || view.state == nil {
			continue
		}
		state := reflect.New(reflect.TypeOf(view.state).Elem()).Interface()
		if json.Unmarshal([]byte(place.State), state) == nil {
			return state
		}
	}
	return nil
}

// Visit goes to a place. Call it from a handler.
func (a *App) Visit(place protocol.Place) {
	a.Invalidate()
	a.Selection, a.ThreadLabel, a.Hover = clone(place.Selection), place.ThreadLabel, Hover{}
	if int(a.Selection.JVM) > len(a.Recording.JVMs) {
		a.Selection.JVM = protocol.AllJVMs
	}
	var shown settings
	if json.Unmarshal([]byte(place.Settings), &shown) == nil {
		a.Clock.Mode, a.MyCode = shown.TimeMode, shown.MyCode
	}
	view := a.find(place.View)
	if view == nil {
		a.Notify("This place compares with a baseline, and none is open.")
		return
	}
	a.current, a.navigated = view, true
	state := a.stateAt(&place)
	if state == nil {
		return
	}
	// A view that has yet to notice a baseline would change the place's state as it does.
	a.guard(func() { view.View.Render() })
	reflect.ValueOf(view.state).Elem().Set(reflect.ValueOf(state).Elem())
}

// IsAt reports whether the page shows a place's view and selection.
func (a *App) IsAt(place *protocol.Place) bool {
	return a.current != nil && a.current.ID == place.View && reflect.DeepEqual(clone(a.Selection), place.Selection)
}

// Describe says in one line what a place shows: "Profile · 6.0–9.1 s · http-worker-*".
func (a *App) Describe(place *protocol.Place) string {
	text := a.TitleOf(place)
	for _, part := range a.SelectionParts(place.Selection, place.ThreadLabel) {
		text += " · " + part
	}
	return text
}

// TitleOf returns the title of a place's view.
func (a *App) TitleOf(place *protocol.Place) string {
	for _, entry := range a.entries {
		if entry.ID == place.View {
			return entry.Title
		}
	}
	return place.View
}

// SelectionParts names each part of a selection that leaves something out.
func (a *App) SelectionParts(s protocol.Selection, threadLabel string) (parts []string) {
	if !s.Range.IsAll() {
		parts = append(parts, a.Clock.Range(s.Range))
	}
	if jvms := a.Recording.JVMs; s.JVM > 0 && len(jvms) > 1 && int(s.JVM) <= len(jvms) {
		parts = append(parts, jvms[s.JVM-1].Name)
	}
	if s.HasThreads() {
		parts = append(parts, threadsCalled(threadLabel, s))
	}
	if s.Where != "" {
		parts = append(parts, s.Where)
	}
	if s.During.IsSet() {
		parts = append(parts, "during "+s.During.String())
	}
	return parts
}

// Reach returns the shortest range that holds all the time that places show. It is the zero Range if one shows all.
func (a *App) Reach(places []protocol.Place) (reach protocol.Range) {
	for i := range places {
		if places[i].Selection.Range.IsAll() {
			return protocol.Range{}
		}
		reach = report.Reach(report.Reach(reach, &places[i].Selection), a.stateAt(&places[i]))
	}
	return reach
}

// ReportOf returns what a report of some places holds. A masked secret in them is left out, never put back.
func (a *App) ReportOf(places []protocol.Place) protocol.ReportSpec {
	spec := protocol.ReportSpec{Places: clone(places), Project: a.Project()}
	for i := range spec.Places {
		place := &spec.Places[i]
		report.Mention(&spec.Mentions, a.stateAt(place))
		for _, text := range []*string{&place.State, &place.Note, &place.Selection.Where, &place.Selection.During.Where} {
			*text = secret.ReplaceMarks(*text, func(int) string { return secret.Removed })
		}
	}
	return spec
}

// Renumbered returns a report's place in the terms of the recording that the report carries.
func (a *App) Renumbered(place protocol.Place, by *protocol.Renumbering) protocol.Place {
	place = clone(place)
	report.Renumber(&place.Selection, by)
	if state := a.stateAt(&place); state != nil {
		report.Renumber(state, by)
		place.State = a.toJSON(state)
	}
	return place
}
