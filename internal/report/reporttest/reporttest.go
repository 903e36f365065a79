// Package reporttest takes a report apart for tests, as the page's loader does.
package reporttest

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"regexp"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/report"
)

// Parts is what a report carries.
type Parts struct {
	State               report.State
	StateText           []byte
	Recording, Baseline []byte // unpacked
}

var element = regexp.MustCompile(`<script type="[\w/-]+" data-report="(\w+)">([^<]*)</script>`)

// Read takes apart a report, or the result of the export without its page.
func Read(tb testing.TB, html []byte) (parts Parts) {
	tb.Helper()
	packed := map[string][]byte{}
	start := max(bytes.Index(html, []byte(`<script type="application/octet-stream" data-report=`)), 0)
	for _, match := range element.FindAllSubmatch(html[start:], -1) {
		name := string(match[1])
		if name == "state" {
			parts.StateText = match[2]
			continue
		}
		var err error
		packed[name], err = base64.StdEncoding.AppendDecode(packed[name], match[2])
		check(tb, err)
	}
	state, err := report.Parse(parts.StateText)
	check(tb, err)
	parts.State, parts.Recording, parts.Baseline = state, unpacked(tb, packed["recording"]), unpacked(tb, packed["baseline"])
	return parts
}

// Lacks fails the test if a text is anywhere in the report.
func (p *Parts) Lacks(tb testing.TB, texts ...string) {
	tb.Helper()
	all := slices.Concat(p.StateText, p.Recording, p.Baseline)
	for _, text := range texts {
		if bytes.Contains(all, []byte(text)) {
			tb.Errorf("the report holds %q", text)
		}
	}
}

func unpacked(tb testing.TB, packed []byte) []byte {
	tb.Helper()
	if packed == nil {
		return nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	check(tb, err)
	plain, err := io.ReadAll(reader)
	check(tb, err)
	return plain
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
