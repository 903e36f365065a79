package reportfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// textsOf returns every text of the places and the project.
func textsOf(spec protocol.ReportSpec) (texts []string, err error) {
	collect := func(text string) string {
		texts = append(texts, text)
		return text
	}
	for _, place := range spec.Places {
		for _, state := range []string{place.Settings, place.State} {
			if state != "" && !json.Valid([]byte(state)) {
				return nil, fmt.Errorf("the state of the view %s is not JSON", place.View)
			}
		}
		editPlace(place, collect)
	}
	editJSON(string(spec.Project.Format()), collect)
	return texts, nil
}

func editPlace(place protocol.Place, edit func(string) string) protocol.Place {
	during := &place.Selection.During
	for _, text := range []*string{&place.Note, &place.ThreadLabel, &place.Selection.Where, &during.Where, &during.Entry, &during.Part} {
		*text = edit(*text)
	}
	place.Settings, place.State = editJSON(place.Settings, edit), editJSON(place.State, edit)
	return place
}

// editJSON edits each string of valid JSON but the keys. It returns the same text if none changes.
func editJSON(text string, edit func(string) string) string {
	var tree any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return ""
	}
	changed := false
	var walk func(node any) any
	walk = func(node any) any {
		switch node := node.(type) {
		case string:
			edited := edit(node)
			changed = changed || edited != node
			return edited
		case []any:
			for i := range node {
				node[i] = walk(node[i])
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(node)) { // so that stand-ins are numbered alike each time
				node[key] = walk(node[key])
			}
		}
		return node
	}
	tree = walk(tree)
	if !changed {
		return text
	}
	edited, _ := json.Marshal(tree) // what was decoded can be encoded
	return string(edited)
}

// scrubPlace also reports whether the place may now show something else.
func scrubPlace(rec *store.Recording, bundle *share.Bundle, place protocol.Place) (scrubbed protocol.Place, altered bool) {
	scrubbed = editPlace(place, bundle.Text)
	was, now := place.Selection, &scrubbed.Selection
	altered = now.Where != was.Where || now.During != was.During || scrubbed.State != place.State

	// Several names may get the same stand-in, so a thread whose name changes is selected by its id.
	now.Threads, now.ThreadNames = slices.Clone(was.Threads), nil
	changes := map[string]bool{}
	for _, name := range was.ThreadNames {
		if bundle.Name(name) == name {
			now.ThreadNames = append(now.ThreadNames, name)
		} else {
			changes[name] = true
		}
	}
	if len(changes) == 0 {
		return scrubbed, altered
	}
	for id, name := range rec.ThreadNames() {
		if changes[name] {
			now.Threads = append(now.Threads, id)
			altered = altered || rec.Threads.IsRenamed(id)
		}
	}
	if !now.HasThreads() { // no thread has the name, which must not come to mean all threads
		now.ThreadNames = []string{bundle.Name(was.ThreadNames[0])}
	}
	return scrubbed, altered
}

// scrubProject keeps what decides the figures and findings. An entry whose code matches a
// pattern is dropped, as it would no longer be valid. Folders are of no use on another machine.
func scrubProject(bundle *share.Bundle, spec protocol.ReportSpec) (p project.Project) {
	given := spec.Project
	isKept := func(code string) bool { return bundle.Code(code) == code }
	for _, name := range given.Packages.Own {
		if isKept(string(name)) {
			p = p.WithPackage(name, true)
		}
	}
	for _, name := range given.Packages.NotOwn {
		if isKept(string(name)) {
			p = p.WithPackage(name, false)
		}
	}
	for _, mistake := range given.Mistakes {
		if isKept(fmt.Sprint(mistake.ID, mistake.Stacks, mistake.Unless, mistake.Profiles)) {
			mistake.Title, mistake.Why, mistake.Fix = bundle.Text(mistake.Title), bundle.Text(mistake.Why), bundle.Text(mistake.Fix)
			p.Mistakes = append(p.Mistakes, mistake)
		}
	}
	for _, entry := range given.Accepted {
		p = p.WithAccepted(project.Accepted{ID: bundle.Code(entry.ID), Subject: bundle.Text(entry.Subject), Reason: bundle.Text(entry.Reason)})
	}
	for _, question := range given.Questions {
		p = p.WithQuestion(project.Question{Name: bundle.Text(question.Name), Text: bundle.Text(question.Text)})
	}
	return p
}
