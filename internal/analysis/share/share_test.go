package share

import (
	"bufio"
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

var everything = protocol.Scrub{Secrets: true, Paths: true, Addresses: true, ExceptionMessages: true, ThreadDumps: true}

func slots(t *testing.T, data []byte) store.Slots {
	return store.Slots{analysistest.OpenBytes(t, store.Options{}, data)}
}

func tryCopy(t *testing.T, data []byte, export protocol.Export) ([]byte, error) {
	var out bytes.Buffer
	buffered := bufio.NewWriter(&out)
	err := Export(t.Context(), slots(t, data), export, buffered)
	_ = buffered.Flush()
	return out.Bytes(), err
}

func copyOf(t *testing.T, data []byte, export protocol.Export) []byte {
	t.Helper()
	copied, err := tryCopy(t, data, export)
	if err != nil {
		t.Fatal(err)
	}
	return copied
}

func eventsOf(t *testing.T, data []byte, typeName string) (events []parser.Event) {
	t.Helper()
	reader, err := parser.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, info := range reader.Chunks() {
		chunk, err := reader.ReadChunk(info, nil)
		if err != nil {
			t.Fatal(err)
		}
		events = slices.AppendSeq(events, chunk.EventsOf(chunk.Type(typeName)).All())
	}
	return events
}

func cpuProfile(t *testing.T, data []byte) map[string]int64 {
	weights := map[string]int64{}
	for _, event := range eventsOf(t, data, "jdk.ExecutionSample") {
		var names []string
		for frame := range event.Field("stackTrace").Field("frames").Items() {
			names = append(names, frame.Field("method").Field("type").Field("name").Text()+"."+frame.Field("method").Field("name").Text())
		}
		slices.Reverse(names)
		weights[strings.ReplaceAll(strings.Join(names, ";"), "/", ".")]++
	}
	return weights
}

func TestScrubbingKeepsProfilesAndRemovesSecrets(t *testing.T) {
	for _, name := range []string{fixture.Shop8, fixture.ShopSampling, fixture.Chunks} {
		t.Run(name, func(t *testing.T) {
			copied := copyOf(t, fixture.Bytes(t, name), protocol.Export{Scrub: everything})
			for _, gone := range append([]string{"DB_PASSWORD", "/tmp/", "127.0.0.1", "SAVE50"}, fixture.Secrets...) {
				if bytes.Contains(copied, []byte(gone)) {
					t.Errorf("%s is still in the bytes", gone)
				}
			}
			if !maps.Equal(cpuProfile(t, copied), fixture.Collapsed(t, name, "jdk.ExecutionSample")) {
				t.Error("the CPU profile differs from the JDK's of the original")
			}
			want := fixture.Counts(t, name)
			for _, d := range droppedTypes {
				if _, declared := want[d.name]; declared {
					want[d.name] = 0
				}
			}
			if got := fixture.ParseSummary(fixture.RunJFR(t, copied, "summary")); !maps.Equal(got, want) {
				t.Errorf("the JDK counts\n got %v\nwant %v", got, want)
			}
			if printed := fixture.RunJFR(t, copied, "print", "--events", "JVMInformation"); !strings.Contains(printed, `jvmArguments = "[removed]"`) {
				t.Errorf("the JDK prints %s", printed)
			}
		})
	}
}

func TestTheJDKPrintsAnUnscrubbedCopyAsTheOriginal(t *testing.T) {
	original := fixture.Bytes(t, fixture.Values25)
	// Sorted, because the tool does not order events of the same moment.
	lines := func(data []byte) []string {
		return slices.Sorted(strings.Lines(fixture.RunJFR(t, data, "print", "--stack-depth", "64")))
	}
	if !slices.Equal(lines(copyOf(t, original, protocol.Export{})), lines(original)) {
		t.Error("the outputs differ")
	}
}

func TestTheJDKReadsACopyOfAKilledJVMsChunk(t *testing.T) {
	copied := copyOf(t, fixture.Bytes(t, fixture.Killed), protocol.Export{})
	if !strings.Contains(fixture.RunJFR(t, copied, "print", "--events", "ExecutionSample"), "Shop.priceBasket") {
		t.Error("no sample of priceBasket")
	}
}

func TestSelection(t *testing.T) {
	const sample = "jdk.ExecutionSample"
	original := fixture.Bytes(t, fixture.Chunks)
	within := protocol.Range{From: int64(1500 * time.Millisecond), To: int64(2500 * time.Millisecond)}
	copied := copyOf(t, original, protocol.Export{
		Selection: protocol.Selection{Range: within, ThreadNames: []string{"compiler-1"}},
		Events:    []string{sample, "jdk.JVMInformation"},
	})
	want := map[string]int64{}
	for _, s := range fixture.Samples(t, fixture.Chunks, sample) {
		if within.Overlaps(s.Start, s.Start) && s.Thread == "compiler-1" {
			want[s.Stack]++
		}
	}
	if got := cpuProfile(t, copied); len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("%d stacks, want %d", len(got), len(want))
	}
	before, after := slots(t, original)[0].Info, slots(t, copied)[0].Info
	if after.Start != before.Start+within.From || after.Duration != within.Length() || after.JVMs[0].Name != before.JVMs[0].Name {
		t.Errorf("the copy is of %+v, starts %d late and lasts %d", after.JVMs, after.Start-before.Start, after.Duration)
	}
	if after.Count(sample, "jdk.JVMInformation") != after.Events || bytes.Contains(copied, []byte("compiler-2")) {
		t.Error("the copy has other types, or the other thread")
	}
}

