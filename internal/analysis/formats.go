package analysis

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/analysis/flamesvg"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/regressions"
	"github.com/jfrscope/jfrscope/internal/analysis/reportfile"
	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/tables"
)

// formats has a line for each export format: its exporter, and the options that it heeds.
var formats = map[string]format{
	"jfr":         {share.Export, SelectionOptions | EventsOption | ScrubOption},
	"report":      {reportfile.Export, SelectionOptions | ScrubOption},
	"findings":    {findings.Export, RangeOption | ThreadsOption},
	"checks":      {findings.ExportChecks, RangeOption | ThreadsOption},
	"regressions": {regressions.Export, RangeOption | ThreadsOption},
	"summary":     {printout.Summary, SelectionOptions | EventsOption},
	"json":        {printout.JSON, SelectionOptions | EventsOption | StackDepthOption},
	"text":        {printout.Text, SelectionOptions | EventsOption | StackDepthOption},
	"csv":         {printout.CSV, SelectionOptions | EventsOption},
	"collapsed":   {profile.Collapsed, SelectionOptions | ProfileOption},
	"svg":         {flamesvg.Export, SelectionOptions | ProfileOption},
	"pprof":       {profile.Pprof, SelectionOptions | ProfileOption},
	"diff":        {profile.Diff, SelectionOptions | ProfileOption},
	"table-csv":   {tables.ExportCSV, SelectionOptions | ViewOption},
	"table":       {tables.Export, SelectionOptions | ViewOption},
}
