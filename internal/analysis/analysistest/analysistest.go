// Package analysistest opens recordings for the tests of the analysis packages.
package analysistest

import (
	"bytes"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// Open opens a fixture as the current recording, and a second one as its baseline.
func Open(tb testing.TB, names ...string) (open store.Slots) {
	tb.Helper()
	for slot, name := range names {
		open[slot] = OpenBytes(tb, store.Options{}, fixture.Bytes(tb, name))
	}
	return open
}

// OpenBytes opens plain files as one recording.
func OpenBytes(tb testing.TB, options store.Options, contents ...[]byte) *store.Recording {
	tb.Helper()
	rec, err := store.Open(tb.Context(), Files(contents...), options, func(*store.Recording) {})
	if err != nil {
		tb.Fatal(err)
	}
	return rec
}

// Files wraps bytes as files.
func Files(contents ...[]byte) (files []store.File) {
	for _, content := range contents {
		files = append(files, store.File{Name: "test.jfr", Size: int64(len(content)), Data: bytes.NewReader(content)})
	}
	return files
}
