package command

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/tables"
	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/terminal"
	"github.com/jfrscope/jfrscope/internal/units"
)

// terminalRows keeps the top of a long table, which matters most, from scrolling away.
const terminalRows = 40

func (run *invocation) viewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "view NAME [FILE...]",
		Short: "Print a table: any view of the JDK's jfr tool, or any event type",
		Long: "View prints one table. NAME is a table's name, which may be any that \"jfr view\" takes, an event type,\n" +
			"a question, or the name of a question in the project file. \"jfrscope view --list\" lists the tables.",
		Example: "  jfrscope view hot-methods app.jfr\n  jfrscope view jdk.SocketRead app.jfr --where 'duration > 1s' --format csv",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			for _, table := range tables.Names() {
				names = append(names, cobra.CompletionWithDesc(table.ID, table.Title))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	flags := addCommon(command, analysis.SelectionOptions)
	format := addChoice(command, "format", "how to write the table", "text", "text", "markdown", "csv", "json")
	rows := command.Flags().Uint("rows", 0, "print at most this `number` of rows as text or Markdown; 0 means all (default: 40 on a terminal)")
	list := command.Flags().Bool("list", false, "list the names of the tables")
	command.RunE = run.action(func(ctx context.Context, args []string) error {
		exportFormat, isData := map[string]string{"json": "table", "csv": "table-csv"}[format.value]
		switch {
		case *list:
			return run.print(flags.output, "text", tableNames())
		case len(args) == 0 || isRecordingName(args[0]):
			return usageError("name a table first, as in: jfrscope view hot-methods app.jfr")
		case isData && command.Flags().Changed("rows"):
			return usageError("--rows has no meaning for the format %s, which has every row: leave it out", format)
		case !command.Flags().Changed("rows") && flags.output == stdoutPath && terminal.ScreenOf(run.Stdout).IsTerminal:
			*rows = terminalRows
		}
		s, err := run.open(ctx, flags, args[1:], nil)
		if err != nil {
			return err
		}
		panel, err := analysis.AskMasked(ctx, s.Session, protocol.PanelQuestion{Selection: s.selection, ID: args[0]})
		if err != nil {
			return err
		}
		for _, caution := range cautions(s, &panel) {
			run.say(caution)
		}
		if format.value == "csv" && len(panel.Notes) > 0 { // the file has no place for them
			run.say(strings.ReplaceAll(strings.Join(panel.Notes, " · "), "`", ""))
		}
		if isData {
			return run.export(ctx, s, flags.output, protocol.Export{Format: exportFormat, View: args[0], Selection: s.selection})
		}
		return run.print(flags.output, format.value, panelDocument(&panel, s.clock(), int(*rows)))
	})
	return command
}

// isRecordingName reports whether a word is a file's name where a table's belongs. A table may share its name with a file.
func isRecordingName(word string) bool {
	_, err := os.Stat(word)
	return word == "-" || err == nil && strings.ContainsAny(word, `./\`)
}

func tableNames() (d document.Document) {
	list := document.Table{Columns: []document.Column{{Label: "Name"}, {Label: "Table"}}}
	for _, table := range tables.Names() {
		list.Rows = append(list.Rows, []string{table.ID, table.Title})
	}
	d.Add(list)
	return d
}

// cautions says where a table is not about what the flags select. The page greys out a chip for that.
func cautions(s *subject, panel *protocol.Panel) (all []string) {
	if s.selection.Where != "" && !panel.Filtered {
		all = append(all, "--where does not narrow this table, whose events lack the filter’s fields.")
	}
	if (s.selection.HasThreads() || s.selection.During.IsSet()) && !panel.Threaded {
		all = append(all, "--threads and --during do not narrow this table, whose events belong to no thread.")
	}
	if s.selection.JVM != panel.JVM && len(s.recording.JVMs) > 1 {
		main := findingtext.JVMName(s.recording, s.recording.MainJVM())
		all = append(all, fmt.Sprintf("the table is about %s alone. Choose with --jvm from the %s.", main, listJVMs(s.recording)))
	}
	return all
}

// panelDocument words a panel as the page does, with at most limit rows unless that is zero.
func panelDocument(panel *protocol.Panel, clock units.Clock, limit int) (d document.Document) {
	if panel.Title != "" {
		d.Heading(1, document.Text(panel.Title))
	}
	notes := panel.Notes
	shown := len(panel.Rows)
	if limit > 0 && limit < shown {
		shown = limit
		note := "The first " + units.Count(int64(shown)) + " of " + units.Plural(int64(len(panel.Rows)), "row") + "; `--rows 0` prints all"
		notes = slices.Concat([]string{note}, notes)
	}
	switch {
	case shown > 0:
		d.Add(rowsOf(panel, clock, shown))
	case len(panel.Figures) > 0:
		d.Add(figuresOf(panel, clock))
	default:
		d.Paragraph(document.Prose(panel.Empty)...)
	}
	if len(notes) > 0 {
		d.Paragraph(document.Muted(strings.ReplaceAll(strings.Join(notes, " · "), "`", "")))
	}
	return d
}

func rowsOf(panel *protocol.Panel, clock units.Clock, count int) (table document.Table) {
	for i, column := range panel.Columns {
		hasText := slices.ContainsFunc(panel.Rows[:count], func(row []protocol.Value) bool { return row[i].Kind == protocol.Text })
		table.Columns = append(table.Columns, document.Column{Label: column.Label, Numeric: !hasText, Code: column.Code})
	}
	for row, values := range panel.Rows[:count] {
		cells := make([]string, len(values))
		for i, value := range values {
			unit := panel.Columns[i].Unit
			if panel.Columns[i].Varies {
				unit = panel.Leads[row].Unit
			}
			cells[i] = clock.Format(value, unit)
			if panel.Columns[i].Signed && value.Float() > 0 {
				cells[i] = units.Plus(cells[i])
			}
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

func figuresOf(panel *protocol.Panel, clock units.Clock) document.Table {
	table := document.Table{Columns: []document.Column{{Label: "Figure"}, {Label: "Value", Numeric: true}, {Label: "Note"}}}
	for _, figure := range panel.Figures {
		value := clock.Format(figure.Value, figure.Unit)
		if figure.AtLeast {
			value = "≥ " + value
		}
		table.Rows = append(table.Rows, []string{figure.Label, value, figure.Note})
	}
	return table
}
