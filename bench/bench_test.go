package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/parser"
)

func TestRowsAreJudgedByTheirMedian(t *testing.T) {
	ours, peer := contender{samples{90, 400, 100}, samples{5e6, 5e6, 5e6}}, contender{samples{290, 280, 900}, samples{8e7, 8e7, 8e7}}
	got := table([]row{
		fasterThan("slow", ours, peer, 2),
		fasterThan("slow", ours, peer, 3),
		within("Even", samples{1, 10, 20, 100}, 16),
		longestTask("here", samples{0, 0, 70}),
		longestTask("there", samples{0, 60, 70}),
	})
	want := `| What | jfrscope | Peer | Ratio | Peak memory | Target | Holds |
| --- | --- | --- | --- | --- | --- | --- |
| Against slow | 100 ms (90–400) | 290 ms (280–900) | 2.90× | 5.0 MB against 80 MB | 2× faster | yes |
| Against slow | 100 ms (90–400) | 290 ms (280–900) | 2.90× | 5.0 MB against 80 MB | 3× faster | **no** |
| Even | 15.0 ms (1.0–100) |  |  |  | 16 ms | yes |
| Longest main-thread task here | 70 ms in 1 of 3 runs |  |  |  | 50 ms | yes |
| Longest main-thread task there | 65 ms (60–70) in 2 of 3 runs |  |  |  | 50 ms | **no** |
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestRepeatedChunksFollowEachOther(t *testing.T) {
	once := fixture.Bytes(t, fixture.Chunks)
	source, target := filepath.Join(t.TempDir(), "once.jfr"), filepath.Join(t.TempDir(), "thrice.jfr")
	if err := os.WriteFile(source, once, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := repeat(target, source, 3); err != nil {
		t.Fatal(err)
	}
	thrice, err := os.ReadFile(target)
	if err != nil || len(thrice) != 3*len(once) || !bytes.HasPrefix(thrice, once) {
		t.Fatalf("%d bytes became %d: %v", len(once), len(thrice), err)
	}
	reader, err := parser.NewReader(bytes.NewReader(thrice), int64(len(thrice)))
	if err != nil {
		t.Fatal(err)
	}
	chunks := reader.Chunks()
	for i, chunk := range chunks[1:] {
		if end := chunks[i].Start.Add(chunks[i].Duration); !chunk.Start.Equal(end) {
			t.Errorf("chunk %d ends at %v, and the next starts at %v", i, end, chunk.Start)
		}
	}
}

func TestGroupsAreChosenOrLeftOutByName(t *testing.T) {
	for list, want := range map[string]int{"open,page": 2, "all": len(groups), "-5gb,-5gb-command": len(groups) - 2, "open,-open": 0} {
		if chosen, err := chosenGroups(list); err != nil || len(chosen) != want {
			t.Errorf("%s gives %d groups, not %d: %v", list, len(chosen), want, err)
		}
	}
	if _, err := chosenGroups("open,-5g"); err == nil {
		t.Error("a misspelt group passes")
	}
	if _, err := narrowed(slices.Clone(groups), "no-such-shape"); err == nil {
		t.Error("a misspelt recording passes")
	}
}
