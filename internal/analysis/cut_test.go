package analysis

import (
	"bytes"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func sessionWith(t *testing.T, files ...[]byte) (*Session, protocol.Recording) {
	t.Helper()
	s := NewSession()
	info, err := s.Open(t.Context(), protocol.Current, analysistest.Files(files...), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s, info
}

func savedCopy(t *testing.T, s *Session, export protocol.Export) []byte {
	t.Helper()
	var file bytes.Buffer
	export.Format = "jfr"
	if err := s.Export(t.Context(), export, &file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// profileTotals returns the totals of the kinds of profile that depend on more than the events in a range.
func profileTotals(t *testing.T, s *Session, selection protocol.Selection) (totals []int64) {
	t.Helper()
	for _, kind := range []string{"cpu", "alloc", "lock", "socket", "leak"} {
		tree, err := Ask(t.Context(), s, protocol.Flame{Spec: protocol.ProfileSpec{Selection: selection, Kind: kind}})
		if err != nil {
			t.Fatal(kind, err)
		}
		totals = append(totals, tree.Summary.Total)
	}
	return totals
}

func TestACutCopyShowsWhatItsRangeShowed(t *testing.T) {
	whole, info := sessionWith(t, fixture.Bytes(t, fixture.Shop25))
	third := info.Duration / 3
	for _, cut := range []protocol.Range{{From: 0, To: 2 * third}, {From: third / 100, To: 3 * third}, {From: third, To: 2 * third}} {
		selection := protocol.Selection{Range: cut}
		want := profileTotals(t, whole, selection)
		copied, copiedInfo := sessionWith(t, savedCopy(t, whole, protocol.Export{Selection: selection}))
		again, _ := sessionWith(t, savedCopy(t, copied, protocol.Export{Scrub: protocol.Scrub{Secrets: true}}))
		for _, s := range []*Session{copied, again} {
			got := profileTotals(t, s, protocol.Selection{})
			if !slices.Equal(got, want) || slices.Contains(want, 0) || copiedInfo.Duration != cut.Length() {
				t.Errorf("the copy of %v lasts %d and has the totals %v, want %v", cut, copiedInfo.Duration, got, want)
			}
		}
	}
}

func TestCopiesOpenedTogetherCountEachEventOnce(t *testing.T) {
	original := fixture.Bytes(t, fixture.Shop25)
	whole, info := sessionWith(t, original)
	half, want := info.Duration/2, profileTotals(t, whole, protocol.Selection{})
	first := savedCopy(t, whole, protocol.Export{Selection: protocol.Selection{Range: protocol.Range{To: half}}})
	second := savedCopy(t, whole, protocol.Export{Selection: protocol.Selection{Range: protocol.Range{From: half, To: info.Duration}}})
	scrubbed := savedCopy(t, whole, protocol.Export{Scrub: protocol.Scrub{Secrets: true, Paths: true, Addresses: true, ExceptionMessages: true}})
	for name, files := range map[string][][]byte{"a part": {second, original}, "scrubbed": {scrubbed, original}, "halves": {second, first}} {
		merged, mergedInfo := sessionWith(t, files...)
		got := profileTotals(t, merged, protocol.Selection{})
		if !slices.Equal(got, want) || mergedInfo.Events > info.Events || len(mergedInfo.Warnings) != 1 {
			t.Errorf("%s: %d events of %d, the totals %v for %v, and %q", name, mergedInfo.Events, info.Events, got, want, mergedInfo.Warnings)
		}
	}
}
