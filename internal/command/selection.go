package command

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/spelling"
	"github.com/jfrscope/jfrscope/internal/units"
)

// selectionFlags holds the selection as it was typed.
type selectionFlags struct {
	from, to      string
	threads       []string
	where, during string
	jvm           uint16
}

// add defines the flags that a command takes. It knows the others too, to say why they are refused.
func (f *selectionFlags) add(command *cobra.Command, takes analysis.Options) {
	flags := command.Flags()
	flags.StringVar(&f.from, "from", "", "leave out all before a `time`: 90s or 1:30 from the start, or 2025-01-31T14:00:00Z")
	flags.StringVar(&f.to, "to", "", "leave out all from a `time` on")
	flags.StringArrayVar(&f.threads, "threads", nil, "keep threads of these `names`, parted by commas; * stands for any text")
	flags.StringVar(&f.where, "where", "", "keep events that match a `filter`, such as 'duration > 20ms'")
	flags.StringVar(&f.during, "during", "", "keep the time that threads spent inside `events`, such as 'slowest 10% of shop.Order'")
	flags.Uint16Var(&f.jvm, "jvm", 0, "keep the JVM of this `number`, if the recording has several")
	for _, name := range (analysis.SelectionOptions &^ takes).Names() {
		flags.Lookup(name).Hidden = true
	}
	command.PreRunE = func(*cobra.Command, []string) error {
		return refuseFlags(command, analysis.SelectionOptions&^takes, command.Name())
	}
}

// refuseFlags fails if the flag of any of the options is given.
func refuseFlags(command *cobra.Command, options analysis.Options, by string) error {
	for _, name := range options.Names() {
		flag := strings.ReplaceAll(name, "stackDepth", "stack-depth")
		if command.Flags().Changed(flag) {
			return usageError("--%s has no meaning for %s: leave it out", flag, by)
		}
	}
	return nil
}

// resolve refuses what would select nothing, as an empty result reads like an all-clear.
func (f *selectionFlags) resolve(ctx context.Context, s *subject) (selection protocol.Selection, err error) {
	selection.JVM, selection.Where = protocol.JVMID(f.jvm), f.where
	if int(f.jvm) > len(s.recording.JVMs) {
		return selection, usageError("--jvm %d: the recording has %s", f.jvm, listJVMs(s.recording))
	}
	selection.Range, err = f.timeRange(s.recording)
	if err != nil {
		return selection, err
	}
	if len(f.threads) > 0 {
		selection.ThreadNames, err = matchThreads(f.threads, s.ThreadNames())
		if err != nil {
			return selection, err
		}
	}
	if f.during != "" {
		selection.During, err = query.ParseDuring(f.during)
		if err != nil {
			return selection, usageError("--during: %w", err)
		}
	}
	if f.where == "" {
		return selection, nil
	}
	facts, err := analysis.Ask(ctx, s.Session, protocol.CheckFilter{Text: f.where})
	if err == nil && facts.Problem != "" {
		err = usageError("--where %s: %s", f.where, facts.Problem)
	}
	return selection, err
}

func listJVMs(recording *protocol.Recording) string {
	var names []string
	for id := 1; id <= len(recording.JVMs); id++ {
		names = append(names, fmt.Sprintf("%d: %s", id, findingtext.JVMName(recording, protocol.JVMID(id))))
	}
	return units.Plural(int64(len(names)), "JVM") + " (" + strings.Join(names, "; ") + ")"
}

func (f *selectionFlags) timeRange(recording *protocol.Recording) (r protocol.Range, err error) {
	if f.from == "" && f.to == "" {
		return r, nil
	}
	r.To = recording.Duration + 1
	if f.from != "" {
		r.From, err = filter.ParseMoment(recording, f.from)
		if err != nil {
			return r, usageError("--from: %w", err)
		}
	}
	if f.to != "" {
		r.To, err = filter.ParseMoment(recording, f.to)
		if err != nil {
			return r, usageError("--to: %w", err)
		}
	}
	switch {
	case r.From > recording.Duration || r.To <= 0:
		start := units.Clock{Start: recording.Start}.Date(0)
		return r, usageError("the range lies outside the recording, which starts at %s and lasts %s", start, units.Duration(recording.Duration))
	case r.To <= r.From:
		return r, usageError("--to must be later than --from")
	}
	return r, nil
}

// matchThreads returns those of names that the values of --threads stand for.
func matchThreads(values, names []string) ([]string, error) {
	matched := map[string]bool{}
	for _, value := range values {
		if slices.Contains(names, value) { // a thread's name may hold commas and stars itself
			matched[value] = true
			continue
		}
		for pattern := range strings.SplitSeq(value, ",") {
			pattern = strings.TrimSpace(pattern)
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\ufffd"))
			matcher := regexp.MustCompile("(?s)^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
			found := false
			for _, name := range names {
				if matcher.MatchString(name) {
					matched[name], found = true, true
				}
			}
			if !found {
				return nil, usageError("--threads: no thread is called %q%s", pattern, suggest(strings.ReplaceAll(pattern, "*", ""), names))
			}
		}
	}
	return slices.Sorted(maps.Keys(matched)), nil
}

func suggest(typed string, names []string) string {
	if nearest := spelling.Nearest(typed, names); nearest != "" {
		return fmt.Sprintf(": did you mean %q?", nearest)
	}
	return ""
}
