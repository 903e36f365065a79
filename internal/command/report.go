package command

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/reportfile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/internal/units"
)

func (run *invocation) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [FILE...] -o FILE.html",
		Short: "Write one HTML file with the viewer and the recording, without its secrets",
		Long: "Report writes a file that opens from disk in any browser, and makes no request. Secrets are always removed.\n" +
			"--from and --to leave the rest of the recording out. The other flags of the selection say what the report\n" +
			"opens on, and leave nothing out.",
		Example: "  jfrscope report app.jfr -o incident.html --note 'Checkout stalls from 14:02'\n" +
			"  jfrscope report after.jfr --baseline before.jfr --scrub=paths,addresses -o regression.html",
	}
	flags := addCommon(command, analysis.SelectionOptions)
	note := command.Flags().String("note", "", "a `text` to show above the view")
	baseline := addBaseline(command)
	scrubbing := addScrub(command)
	command.RunE = run.action(func(ctx context.Context, paths []string) error {
		if err := run.refuseTerminal(flags.output, "a report"); err != nil {
			return err
		}
		scrub, err := scrubbing.parse(paths)
		if err != nil {
			return err
		}
		s, err := run.open(ctx, flags, paths, *baseline)
		if err != nil {
			return err
		}
		return run.report(ctx, s, flags.output, scrub, *note)
	})
	return command
}

func (run *invocation) report(ctx context.Context, s *subject, path string, scrub protocol.Scrub, note string) error {
	run.status.Clear()
	page, err := run.Page(ctx, run.Stderr)
	if err != nil {
		return err
	}
	head, isWhole := bytes.CutSuffix(page, []byte(report.PageEnd))
	if !isWhole {
		return errors.New("the page is cut short, so no report can be made of it: install jfrscope again")
	}
	place := reportfile.FirstPlace(s.selection, s.baseline != nil)
	place.Note = note
	export := protocol.Export{Selection: s.selection, Scrub: scrub, Report: protocol.ReportSpec{Places: []protocol.Place{place}, Project: s.project}}

	var made protocol.ReportPreview
	write := func(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) (err error) {
		_, _ = out.Write(head) // out keeps an error until it is flushed
		made, err = reportfile.Write(ctx, open, export, out)
		_, _ = out.WriteString(report.PageEnd)
		return err
	}
	run.status.Show("Writing the report")
	err = run.write(path, func(out io.Writer) error { return s.ExportWith(ctx, write, export, out) })
	if err != nil {
		return err
	}
	run.describeReport(&made, scrub, int64(len(page)))
	return nil
}

// describeReport says what the page's dialog shows before saving.
func (run *invocation) describeReport(made *protocol.ReportPreview, scrub protocol.Scrub, pageSize int64) {
	scrub.Secrets = true
	removed, kept := units.RemovedAndKept(made.Found, scrub)
	run.say("the report has " + units.Plural(made.Events, "event") + ", and takes " + units.Bytes(pageSize+made.Bytes) + ".")
	if removed != "" {
		run.say("removed: " + removed + ".")
	}
	if kept != "" {
		run.say("kept, unless --scrub names them: " + kept + ".")
	}
	if made.InTypes != nil {
		run.say("a pattern stays in the names or descriptions of these event types: " + strings.Join(made.InTypes, ", ") + ".")
	}
	if made.Places[0].Altered {
		run.say("the selection names text that was removed, so the report may open on other events.")
	}
}
