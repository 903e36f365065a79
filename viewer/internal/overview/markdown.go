package overview

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// markdown writes findings for a ticket, with times as the page shows them.
func markdown(recording *protocol.Recording, clock units.Clock, selected protocol.Range, list *protocol.FindingList) string {
	var out strings.Builder
	paragraph := func(parts ...string) { out.WriteString(strings.Join(parts, "") + "\n\n") }
	paragraph("## Findings in ", escape(recording.Name))
	about := "recorded " + clock.Date(0) + " for " + units.Duration(recording.Duration)
	if !selected.IsAll() {
		about += "; only " + clock.Range(selected) + " was checked"
	}
	if name := recording.JVMs[list.JVM-1].Name; name != "" {
		paragraph("JVM: ", escape(name), ", ", about, ".")
	} else {
		paragraph("It was ", about, ".")
	}
	for _, f := range list.Findings {
		paragraph("### ", severityName(f.Severity), ": ", escape(f.Title))
		if f.Range.IsAll() {
			paragraph("Throughout: ", escape(f.Detail))
		} else {
			paragraph("At ", clock.Range(f.Range), ": ", escape(f.Detail))
		}
		paragraph("**Try:** ", escape(f.Advice))
	}
	for i, group := range [][]protocol.Check{list.Passed, list.NotRun} {
		var titles []string
		for _, check := range group {
			titles = append(titles, escape(check.Title))
		}
		if titles != nil {
			paragraph([]string{"**Passed:** ", "**Could not run:** "}[i], strings.Join(titles, "; "), ".")
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// escape keeps text that follows other text on its line from becoming markup, a link or a new block.
func escape(text string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*_[]<>|#~&!$@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return strings.ReplaceAll(strings.ReplaceAll(out.String(), "://", `\://`), "www.", `www\.`)
}
