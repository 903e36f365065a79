package command

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// scrubFlags holds what is to be removed from a copy or a report, as it was typed.
type scrubFlags struct{ kinds, patterns []string }

func addScrub(command *cobra.Command) *scrubFlags {
	f := &scrubFlags{}
	flags := command.Flags()
	flags.StringSliceVar(&f.kinds, "scrub", nil, "remove secrets, and these `kinds` of text too: paths, addresses, exception-messages, thread-dumps")
	flags.Lookup("scrub").NoOptDefVal = "secrets"
	flags.StringArrayVar(&f.patterns, "scrub-pattern", nil, "remove secrets, and this `text` too, in any case; * stands for any characters but spaces")
	return f
}

// parse also takes the command's files, among which the kinds end up if a space stands for the equals sign.
func (f *scrubFlags) parse(paths []string) (protocol.Scrub, error) {
	scrub := protocol.Scrub{Secrets: len(f.kinds)+len(f.patterns) > 0, Patterns: f.patterns}
	switches := map[string]*bool{
		"secrets": &scrub.Secrets, "paths": &scrub.Paths, "addresses": &scrub.Addresses,
		"exception-messages": &scrub.ExceptionMessages, "thread-dumps": &scrub.ThreadDumps,
	}
	for _, path := range paths {
		first, _, _ := strings.Cut(path, ",")
		_, err := os.Stat(path)
		if err != nil && switches[first] != nil {
			return scrub, usageError("%s is no file: write --scrub=%s, with an equals sign", path, path)
		}
	}
	for _, kind := range f.kinds {
		if switches[kind] == nil {
			return scrub, usageError("--scrub=%s: use any of %s", kind, strings.Join(slices.Sorted(maps.Keys(switches)), ", "))
		}
		*switches[kind] = true
	}
	return scrub, nil
}
