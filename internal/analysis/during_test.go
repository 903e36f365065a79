package analysis

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestDuringNarrowsEveryExportAlike(t *testing.T) {
	const sample = "jdk.ExecutionSample"
	s, _ := sessionWith(t, fixture.Bytes(t, fixture.Shop25))
	selection := protocol.Selection{During: protocol.During{Event: "shop.Order", Where: `endpoint = "/checkout"`}}
	tree, err := Ask(t.Context(), s, protocol.Flame{Spec: protocol.ProfileSpec{Selection: selection, Kind: "cpu"}})
	want := tree.Summary.Total
	if err != nil || want == 0 || want >= fixture.Counts(t, fixture.Shop25)[sample] {
		t.Fatalf("the profile has %d samples (%v)", want, err)
	}
	occurrences := func(of string, less int) func(string) int64 {
		return func(text string) int64 { return int64(strings.Count(text, of) - less) }
	}
	lastNumber := func(text string) int64 {
		words := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
		n, _ := strconv.ParseInt(words[len(words)-1], 10, 64)
		return n
	}
	for format, count := range map[string]func(string) int64{
		"json": occurrences(`"type": "`+sample, 0), "text": occurrences(sample+" {", 0), "csv": occurrences("\r\n", 1),
		"table": lastNumber, "table-csv": lastNumber,
		"summary": func(text string) int64 { return fixture.ParseSummary(text)[sample] },
		"jfr": func(file string) int64 {
			_, info := sessionWith(t, []byte(file))
			return info.Count(sample)
		},
	} {
		var file bytes.Buffer
		export := protocol.Export{Format: format, Selection: selection, Events: []string{sample}, View: sample + " show count"}
		if err := s.Export(t.Context(), export, &file); err != nil || count(file.String()) != want {
			t.Errorf("%s has %d samples, and the profile %d (%v)", format, count(file.String()), want, err)
		}
	}
}
