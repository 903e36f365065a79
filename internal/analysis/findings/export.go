package findings

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
)

type exportedFinding struct {
	ID       string  `json:"id"`
	Severity string  `json:"severity"`
	Title    string  `json:"title"`
	Detail   string  `json:"detail"`
	From     float64 `json:"from"` // milliseconds from the recording's start
	To       float64 `json:"to"`
	Subject  string  `json:"subject,omitempty"`
	Cost     string  `json:"cost,omitempty"`
	Share    float64 `json:"share,omitempty"`
	PartOf   string  `json:"partOf,omitempty"`
	Accepted bool    `json:"accepted,omitempty"`
}

type exportedCheck struct {
	ID      string `json:"id"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"`
}

// Export writes the findings as JSON, in the order of the screen.
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	list, err := List(ctx, open, protocol.Findings{Selection: export.Selection})
	if err != nil {
		return err
	}
	jvm := open[export.Selection.Slot].Info.JVMs[list.Selection.JVM-1]
	whole := export.Selection.Range.Or(jvm.Span)
	exported := []exportedFinding{}
	if list.Faults() == 0 && findingtext.TooLittle(&list) {
		exported = append(exported, tooLittleRecorded(jvm, &list, whole))
	}
	for _, f := range list.Findings {
		when := f.Range.Or(whole)
		exported = append(exported, exportedFinding{
			ID: f.ID, Severity: f.Severity.String(), Title: f.Title, Detail: f.Detail + " " + f.Advice,
			From: float64(when.From) / 1e6, To: float64(when.To) / 1e6,
			Subject: f.Subject, Cost: f.Cost.Label, Share: f.Cost.Share, PartOf: f.PartOf, Accepted: f.Accepted,
		})
	}
	return writeJSON(out, exported)
}

// tooLittleRecorded is the Overview's verdict as an entry, so that no script takes an empty list for an all-clear.
func tooLittleRecorded(jvm protocol.JVM, list *protocol.FindingList, whole protocol.Range) exportedFinding {
	detail := "The export format checks has the reason for each. " + rerecord.Advice(jvm, list.Needs()...)
	return exportedFinding{
		ID: "too-little-recorded", Severity: protocol.Info.String(), Title: findingtext.Verdict(list), Detail: strings.TrimSpace(detail),
		From: float64(whole.From) / 1e6, To: float64(whole.To) / 1e6,
	}
}

// ExportChecks writes how each rule ended, as JSON.
func ExportChecks(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	list, err := List(ctx, open, protocol.Findings{Selection: export.Selection})
	if err != nil {
		return err
	}
	jvm := open[export.Selection.Slot].Info.JVMs[list.Selection.JVM-1]
	var exported []exportedCheck
	for _, check := range list.Checks {
		reason := strings.TrimSpace(check.Reason + " " + rerecord.Advice(jvm, check.Needs...))
		exported = append(exported, exportedCheck{ID: check.ID, Outcome: check.Outcome.String(), Reason: reason})
	}
	return writeJSON(out, exported)
}

func writeJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