func TestFilter(t *testing.T) {
	copied := copyOf(t, fixture.Bytes(t, fixture.Shop25), protocol.Export{Selection: protocol.Selection{Where: `endpoint = "/cart"`}, Events: []string{"shop.Order"}})
	want := slices.DeleteFunc(fixture.Events(t, fixture.Shop25, "shop.Order"), func(e fixture.Event) bool { return e.Values["endpoint"] != "/cart" })
	if got := eventsOf(t, copied, "shop.Order"); len(got) != len(want) || bytes.Contains(copied, []byte("/checkout")) {
		t.Errorf("%d orders, want %d and no other endpoint", len(got), len(want))
	}
}

func TestRefusals(t *testing.T) {
	for want, export := range map[string]protocol.Export{
		`no event type named "Nope"`: {Events: []string{"Nope"}},
		"would have no events":       {Selection: protocol.Selection{Range: protocol.Range{From: 1e15, To: 2e15}}},
		"needs some text":            {Scrub: protocol.Scrub{Patterns: []string{"**"}}},
	} {
		if _, err := tryCopy(t, fixture.Bytes(t, fixture.Values8), export); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestPreviewAgreesWithTheCopy(t *testing.T) {
	original, scrub := fixture.Bytes(t, fixture.ShopSampling), protocol.Scrub{Secrets: true, Patterns: []string{"checkout"}}
	preview, err := Preview(t.Context(), slots(t, original), protocol.PreviewCopy{Scrub: scrub})
	if err != nil {
		t.Fatal(err)
	}
	copied := copyOf(t, original, protocol.Export{Scrub: scrub})
	if preview.Bytes != int64(len(copied)) || preview.Events != slots(t, copied)[0].Info.Events {
		t.Errorf("promised %d events in %d bytes, and wrote %d bytes", preview.Events, preview.Bytes, len(copied))
	}
	for kind, want := range map[protocol.Sensitive]string{
		protocol.SensitiveEnvironment: "DB_PASSWORD", protocol.SensitiveArguments: "-Dshop.api.token=…",
		protocol.SensitiveAddresses: "127.0.0.1", protocol.SensitivePatterns: "checkout",
	} {
		if !slices.Contains(preview.Found[kind].Examples, want) {
			t.Errorf("found %q, want %q among them", preview.Found[kind].Examples, want)
		}
	}
	i := slices.IndexFunc(preview.Remaining, func(left protocol.Texts) bool { return left.Where == "shop.Order endpoint" })
	if i < 0 || !slices.Equal(slices.Sorted(slices.Values(preview.Remaining[i].Examples)), []string{"/[removed]", "/cart", "/invoice", "/search"}) {
		t.Errorf("remaining: %+v", preview.Remaining)
	}
	if !slices.Equal(preview.InTypes, []string{"shop.Order"}) {
		t.Errorf("the pattern stays in the types %q, want the category of shop.Order", preview.InTypes)
	}
}

func TestCorpus(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		t.Run(public.Name, func(t *testing.T) {
			original := public.Bytes(t)
			if len(original) > 4<<20 {
				t.Skip("slow")
			}
			copied := copyOf(t, original, protocol.Export{Scrub: everything})
			if !maps.Equal(cpuProfile(t, copied), cpuProfile(t, original)) {
				t.Error("the profile changed")
			}
			for _, home := range []string{"/Users/", `\Users\`, "/home/"} {
				if at := bytes.Index(copied, []byte(home)); at >= 0 {
					t.Errorf("a path remains: %q", copied[max(0, at-40):at+40])
				}
			}
		})
	}
}
