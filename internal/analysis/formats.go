package analysis

import (
	"bufio"
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/tables"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// formats has a line for each export format. A bufio.Writer keeps its first
// error until it is flushed, so an exporter need not check each write.
var formats = map[string]func(context.Context, store.Slots, protocol.Export, *bufio.Writer) error{
	"jfr":       share.Export,
	"findings":  findings.Export,
	"checks":    findings.ExportChecks,
	"summary":   printout.Summary,
	"json":      printout.JSON,
	"text":      printout.Text,
	"csv":       printout.CSV,
	"collapsed": profile.Collapsed,
	"pprof":     profile.Pprof,
	"diff":      profile.Diff,
	"table":     tables.Export,
}
