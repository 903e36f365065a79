package profile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type exporter func(context.Context, store.Slots, protocol.Export, *bufio.Writer) error

func exported(t *testing.T, write exporter, open store.Slots, export protocol.Export) []byte {
	t.Helper()
	var buf bytes.Buffer
	out := bufio.NewWriter(&buf)
	if err := write(t.Context(), open, export, out); err != nil {
		t.Fatal(err)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}

func collapsed(t *testing.T, open store.Slots, export protocol.Export) map[string]int64 {
	t.Helper()
	stacks := map[string]int64{}
	for line := range strings.Lines(string(exported(t, Collapsed, open, export))) {
		cut := strings.LastIndexByte(line, ' ')
		weight, err := strconv.ParseInt(strings.TrimSpace(line[cut:]), 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		stacks[line[:cut]] += weight
	}
	return stacks
}

var markers = regexp.MustCompile(`^\[truncated\];|^\[(no stack|failed sample)\]$`)

// sameStacks compares with the JDK's stacks, which carry no markers. Durations
// may differ by a nanosecond an event, as the JDK rounds start and end apart.
func sameStacks(t *testing.T, got, want map[string]int64, slack int64) {
	t.Helper()
	differences := map[string]int64{}
	for stack, weight := range got {
		differences[markers.ReplaceAllString(stack, "")] += weight
	}
	for stack, weight := range want {
		differences[markers.ReplaceAllString(stack, "")] -= weight
	}
	for _, stack := range slices.Sorted(maps.Keys(differences)) {
		if d := differences[stack]; max(d, -d) > slack {
			t.Fatalf("off by %d from the JDK's %d: %s", d, want[stack], stack)
		}
	}
}

func sumOf(samples []fixture.Sample, weigh func(fixture.Sample) int64) map[string]int64 {
	stacks := map[string]int64{}
	for _, s := range samples {
		if weight := weigh(s); weight > 0 {
			stacks[s.Stack] += weight
		}
	}
	return stacks
}

func TestKindsWeighAsTheJDKDoes(t *testing.T) {
	for kind, types := range map[string][]string{
		"cpu": {"jdk.ExecutionSample"}, "native": {"jdk.NativeMethodSample"}, "cputime": {"jdk.CPUTimeSample"},
		"lock": {"jdk.JavaMonitorEnter"}, "park": {"jdk.ThreadPark"}, "wait": {"jdk.JavaMonitorWait"},
		"file": {"jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"}, "socket": {"jdk.SocketRead", "jdk.SocketWrite"},
		"safepoint": {"jdk.SafepointLatency"},
	} {
		t.Run(kind, func(t *testing.T) {
			compared := 0
			for _, name := range []string{fixture.Shop8, fixture.ShopSampling, fixture.Chunks, fixture.Loom} {
				samples, slack := fixture.Samples(t, name, types...), int64(0)
				if len(samples) > 0 && samples[0].Duration > 0 {
					slack = int64(len(samples))
				}
				sameStacks(t, collapsed(t, analysistest.Open(t, name), protocol.Export{Profile: kind}), fixture.Collapsed(t, name, types...), slack)
				compared += len(samples)
			}
			if compared == 0 {
				t.Fatal("no fixture has this kind")
			}
		})
	}
}

func TestAllocationInTLABsSurvivesATinyCache(t *testing.T) {
	want := fixture.Collapsed(t, fixture.Chunks, "jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB")
	for _, budget := range []int64{0, 1, 300 << 10, 2 << 20} {
		open := store.Slots{analysistest.OpenBytes(t, store.Options{CacheBudget: budget}, fixture.Bytes(t, fixture.Chunks))}
		sameStacks(t, collapsed(t, open, protocol.Export{Profile: "alloc"}), want, 0)
		sameStacks(t, collapsed(t, open, protocol.Export{Profile: "cpu"}), fixture.Collapsed(t, fixture.Chunks, "jdk.ExecutionSample"), 0)
	}
}

func TestAllocationLeavesOutFirstSamplesOfOldThreads(t *testing.T) {
	started := map[string]bool{}
	for _, event := range fixture.Events(t, fixture.Shop25, "jdk.ThreadStart") {
		thread, _ := event.Values["thread"].(map[string]any)
		name, _ := thread["javaName"].(string)
		started[name] = name != "main"
	}
	samples, dropped := fixture.Samples(t, fixture.Shop25, "jdk.ObjectAllocationSample"), 0
	slices.SortStableFunc(samples, func(a, b fixture.Sample) int { return int(a.Start - b.Start) })
	want := sumOf(samples, func(s fixture.Sample) int64 {
		if started[s.Thread] {
			return s.Weight
		}
		started[s.Thread] = true
		dropped++
		return 0
	})
	if dropped == 0 {
		t.Fatal("the fixture has no thread from before the recording")
	}
	sameStacks(t, collapsed(t, analysistest.Open(t, fixture.Shop25), protocol.Export{Profile: "alloc"}), want, 0)
}

func TestSelections(t *testing.T) {
	open, r := analysistest.Open(t, fixture.Shop25), protocol.Range{From: 6500e6, To: 7300e6}
	cpu, locks := fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample"), fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter")
	when := func(holds func(fixture.Sample) bool) map[string]int64 {
		return sumOf(cpu, func(s fixture.Sample) int64 {
			if holds(s) {
				return 1
			}
			return 0
		})
	}
	clipped := func(s fixture.Sample) int64 { return min(s.Start+s.Duration, r.To) - max(s.Start, r.From) }
	for name, c := range map[string]struct {
		spec  protocol.ProfileSpec
		want  map[string]int64
		slack int64
	}{
		"range":  {spec: protocol.ProfileSpec{Selection: protocol.Selection{Range: protocol.Range{From: 2e9, To: 4e9}}}, want: when(func(s fixture.Sample) bool { return s.Start >= 2e9 && s.Start < 4e9 })},
		"thread": {spec: protocol.ProfileSpec{Selection: protocol.Selection{ThreadNames: []string{"http-worker-2"}}}, want: when(func(s fixture.Sample) bool { return s.Thread == "http-worker-2" })},
		"clip":   {spec: protocol.ProfileSpec{Kind: "lock", Selection: protocol.Selection{Range: r}}, want: sumOf(locks, clipped), slack: 100},
		"rest": {
			spec: protocol.ProfileSpec{Kind: "lock", Selection: protocol.Selection{Range: r}, Outside: true}, slack: 100,
			want: sumOf(locks, func(s fixture.Sample) int64 { return s.Duration - max(0, clipped(s)) }),
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, err := gather(t.Context(), open[0], symbolsOf(open[0]), builtIn(cmp.Or(c.spec.Kind, "cpu")), c.spec)
			if err != nil || len(c.want) == 0 {
				t.Fatal(err, c.want)
			}
			got, names := map[string]int64{}, namerOf(open[0], g.table, naming{recorded: true})
			for i := range g.samples {
				var path []string
				for _, f := range names.appendFrames(nil, &g.samples[i]) {
					path = append(path, g.table.list[f.symbol].Name)
				}
				got[strings.Join(path, ";")] += g.samples[i].weight
			}
			sameStacks(t, got, c.want, c.slack)
		})
	}
}

