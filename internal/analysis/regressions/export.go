package regressions

import (
	"bufio"
	"context"
	"encoding/json"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type exportedChange struct {
	ID        string           `json:"id"`
	Severity  string           `json:"severity"`
	Title     string           `json:"title"`
	Detail    string           `json:"detail"`
	Direction string           `json:"direction"`
	Subject   string           `json:"subject,omitempty"`
	Amounts   []exportedAmount `json:"amounts,omitempty"`
	Symptoms  []string         `json:"symptoms,omitempty"`
	Accepted  bool             `json:"accepted,omitempty"`
}

type exportedAmount struct {
	Label  string  `json:"label"`
	Unit   string  `json:"unit"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

var unitNames = map[protocol.Unit]string{
	protocol.Duration: "nanoseconds", protocol.Bytes: "bytes", protocol.Count: "count", protocol.Fraction: "fraction",
}

// Export writes the list as JSON, in the order of the screen. A script's selection is compared with all of the baseline.
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	q := protocol.Regressions{Selection: export.Selection, Baseline: protocol.Comparison{Selection: export.Selection.InBaseline()}}
	if spec := export.Spec; spec != nil && spec.Baseline != nil {
		q = protocol.Regressions{Selection: spec.Selection, Outside: spec.Outside, Baseline: *spec.Baseline}
	}
	list, err := List(ctx, open, q)
	if err != nil {
		return err
	}
	exported := []exportedChange{}
	for _, c := range list.Changes {
		e := exportedChange{
			ID: c.ID, Severity: c.Severity.String(), Title: c.Title, Detail: detailOf(&c),
			Direction: c.Direction.String(), Subject: c.Subject, Symptoms: c.Symptoms, Accepted: c.Accepted,
		}
		for _, a := range c.Amounts {
			e.Amounts = append(e.Amounts, exportedAmount{a.Label, unitNames[a.Unit], a.Before, a.Now})
		}
		exported = append(exported, e)
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(exported)
}

// detailOf is enough to act on, for a reader that knows no other key.
func detailOf(c *protocol.Change) string {
	detail := c.Detail
	if len(c.Symptoms) > 0 {
		detail += " " + c.Symptoms[0] + "."
	}
	return strings.TrimSpace(detail + " " + c.Advice)
}
