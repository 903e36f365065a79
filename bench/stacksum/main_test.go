package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestBothLibrariesGiveTheSameTotals(t *testing.T) {
	original, merged := filepath.Join(t.TempDir(), "original.jfr"), filepath.Join(t.TempDir(), "merged.jfr")
	if err := os.WriteFile(original, fixture.Bytes(t, fixture.Chunks), 0o600); err != nil {
		t.Fatal(err)
	}
	var copied bytes.Buffer
	if err := mergeCheckpoints(original, &copied); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(merged, copied.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	ours, err := sum("jfrscope", original)
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := sum("grafana", merged)
	if err != nil {
		t.Fatal(err)
	}
	if want := fixture.Counts(t, fixture.Chunks)["jdk.ExecutionSample"]; ours.all.samples != want || ours.all.bytes == 0 || ours.byMethod["Compile.main"] == nil {
		t.Errorf("got %+v in %d methods; the JDK counts %d samples", ours.all, len(ours.byMethod), want)
	}
	if ours.all != theirs.all || ours.digest() != theirs.digest() {
		t.Errorf("%+v %s, but grafana gives %+v %s", ours.all, ours.digest(), theirs.all, theirs.digest())
	}
}