func total(stacks map[string]int64) (sum int64) {
	for _, weight := range stacks {
		sum += weight
	}
	return sum
}

func TestAnErrorCountsOnce(t *testing.T) {
	counts := fixture.Counts(t, fixture.Stuck)
	twins := int64(0)
	for _, event := range fixture.Events(t, fixture.Stuck, "jdk.JavaExceptionThrow") {
		stack, _ := event.Values["stackTrace"].(map[string]any)
		if frames, _ := stack["frames"].([]any); len(frames) > 0 {
			class := frames[0].(map[string]any)["method"].(map[string]any)["type"].(map[string]any)
			if class["name"] == "java/lang/Error" {
				twins++
			}
		}
	}
	got := total(collapsed(t, analysistest.Open(t, fixture.Stuck), protocol.Export{Profile: "exceptions"}))
	if twins == 0 || got != counts["jdk.JavaExceptionThrow"]-twins {
		t.Errorf("%d throwables from %d events, of which %d repeat an Error", got, counts["jdk.JavaExceptionThrow"], twins)
	}
}

func TestLeaksAreTheLastBatchWhateverTheRange(t *testing.T) {
	events := fixture.Events(t, fixture.Shop25, "jdk.OldObjectSample")
	export := protocol.Export{Profile: "leak", Selection: protocol.Selection{Range: protocol.Range{From: 1, To: 2}}}
	if got := total(collapsed(t, analysistest.Open(t, fixture.Shop25), export)); got == 0 || got != int64(len(events)) {
		t.Errorf("%d objects, and the JDK prints %d", got, len(events))
	}
}

func TestAnUnknownKindIsAnError(t *testing.T) {
	open := analysistest.Open(t, fixture.Steady)
	for _, spec := range []protocol.ProfileSpec{{Kind: "allocs"}, {Kind: "alloc", Weight: "size"}} {
		_, err := Flame(t.Context(), open, protocol.Flame{Spec: spec})
		scanErr := Source(t.Context(), open[0], spec).Scan(func(*store.Batch, func(int32) int64) error { return nil })
		if err == nil || scanErr == nil {
			t.Errorf("%+v gives %v and %v", spec, err, scanErr)
		}
	}
}

func TestSamplesOfAnotherEventAreNamedAfterIt(t *testing.T) {
	for event, want := range map[string]string{"ctimer": "CPU", "page-faults": "page-faults", "java.io.File.exists": "java.io.File.exists"} {
		c := newChunk()
		recording := c.DeclareEvent("jdk.ActiveRecording")
		c.DeclareEvent("jdk.ActiveSetting", "long id", "String name", "String value")
		c.Event("jdk.ActiveSetting", 0, recording.ID, "version", "4.5")
		c.Event("jdk.ActiveSetting", 0, recording.ID, "event", event)
		c.Sample(1, "main", "A.run")
		list, err := Kinds(t.Context(), opened(t, c), protocol.ProfileKinds{})
		if err != nil || list.Kinds[0].Label != want {
			t.Errorf("with event=%s the profile is called %q (%v)", event, list.Kinds[0].Label, err)
		}
	}
}

func TestDatadogsMallocsStandForManyCalls(t *testing.T) {
	c := newChunk()
	c.DeclareEvent("profiler.Malloc", jfrwrite.StackTrace, "long size", "float weight")
	c.Event("profiler.Malloc", 1, c.Stack("A.small"), 64, 1024.5)
	c.Event("profiler.Malloc", 2, c.Stack("A.large"), 1<<20, 1)
	got := collapsed(t, opened(t, c), protocol.Export{Profile: "malloc"})
	if want := (map[string]int64{"A.small": 65568, "A.large": 1 << 20}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
