package viewtest

import (
	"bytes"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Open returns a backend that runs the real analysis on a fixture, with a second
// one as its baseline.
func Open(tb testing.TB, fixtures ...string) *Backend {
	tb.Helper()
	contents := make([][]byte, len(fixtures))
	for i, name := range fixtures {
		contents[i] = fixture.Bytes(tb, name)
	}
	return OpenBytes(tb, contents...)
}

// OpenBytes is [Open] for the bytes of recordings. The handle of a file that the
// backend opens later is a []byte too.
func OpenBytes(tb testing.TB, contents ...[]byte) *Backend {
	tb.Helper()
	session := analysis.NewSession()
	backend := &Backend{
		OnAsk: func(request protocol.Request) ([]byte, error) { return session.Answer(tb.Context(), request) },
		OnExport: func(export protocol.Export) ([]byte, error) {
			var out bytes.Buffer
			err := session.Export(tb.Context(), export, &out)
			return out.Bytes(), err
		},
		OnSwap: session.Swap, OnProject: session.SetProject,
		OnOpen: func(slot protocol.Slot, name string, files []protocol.File) (protocol.Recording, error) {
			var plain []store.File
			for _, file := range files {
				plain = append(plain, analysistest.Files(file.Handle.([]byte))...)
				plain[len(plain)-1].Name = file.Name
			}
			return session.Open(tb.Context(), slot, plain, store.Options{Name: name})
		},
	}
	for slot, content := range contents {
		recording, err := backend.OnOpen(protocol.Slot(slot), "", []protocol.File{{Name: "test.jfr", Handle: content}})
		if err != nil {
			tb.Fatal(err)
		}
		backend.Recordings[slot] = &recording
	}
	return backend
}
