package store_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/parser"
)

// pieces returns files that together have each event of a chunk at least once.
func pieces(random *rand.Rand, chunk *parser.Chunk, whole []byte) (files [][]byte) {
	between := func(from, to time.Time, isFirst, isLast bool) []byte {
		return chunk.Rewrite(parser.Edit{From: from, To: to, Keep: func(event parser.Event) bool {
			return (isFirst || !event.Start().Before(from)) && (isLast || event.Start().Before(to))
		}})
	}
	at := func(tenths int) time.Time { return chunk.Start.Add(chunk.Duration * time.Duration(tenths) / 10) }
	switch random.IntN(3) {
	case 0:
		end := 5 + random.IntN(4)
		files = append(files, between(at(0), at(end), true, false), between(at(end-1-random.IntN(3)), at(10), false, true))
	case 1:
		for part := range int64(3) {
			files = append(files, chunk.Rewrite(parser.Edit{Keep: func(event parser.Event) bool { return event.Type().ID%3 != part }}))
		}
	default:
		files = append(files, whole, whole)
	}
	return append(files, between(at(random.IntN(5)), at(5+random.IntN(5)), false, false))
}

func TestSplitOverlappedAndReorderedChunksGiveTheSameTotals(t *testing.T) {
	for seed, name := range []string{fixture.Chunks, fixture.Shop8, fixture.Shop8, fixture.Values25, fixture.Values25, fixture.Loom} {
		random, whole := rand.New(rand.NewPCG(uint64(seed), 7)), fixture.Bytes(t, name)
		reader, err := parser.NewReader(bytes.NewReader(whole), int64(len(whole)))
		if err != nil {
			t.Fatal(err)
		}
		var files [][]byte
		for _, info := range reader.Chunks() {
			chunk, err := reader.ReadChunk(info, nil)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, pieces(random, chunk, whole[info.Offset:info.Offset+info.Size])...)
		}
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		rec := analysistest.OpenBytes(t, store.Options{CacheBudget: int64(seed%2) << 19}, files...)
		if !maps.Equal(scanned(t, rec), fixture.Counts(t, name)) {
			t.Errorf("%s with seed %d: the counts are not the JDK's", name, seed)
		}
		plain := analysistest.OpenBytes(t, store.Options{}, whole)
		if len(rec.Info.JVMs) != 1 || rec.Threads.Len() > plain.Threads.Len() || (rec.Info.Duration-plain.Info.Duration)/1000 != 0 {
			t.Errorf("%s with seed %d has %d threads and the JVMs %+v", name, seed, rec.Threads.Len(), rec.Info.JVMs)
		}
		if len(rec.Info.Warnings) != 1 || !strings.Contains(rec.Info.Warnings[0], "merged") {
			t.Errorf("%s with seed %d warns %q", name, seed, rec.Info.Warnings)
		}
	}
}

func TestDifferentEventsOfOneTimeAreAllKept(t *testing.T) {
	file := func(events ...[3]string) []byte {
		c := jfrwrite.New()
		c.DeclareJava()
		c.DeclareEvent("app.Note", jfrwrite.StackTrace, "*java.lang.Class about", "String text")
		for _, e := range events {
			c.Event("app.Note", 5, c.Stack(e[0]), c.Class(e[1]), e[2])
		}
		return c.Bytes()
	}
	// The two files give their constants different keys.
	same := [3]string{"A.run", "B", "x"}
	a := file(same, same, [3]string{"A.run", "B", "y"})
	b := file([3]string{"C.run", "B", "x"}, [3]string{"A.run", "C", "x"}, [3]string{"A.run", "B", "z"}, same, same, same)
	for _, files := range [][][]byte{{a, b}, {b, a}} {
		rec := analysistest.OpenBytes(t, store.Options{}, files...)
		want := []string{"Overlapping recordings of one JVM were merged: 2 events came more than once. Each event counts once."}
		if scanned(t, rec)["app.Note"] != 7 || !slices.Equal(rec.Info.Warnings, want) {
			t.Errorf("%d events, want 7, and the warnings %q", rec.Info.Events, rec.Info.Warnings)
		}
	}
}

func TestTwoJVMsAtOneTimeAreNotMerged(t *testing.T) {
	file := func(pid int) []byte {
		c := jfrwrite.New()
		c.DeclareJava()
		c.DeclareEvent("jdk.JVMInformation", "String jvmName", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)", "long pid")
		c.Event("jdk.JVMInformation", 0, "OpenJDK", c.Start.UnixMilli(), pid)
		c.Sample(1, "main", "A.run")
		return c.Bytes()
	}
	info := analysistest.OpenBytes(t, store.Options{}, file(1), file(2)).Info
	if len(info.JVMs) != 2 || info.Count("jdk.ExecutionSample") != 2 || len(info.Warnings) > 0 {
		t.Errorf("%d JVMs, %d events and the warnings %q", len(info.JVMs), info.Events, info.Warnings)
	}
}
