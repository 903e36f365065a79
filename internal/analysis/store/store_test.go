package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// scanned counts events by visiting them, and decodes each.
func scanned(t *testing.T, rec *store.Recording) map[string]int64 {
	t.Helper()
	counts := map[string]int64{}
	for _, eventType := range rec.Info.Types {
		counts[eventType.Recorded] += 0
		err := rec.Scan(t.Context(), store.Scope{Types: []string{eventType.Name}, Stacks: true}, func(b *store.Batch) error {
			events, err := b.Events()
			for i := 0; i < len(b.Rows) && err == nil; i++ {
				if event := events.At(int(b.Rows[i])); event.Start().UnixNano()-rec.Info.Start == b.Start[b.Rows[i]] {
					counts[event.Type().Name]++
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return counts
}

func TestEveryEventIsScannedWhateverTheBudget(t *testing.T) {
	for _, name := range fixture.Judged() {
		for _, budget := range []int64{0, 1, 1 << 20} {
			rec := analysistest.OpenBytes(t, store.Options{CacheBudget: budget}, fixture.Bytes(t, name))
			if !maps.Equal(scanned(t, rec), fixture.Counts(t, name)) {
				t.Errorf("%s with a budget of %d: the counts are not the JDK's", name, budget)
			}
			if len(rec.Info.JVMs) != 1 || len(rec.Info.Warnings) > 0 {
				t.Errorf("%s has the JVMs %+v and the warnings %q", name, rec.Info.JVMs, rec.Info.Warnings)
			}
		}
	}
}

func TestChunksComeInOrderAndOnce(t *testing.T) {
	whole := fixture.Bytes(t, fixture.Chunks)
	reader, err := parser.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		t.Fatal(err)
	}
	var files [][]byte
	for _, info := range slices.Backward(reader.Chunks()) {
		files = append(files, whole[info.Offset:info.Offset+info.Size])
	}
	rec := analysistest.OpenBytes(t, store.Options{}, append(files, whole)...)
	if !maps.Equal(scanned(t, rec), fixture.Counts(t, fixture.Chunks)) || rec.Info.Start != reader.Chunks()[0].Start.UnixNano() {
		t.Errorf("%d chunks from %d", len(rec.Chunks), len(files))
	}
}

func TestJVMsKeepTheirOwnThreads(t *testing.T) {
	rec := analysistest.OpenBytes(t, store.Options{}, slices.Concat(fixture.Bytes(t, fixture.Shop8), fixture.Bytes(t, fixture.Shop21ZGC)))
	var described []string
	for _, jvm := range rec.Info.JVMs {
		described = append(described, fmt.Sprint(jvm.Name[:len("OpenJDK ")], jvm.Major, " ", jvm.Collector))
	}
	slices.Sort(described)
	if strings.Join(described, ", ") != "OpenJDK 21 ZGC, OpenJDK 8 Parallel" {
		t.Errorf("the JVMs are %q", described)
	}
	workers := 0
	for id := range rec.Threads.Len() {
		if rec.Threads.At(protocol.ThreadID(id)).Name == "http-worker-1" {
			workers++
		}
	}
	if workers != 2 {
		t.Errorf("%d threads are named http-worker-1, want one in each JVM", workers)
	}
}

func TestChunksWithoutJVMInformationGoByTheirClocks(t *testing.T) {
	chunk := func(after time.Duration, ticks int64) []byte {
		c := jfrwrite.New()
		c.Start, c.StartTicks = c.Start.Add(after), ticks
		c.DeclareJava()
		c.Sample(ticks, "main", "A.run")
		return c.Bytes()
	}
	rec := analysistest.OpenBytes(t, store.Options{}, chunk(0, 5e9), chunk(10*time.Second, 15e9), chunk(20*time.Second, 1e9))
	if got := []protocol.JVMID{rec.Chunks[0].JVM, rec.Chunks[1].JVM, rec.Chunks[2].JVM}; !slices.Equal(got, []protocol.JVMID{1, 1, 2}) {
		t.Errorf("the chunks belong to the JVMs %v", got)
	}
}

func TestEachPublicRecordingIsOneJVM(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		rec := analysistest.OpenBytes(t, store.Options{}, public.Bytes(t))
		if len(rec.Info.JVMs) != 1 && !strings.Contains(public.Name, "concatenated") {
			t.Errorf("%s has the JVMs %+v", public.Name, rec.Info.JVMs)
		}
	}
}

func TestATypeDeclaredTwiceKeepsAllItsEvents(t *testing.T) {
	c := jfrwrite.New()
	for range 2 {
		c.Record(c.DeclareEvent("app.Twice").ID, []byte{1})
	}
	if got := scanned(t, analysistest.OpenBytes(t, store.Options{}, c.Bytes()))["app.Twice"]; got != 2 {
		t.Errorf("%d events, want 2", got)
	}
}

func TestDataLossIsAWarning(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("jdk.DataLoss", "long amount", "long total")
	c.Event("jdk.DataLoss", 1, 1024, 1024)
	c.Event("jdk.DataLoss", 2, 1024, 2048)
	if warnings := analysistest.OpenBytes(t, store.Options{}, c.Bytes()).Info.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "2.00 KiB") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestAFileThatChangesAsksToBeDroppedAgain(t *testing.T) {
	data := fixture.Bytes(t, fixture.Chunks)
	source := bytes.NewReader(data)
	files := []store.File{{Name: "app.jfr", Size: source.Size(), Data: source}}
	rec, err := store.Open(t.Context(), files, store.Options{CacheBudget: 1}, func(*store.Recording) {})
	if err != nil {
		t.Fatal(err)
	}
	source.Reset(data[:100])
	err = rec.Scan(t.Context(), store.Scope{Types: []string{"jdk.CPULoad"}}, func(*store.Batch) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "drop it again") {
		t.Errorf("the error is %v", err)
	}
}

func TestSettingsFollowTheRange(t *testing.T) {
	c := jfrwrite.New()
	park := c.DeclareEvent("jdk.ThreadPark")
	c.DeclareEvent("jdk.ActiveSetting", "long id", "String name", "String value")
	c.Event("jdk.ActiveSetting", 5*time.Second, park.ID, "threshold", "1 ms")
	c.Event("jdk.ActiveSetting", 1*time.Second, park.ID, "threshold", "20 ms")
	rec := analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	for to, want := range map[protocol.Nanos]string{1: "20 ms", 4e9: "20 ms", 6e9: "1 ms"} {
		settings, err := rec.Settings(t.Context(), protocol.Selection{Range: protocol.Range{To: to}})
		if got := settings.Get("jdk.ThreadPark", "threshold"); err != nil || got != want {
			t.Errorf("at %d the threshold is %q (%v), want %q", to, got, err, want)
		}
	}
}

// cores stands in for workers. The helper that fails does so on its second chunk.
type cores struct {
	summarized atomic.Int64
	first      chan struct{}
	once       sync.Once
}

func (c *cores) Await(wait func()) {
	<-c.first
	wait()
}

func (c *cores) Start(int) ([]store.Helper, func()) {
	helper := func(file *store.File, tasks []store.ChunkTask) ([]store.ChunkSummary, error) {
		defer c.once.Do(func() { close(c.first) })
		if c.summarized.Add(1) == 2 {
			return nil, errors.New("the helper died")
		}
		return store.NewSummarizer().Summarize(file.Data, tasks)
	}
	return []store.Helper{helper, helper}, func() {}
}

func TestHelpersChangeNothingEvenIfOneDies(t *testing.T) {
	for range 5 {
		helpers := &cores{first: make(chan struct{})}
		rec := analysistest.OpenBytes(t, store.Options{CacheBudget: 2 << 20, Helpers: helpers}, fixture.Bytes(t, fixture.Chunks))
		if !maps.Equal(scanned(t, rec), fixture.Counts(t, fixture.Chunks)) || helpers.summarized.Load() == 0 {
			t.Fatalf("helpers summarized %d chunks, and %d events were read", helpers.summarized.Load(), rec.Info.Events)
		}
	}
}

func TestAClockThatRunsFastIsOneJVMAndAWarning(t *testing.T) {
	var files [][]byte
	for i := range int64(2) {
		c := jfrwrite.New()
		c.Start, c.StartTicks = c.Start.Add(time.Duration(i)*c.Duration), i*12_800e6
		c.DeclareJava()
		files = append(files, c.Bytes())
	}
	info := analysistest.OpenBytes(t, store.Options{}, files...).Info
	if len(info.JVMs) != 1 || len(info.Warnings) != 1 || !strings.Contains(info.Warnings[0], "counted 12.8 s while the time of day advanced by 10.0 s") {
		t.Errorf("%d JVMs, and the warnings %q", len(info.JVMs), info.Warnings)
	}
}
