// Package mistakes knows common ways to waste time in Java, and finds them in stacks.
// The mistakes are data, in the same form as those that a team adds in its project file.
package mistakes

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/jfrscope/jfrscope/internal/jsonfile"
	"github.com/jfrscope/jfrscope/internal/project"
)

const defaultPercent = 10

//go:embed mistakes.json
var builtInFile []byte

var builtIn = sync.OnceValue(func() []project.Mistake {
	var file project.Project
	err := jsonfile.Decode("mistakes.json", builtInFile, project.Version, &file)
	if err != nil {
		panic(err) // The file is part of the program, and a test parses it.
	}
	return file.Mistakes
})

// All returns a team's mistakes, then the built-in ones that those do not replace by their id, with defaults filled in.
// Where two match the same stacks the earlier one is reported, so a special mistake stands before its general form.
func All(own []project.Mistake) []project.Mistake {
	all := slices.Clone(own)
	for _, mistake := range builtIn() {
		if !slices.ContainsFunc(own, func(m project.Mistake) bool { return m.ID == mistake.ID }) {
			all = append(all, mistake)
		}
	}
	for i := range all {
		if all[i].Percent == 0 {
			all[i].Percent = defaultPercent
		}
		if len(all[i].Profiles) == 0 {
			all[i].Profiles = []project.Profile{project.CPU}
		}
	}
	return all
}
