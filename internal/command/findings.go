package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// verdictFlags holds the flags of the commands that judge a recording.
type verdictFlags struct {
	*common
	format, failOn *choice
}

func addVerdictFlags(command *cobra.Command, exportFormat string) verdictFlags {
	takes, err := analysis.OptionsTakenBy(exportFormat)
	if err != nil {
		panic(err)
	}
	return verdictFlags{
		common: addCommon(command, takes),
		format: addChoice(command, "format", "how to write the result", "text", "text", "markdown", "json"),
		failOn: addChoice(command, "fail-on", "exit with status 3 at this severity or above", "", "warning", "critical"),
	}
}

// gate fails if worst reaches the severity of --fail-on.
func (f verdictFlags) gate(worst protocol.Severity, noun string) error {
	least, gated := map[string]protocol.Severity{"warning": protocol.Warning, "critical": protocol.Critical}[f.failOn.value]
	if gated && worst >= least {
		return exitError{fmt.Errorf("--fail-on %s is met: the gravest %s has the severity %s", least, noun, worst), FailOnMet}
	}
	return nil
}

func (run *invocation) findingsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "findings [FILE...]",
		Short: "Say what is wrong in a recording",
		Long: "Findings says what is wrong in a recording, with the cause first, as the page's Overview does.\n" +
			"A finding that the project file accepts is shown, but does not count for --fail-on.",
		Example: "  jfrscope findings app.jfr\n  jfrscope findings app.jfr --from 1:00 --format markdown --fail-on critical",
	}
	flags := addVerdictFlags(command, "findings")
	command.RunE = run.action(func(ctx context.Context, paths []string) error {
		s, err := run.open(ctx, flags.common, paths, nil)
		if err != nil {
			return err
		}
		return run.findings(ctx, s, flags)
	})
	return command
}

func (run *invocation) findings(ctx context.Context, s *subject, flags verdictFlags) error {
	lists, err := judgeEachJVM(ctx, s)
	if err != nil {
		return err
	}
	var all document.Document
	var worst protocol.Severity
	for _, list := range lists {
		all.Add(findingtext.Document(s.recording, s.clock(), &list).Blocks...)
		worst = max(worst, list.Worst())
	}
	if flags.format.value != "json" {
		err = run.print(flags.output, flags.format.value, all)
	} else {
		err = run.export(ctx, s, flags.output, protocol.Export{Format: "findings", Selection: s.selection})
		run.qualifyJSON(s, lists)
	}
	if err != nil {
		return err
	}
	return flags.gate(worst, "finding")
}

// judgeEachJVM returns the findings of the main JVM, and then of the others in the selection.
func judgeEachJVM(ctx context.Context, s *subject) ([]protocol.FindingList, error) {
	main, err := analysis.AskMasked(ctx, s.Session, protocol.Findings{Selection: s.selection})
	if err != nil {
		return nil, err
	}
	lists, selection := []protocol.FindingList{main}, s.selection
	lists[0].OtherJVMs = nil
	for _, selection.JVM = range main.OtherJVMs {
		other, err := analysis.AskMasked(ctx, s.Session, protocol.Findings{Selection: selection})
		if err != nil {
			return nil, err
		}
		lists = append(lists, other)
	}
	return lists, nil
}

// qualifyJSON says what a list of findings in JSON cannot: which JVM it is about, and how much was not seen.
func (run *invocation) qualifyJSON(s *subject, lists []protocol.FindingList) {
	if len(lists) > 1 {
		run.say(fmt.Sprintf("the JSON has only the findings of JVM %d. Choose with --jvm from the %s.", lists[0].Selection.JVM, listJVMs(s.recording)))
	}
	if lists[0].Faults() == 0 {
		run.say(findingtext.Verdict(&lists[0]))
	}
}
