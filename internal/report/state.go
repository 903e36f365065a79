// Package report is the format of a report: a copy of the page that carries recordings and a
// state, which says what to show. docs/sharing.md describes it.
package report

import (
	"encoding/json"
	"errors"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Version is that of the state. It rises when a key changes its meaning or goes away.
const Version = 1

// A State is all of a report but its recordings.
type State struct {
	Version  int                   `json:"version"`
	Name     string                `json:"name"`
	Baseline string                `json:"baseline,omitempty"` // its name, if there is one
	Removed  []string              `json:"removed,omitempty"`  // the kinds of text, as the flag --scrub spells them
	Places   []Place               `json:"places"`
	Anchors  protocol.Anchors      `json:"anchors"`
	Project  project.Project       `json:"project,omitzero"`
	Source   []protocol.SourceFile `json:"source,omitempty"`
}

// A Place is a [protocol.Place] as it is stored. Its numbers and times are those of State.Anchors.
type Place struct {
	Note        string              `json:"note,omitempty"`
	View        string              `json:"view"`
	From        protocol.Nanos      `json:"from,omitempty"`
	To          protocol.Nanos      `json:"to,omitempty"`
	JVM         protocol.JVMID      `json:"jvm,omitempty"`
	Threads     []protocol.ThreadID `json:"threads,omitempty"`
	ThreadNames []string            `json:"threadNames,omitempty"`
	ThreadLabel string              `json:"threadLabel,omitempty"`
	Where       string              `json:"where,omitempty"`
	During      During              `json:"during,omitzero"`
	Settings    json.RawMessage     `json:"settings,omitempty"`
	State       json.RawMessage     `json:"state,omitempty"`
}

// During is a [protocol.During] as it is stored.
type During struct {
	Event   string  `json:"event,omitempty"`
	Where   string  `json:"where,omitempty"`
	Slowest float64 `json:"slowest,omitempty"`
	Entry   string  `json:"entry,omitempty"`
	Part    string  `json:"part,omitempty"`
}

// Stored returns a place as it is stored.
func Stored(p protocol.Place) Place {
	s := p.Selection
	return Place{
		Note: p.Note, View: p.View, From: s.Range.From, To: s.Range.To, JVM: s.JVM,
		Threads: s.Threads, ThreadNames: s.ThreadNames, ThreadLabel: p.ThreadLabel, Where: s.Where, During: During(s.During),
		Settings: json.RawMessage(p.Settings), State: json.RawMessage(p.State),
	}
}

// Place is the reverse of [Stored].
func (p *Place) Place() protocol.Place {
	return protocol.Place{
		Note: p.Note, View: p.View, ThreadLabel: p.ThreadLabel, Settings: string(p.Settings), State: string(p.State),
		Selection: protocol.Selection{
			Range: protocol.Range{From: p.From, To: p.To}, JVM: p.JVM,
			Threads: p.Threads, ThreadNames: p.ThreadNames, Where: p.Where, During: protocol.During(p.During),
		},
	}
}

func (p *Place) Check() error {
	switch {
	case p.View == "":
		return errors.New(`a place needs a "view"`)
	case p.To <= p.From && (p.From != 0 || p.To != 0):
		return jsonfile.At("to", errors.New(`"to" must be later than "from"`))
	}
	return nil
}

func (s *State) Check() error {
	if len(s.Places) == 0 {
		return errors.New(`a report needs "places", with at least one`)
	}
	return nil
}

// Parse reads a state. An error says the line and the column.
func Parse(data []byte) (State, error) {
	var s State
	err := jsonfile.Decode("The report’s state", data, Version, &s)
	return s, err
}

// Format returns the state in the present version. It has no "<", so no text in it can end its element.
func (s State) Format() ([]byte, error) {
	s.Version = Version
	if !s.Project.IsEmpty() {
		s.Project.Version = project.Version
	}
	return json.MarshalIndent(s, "", " ")
}

// RemovedBy names what a scrub takes out, for State.Removed. The user's own patterns are secrets themselves.
func RemovedBy(scrub protocol.Scrub) (kinds []string) {
	add := func(on bool, kind string) {
		if on {
			kinds = append(kinds, kind)
		}
	}
	add(scrub.Secrets, "secrets")
	add(scrub.Paths, "paths")
	add(scrub.Addresses, "addresses")
	add(scrub.ExceptionMessages, "exception-messages")
	add(scrub.ThreadDumps, "thread-dumps")
	add(len(scrub.Patterns) > 0, "patterns")
	return kinds
}
