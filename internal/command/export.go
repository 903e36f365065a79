package command

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/parquetfile"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// parquetFormat is the command's own: its library is too large for the page.
const parquetFormat = "parquet"

// binaryFormats are not written to a terminal.
var binaryFormats = []string{"jfr", "pprof", protocol.ReportFormat, parquetFormat}

func (run *invocation) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export --format NAME [FILE...]",
		Short: "Write a recording's events, a profile or a copy as a file",
		Long:  "Export writes any of the page's exports, and Parquet for SQL. A flag that the format would ignore is refused.",
		Example: "  jfrscope export app.jfr --format svg --profile alloc -o alloc.svg\n" +
			"  jfrscope export app.jfr --format jfr --scrub --from 10s --to 20s -o part.jfr\n" +
			"  jfrscope export app.jfr --format parquet -o app.parquet",
	}
	var export protocol.Export
	flags := addCommon(command, analysis.SelectionOptions)
	format := addChoice(command, "format", "what to write", "", append(analysis.Formats(), parquetFormat)...)
	command.Flags().StringVar(&export.Profile, "profile", "", "the `kind` of profile, such as cpu, time or alloc (default: the first with events)")
	command.Flags().StringSliceVar(&export.Events, "events", nil, "keep events of these `types`, parted by commas")
	command.Flags().IntVar(&export.StackDepth, "stack-depth", -1, "keep this `number` of frames of each stack; -1 means all")
	command.Flags().StringVar(&export.View, "view", "", "the `name` of the table to write")
	complete(command, "profile", profile.KindIDs()...)
	baseline := addBaseline(command)
	scrub := addScrub(command)
	command.RunE = run.action(func(ctx context.Context, paths []string) (err error) {
		export.Format = format.value
		if err := run.checkExport(command, export.Format, flags.output); err != nil {
			return err
		}
		export.Scrub, err = scrub.parse(paths)
		if err != nil {
			return err
		}
		s, err := run.open(ctx, flags, paths, *baseline)
		if err != nil {
			return err
		}
		export.Selection = s.selection
		run.status.Show("Writing " + export.Format)
		switch export.Format {
		case protocol.ReportFormat:
			return run.report(ctx, s, flags.output, export.Scrub, "")
		case parquetFormat:
			return run.write(flags.output, func(out io.Writer) error { return s.ExportWith(ctx, parquetfile.Export, export, out) })
		}
		return run.export(ctx, s, flags.output, export)
	})
	return command
}

func addBaseline(command *cobra.Command) *[]string {
	return command.Flags().StringArray("baseline", nil, "the `file` or folder of the recording to compare with")
}

// comparingFormats need a baseline, and the others have no use for one.
var comparingFormats = []string{"diff", "regressions"}

func (run *invocation) checkExport(command *cobra.Command, format, output string) error {
	if format == "" {
		return usageError("say what to write with --format")
	}
	takes, err := analysis.OptionsTakenBy(format)
	if format == parquetFormat {
		takes = analysis.SelectionOptions | analysis.EventsOption | analysis.StackDepthOption
	} else if err != nil {
		return err
	}
	if err := refuseFlags(command, ^takes, "the format "+format); err != nil {
		return err
	}
	compares, hasBaseline := slices.Contains(comparingFormats, format), command.Flags().Changed("baseline")
	switch {
	case command.Flags().Changed("scrub-pattern") && takes&analysis.ScrubOption == 0:
		return usageError("--scrub-pattern has no meaning for the format %s: leave it out", format)
	case compares && !hasBaseline:
		return usageError("the format %s compares two recordings: name the older one with --baseline", format)
	case hasBaseline && !compares && format != protocol.ReportFormat && takes&analysis.ViewOption == 0:
		return usageError("--baseline has no meaning for the format %s: leave it out", format)
	case slices.Contains(binaryFormats, format):
		return run.refuseTerminal(output, "the format "+format)
	}
	return nil
}
