// Package project reads and writes jfrscope.json, in which a team tells the tool
// what a recording cannot: which code is its own, its own known mistakes, the
// findings that it has accepted, where its source is, and its saved questions.
//
// A Project is plain data without maps, so that it can travel in a message of package
// protocol. Treat it as immutable: the methods named With… return a changed copy.
package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
)

// FileName is what the file is called.
const FileName = "jfrscope.json"

// Version is that of the format. It rises when a key changes its meaning or goes away.
const Version = 1

// A Project is the content of a project file. The zero Project says nothing.
type Project struct {
	Version   int        `json:"version"`
	Packages  Packages   `json:"packages,omitzero"`
	Mistakes  []Mistake  `json:"mistakes,omitempty"`
	Accepted  []Accepted `json:"accepted,omitempty"`
	Source    Source     `json:"source,omitzero"`
	Questions []Question `json:"questions,omitempty"`
}

// Accepted is a finding that the team knows and lives with.
type Accepted struct {
	ID      string `json:"id"`
	Subject string `json:"subject,omitempty"` // the code or resource that the finding names; empty for any
	Reason  string `json:"reason,omitempty"`
}

// A Question is a grouped table of the Events view, kept under a name.
type Question struct {
	Name string `json:"name"`
	Text string `json:"question"`
}

// Format returns the file's content, in the present version.
func (p Project) Format() []byte {
	p.Version = Version
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // filters are full of < and >
	if err := encoder.Encode(p); err != nil {
		panic(err) // only a field of a type that JSON lacks can fail
	}
	return out.Bytes()
}

// Equal reports whether both would be saved as the same file.
func (p Project) Equal(other Project) bool { return bytes.Equal(p.Format(), other.Format()) }

// IsEmpty reports whether p says nothing.
func (p Project) IsEmpty() bool { return p.Equal(Project{}) }

func (p *Project) Check() error {
	for i, question := range p.Questions {
		if slices.ContainsFunc(p.Questions[:i], func(other Question) bool { return other.Name == question.Name }) {
			return jsonfile.At("questions", fmt.Errorf("two questions are named %q: rename one", question.Name))
		}
	}
	return nil
}

// Accepts returns the entry that covers a finding, if there is one.
func (p Project) Accepts(id, subject string) (Accepted, bool) {
	for _, entry := range p.Accepted {
		if entry.covers(id, subject) {
			return entry, true
		}
	}
	return Accepted{}, false
}

// WithAccepted adds an entry, in place of those that it covers.
func (p Project) WithAccepted(entry Accepted) Project {
	p.Accepted = append(without(p.Accepted, func(old Accepted) bool { return entry.covers(old.ID, old.Subject) }), entry)
	return p
}

// WithoutAccepted drops every entry that covers a finding.
func (p Project) WithoutAccepted(id, subject string) Project {
	p.Accepted = without(p.Accepted, func(old Accepted) bool { return old.covers(id, subject) })
	return p
}

func (a Accepted) covers(id, subject string) bool {
	return a.ID == id && (a.Subject == "" || a.Subject == subject)
}

func (a *Accepted) Check() error {
	a.ID, a.Subject = strings.TrimSpace(a.ID), strings.TrimSpace(a.Subject)
	if a.ID == "" {
		return errors.New(`an accepted finding needs an "id", such as "gc-pause"`)
	}
	return nil
}

// Question returns the saved question of that name, if there is one.
func (p Project) Question(name string) (Question, bool) {
	for _, question := range p.Questions {
		if question.Name == name {
			return question, true
		}
	}
	return Question{}, false
}

// WithQuestion saves a question, in place of one of the same name.
func (p Project) WithQuestion(question Question) Project {
	p = p.WithoutQuestion(question.Name)
	p.Questions = append(p.Questions, question)
	return p
}

// WithoutQuestion forgets a saved question.
func (p Project) WithoutQuestion(name string) Project {
	p.Questions = without(p.Questions, func(old Question) bool { return old.Name == name })
	return p
}

func (q *Question) Check() error {
	q.Name, q.Text = strings.TrimSpace(q.Name), strings.TrimSpace(q.Text)
	if q.Name == "" || q.Text == "" {
		return errors.New(`a saved question needs a "name" and a "question"`)
	}
	return nil
}

// without returns a copy, so that projects never share a list that one of them changes.
func without[T any](list []T, drop func(T) bool) (kept []T) {
	for _, item := range list {
		if !drop(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
