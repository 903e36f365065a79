package analysis

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

// lettered names files a, b, c and so on.
func lettered(contents ...[]byte) []store.File {
	files := analysistest.Files(contents...)
	for i := range files {
		files[i].Name = string(rune('a' + i))
	}
	return files
}

// orders returns a recording with so many events.
func orders(count int) []byte {
	chunk := jfrwrite.New()
	chunk.DeclareEvent("shop.Order")
	for i := range count {
		chunk.Event("shop.Order", 1000+i)
	}
	return chunk.Bytes()
}

func TestRecordingsAreFoundAmongFiles(t *testing.T) {
	one, two, text := orders(1), orders(2000), []byte("some notes\n")
	cut := gzipped(slices.Concat(one, two))
	for _, c := range []struct {
		name     string
		files    [][]byte
		want     [][]byte
		called   string
		warnings []string // how each starts
		failure  string
	}{
		{name: "plain", files: [][]byte{one}, want: [][]byte{one}, called: "a"},
		{name: "plain and packed", files: [][]byte{one, gzipped(two), gzipped(one)}, want: [][]byte{one, two, one}, called: "3 files"},
		{name: "cut short", files: [][]byte{cut[:len(cut)-4]}, want: [][]byte{slices.Concat(one, two)}, called: "a", warnings: []string{"a"}},
		{
			name: "one among others", files: [][]byte{text, one, gzipped(text)}, want: [][]byte{one}, called: "b",
			warnings: []string{"a was left out: it is ", "c was left out: it is compressed"},
		},
		{
			name: "many others", files: [][]byte{one, two, nil, nil, nil, nil, nil}, want: [][]byte{one, two}, called: "2 files",
			warnings: []string{"c was left out: it is empty", "d was", "e was", "Other files that hold no recording were left out too: 2"},
		},
		{name: "empty", files: [][]byte{nil}, failure: "a is empty"},
		{name: "only others", files: [][]byte{nil, text}, failure: "None of the 2 files is a flight recording. a is empty"},
		{name: "nothing", failure: "There is no file to open"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, files := finder{scratch: inMemory}, lettered(c.files...)
			if err := found.search(t.Context(), files); err != nil || c.failure != "" {
				if err == nil || c.failure == "" || !strings.HasPrefix(err.Error(), c.failure) {
					t.Errorf("failed with %v, want %q", err, c.failure)
				}
				return
			}
			if name := found.name(files); name != c.called || !slices.EqualFunc(found.warnings, c.warnings, strings.HasPrefix) {
				t.Errorf("found %q with warnings %q", name, found.warnings)
			}
			holds := func(file store.File, want []byte) bool {
				got, err := io.ReadAll(io.NewSectionReader(file.Data, 0, file.Size))
				return err == nil && bytes.Equal(got, want)
			}
			if !slices.EqualFunc(found.recordings, c.want, holds) {
				t.Errorf("the %d recordings are not those that went in", len(found.recordings))
			}
		})
	}
}

func TestAStreamReadsLikeItsBytes(t *testing.T) {
	data, random := orders(200), rand.New(rand.NewSource(1))
	reader := &streamReader{ctx: t.Context(), source: bytes.NewReader(data), block: make([]byte, 0, 64)}
	for range 2000 {
		offset, length := int64(random.Intn(len(data)+100)), 1+random.Intn(200)
		got, want := make([]byte, length), make([]byte, length)
		n, err := reader.ReadAt(got, offset)
		wantN, wantErr := bytes.NewReader(data).ReadAt(want, offset)
		if !bytes.Equal(got[:n], want[:wantN]) || (err == nil) != (wantErr == nil) {
			t.Fatalf("%d bytes at %d: %d, %v; want %d, %v", length, offset, n, err, wantN, wantErr)
		}
	}
}

func TestWhatIsOpenStaysUntilItsReplacementHasBeenRead(t *testing.T) {
	s := NewSession()
	expect := func(when, want string) {
		t.Helper()
		var summary strings.Builder
		err := s.Export(t.Context(), protocol.Export{Format: "summary"}, &summary)
		if got := strings.Join(strings.Fields(summary.String()), " "); err != nil || !strings.Contains(got, "shop.Order "+want+" ") {
			t.Errorf("%s, the summary is %q, %v; want %s orders", when, got, err, want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, _ = s.Open(t.Context(), protocol.Current, lettered(gzipped(orders(3))), store.Options{})
	_, _ = s.Open(t.Context(), protocol.Current, lettered([]byte("some notes")), store.Options{})
	_, _ = s.Open(cancelled, protocol.Current, lettered(orders(4)), store.Options{})
	_, _ = s.Stage(t.Context(), lettered(orders(5)), store.Options{})
	expect("after bad input, a cancel and staging", "3")
	if err := s.Commit(protocol.Baseline); err != nil {
		t.Fatal(err)
	}
	s.Swap()
	expect("after a swap", "5")
	_, _ = s.Open(t.Context(), protocol.Current, lettered(orders(6)), store.Options{})
	expect("after good input", "6")

	timeline, err := Ask(t.Context(), s, protocol.Timeline{Buckets: 4})
	if err != nil || timeline.Span.Length() <= 0 {
		t.Errorf("a typed question gave %+v, %v", timeline, err)
	}
}

func TestScriptsAreRefusedOnlyTheIdleOptionsThatWouldMislead(t *testing.T) {
	for want, export := range map[string]protocol.Export{
		``:                                  {Format: "findings", Events: []string{"a"}, Profile: "cpu", View: "gc", Selection: protocol.Selection{Where: "a"}},
		`no export format "xml"`:            {Format: "xml"},
		`"text" does not take "scrub"`:      {Format: "text", Scrub: protocol.Scrub{Paths: true}},
		`"findings" does not take "during"`: {Format: "findings", Selection: protocol.Selection{During: protocol.During{Event: "a"}}},
	} {
		err := CheckOptions(export)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", export, err, want)
		}
	}
}
