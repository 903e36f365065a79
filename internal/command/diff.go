package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

type diffFlags struct {
	verdictFlags
	baseline selectionFlags // only its range and its JVM
	per      string
}

func (run *invocation) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff BASELINE FILE...",
		Short: "Say what regressed since a baseline",
		Long: "Diff ranks what got worse and what got better since a baseline, as the page's What changed does.\n" +
			"The first file is the baseline, whichever is older. Name one file twice to compare two of its ranges.\n" +
			"A regression that the project file accepts is shown, but does not count for --fail-on.",
		Example: "  jfrscope diff main.jfr branch.jfr --format markdown --fail-on warning\n" +
			"  jfrscope diff app.jfr app.jfr --baseline-to 2:00 --from 2:00",
	}
	flags := &diffFlags{verdictFlags: addVerdictFlags(command, "regressions")}
	command.Flags().StringVar(&flags.baseline.from, "baseline-from", "", "as --from, for the baseline: a `time`")
	command.Flags().StringVar(&flags.baseline.to, "baseline-to", "", "as --to, for the baseline: a `time`")
	command.Flags().Uint16Var(&flags.baseline.jvm, "baseline-jvm", 0, "as --jvm, for the baseline: a `number`")
	command.Flags().StringVar(&flags.per, "per", "", "divide by `what`: second, or an event type (default: requests where they can be counted)")
	command.RunE = run.action(func(ctx context.Context, paths []string) error {
		if len(paths) < 2 {
			return usageError("name two recordings: the baseline, and then the one to judge")
		}
		s, err := run.open(ctx, flags.common, paths[1:], paths[:1])
		if err != nil {
			return err
		}
		return run.diff(ctx, s, flags)
	})
	return command
}

func (f *diffFlags) comparison(s *subject) (other protocol.Comparison, err error) {
	other.Selection = s.selection.InBaseline()
	other.Selection.JVM = protocol.JVMID(f.baseline.jvm)
	if int(f.baseline.jvm) > len(s.baseline.JVMs) {
		return other, usageError("--baseline-jvm %d: the baseline has %s", f.baseline.jvm, listJVMs(s.baseline))
	}
	other.Selection.Range, err = f.baseline.timeRange(s.baseline)
	switch {
	case err != nil:
		return other, fmt.Errorf("in the baseline: %w", err)
	case f.per == "second":
		other.By = protocol.BySecond
	case f.per != "" && s.recording.Count(f.per) == 0:
		var names []string
		for _, t := range s.recording.Types {
			names = append(names, t.Name)
		}
		return other, usageError("--per takes second, or an event type that the recording has events of, and not %q%s", f.per, suggest(f.per, names))
	case f.per != "":
		other.By, other.Event = protocol.ByEvent, f.per
	}
	return other, nil
}

func (run *invocation) diff(ctx context.Context, s *subject, flags *diffFlags) error {
	other, err := flags.comparison(s)
	if err != nil {
		return err
	}
	if s.baseline.Start > s.recording.Start {
		run.say("the baseline, " + s.baseline.Name + ", is the newer recording.")
	}
	list, err := analysis.AskMasked(ctx, s.Session, protocol.Regressions{Selection: s.selection, Baseline: other})
	if err != nil {
		return err
	}
	if flags.format.value == "json" {
		spec := &protocol.ProfileSpec{Selection: s.selection, Baseline: &other}
		err = run.export(ctx, s, flags.output, protocol.Export{Format: "regressions", Spec: spec})
		for _, note := range list.Notes {
			run.say(note)
		}
	} else {
		names := [...]string{sideName(s.recording, s.selection.Range), sideName(s.baseline, other.Selection.Range)}
		err = run.print(flags.output, flags.format.value, findingtext.RegressionDocument(names[0], names[1], &list))
	}
	if err != nil {
		return err
	}
	return flags.gate(list.Worst(), "regression")
}

func sideName(recording *protocol.Recording, r protocol.Range) string {
	if r.IsAll() {
		return recording.Name
	}
	return recording.Name + " (" + units.Clock{Start: recording.Start, Length: recording.Span().To}.Range(r) + ")"
}
