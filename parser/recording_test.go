package parser_test

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/parser"
)

func collect(recording *parser.Recording, types ...string) (events []parser.Event, errs []error) {
	for event, err := range recording.Events(types...) {
		if err != nil {
			errs = append(errs, err)
		} else {
			events = append(events, event)
		}
	}
	return events, errs
}

func TestCollectedEventsAgreeWithTheJDKAfterClose(t *testing.T) {
	const sample = "jdk.ExecutionSample"
	recording, err := parser.Open("../testdata/" + fixture.Chunks + ".jfr.gz")
	if err != nil {
		t.Fatal(err)
	}
	events, errs := collect(recording, sample)
	if err := errors.Join(append(errs, recording.Close())...); err != nil {
		t.Fatal(err)
	}
	type facts struct {
		start         int64
		thread, stack string
	}
	want, got := map[facts]int{}, map[facts]int{}
	samples := fixture.Samples(t, fixture.Chunks, sample)
	first := slices.MinFunc(samples, func(a, b fixture.Sample) int { return int(min(1, max(-1, a.Start-b.Start))) }).Start
	for _, s := range samples {
		want[facts{s.Start - first, s.Thread, strings.TrimPrefix(s.Stack, "[truncated];")}]++
	}
	start := slices.MinFunc(events, func(a, b parser.Event) int { return a.Start().Compare(b.Start()) }).Start()
	for _, event := range events {
		thread, _ := event.Thread()
		var names []string
		for _, frame := range slices.Backward(event.StackTrace().Frames) {
			names = append(names, frame.Class+"."+frame.Method)
		}
		got[facts{int64(event.Start().Sub(start)), thread.Name, strings.Join(names, ";")}]++
	}
	if !maps.Equal(got, want) {
		t.Errorf("%d distinct samples differ from the JDK's %d", len(got), len(want))
	}
}

// streamsAsAFile checks that a stream gives the events that a Reader does, and says so if it loses any.
func streamsAsAFile(t *testing.T, data []byte) {
	events, errs := collect(parser.OpenStream(iotest.HalfReader(bytes.NewReader(data))))
	whole, err := read(data)
	if !bytes.HasPrefix(data, []byte("FLR\x00")) || err != nil {
		return
	}
	valid := 0
	for _, chunk := range whole.chunks {
		for event := range chunk.Events() {
			if event.Valid() {
				valid++
			}
		}
	}
	if len(events) != valid || len(whole.damage) > 0 && len(errs) == 0 {
		t.Errorf("the stream has %d events and %v; the file has %d and %q", len(events), errs, valid, whole.damage)
	}
}

func TestAStreamReadsAsAFileDoes(t *testing.T) {
	killed, values := fixture.Bytes(t, fixture.Killed), fixture.Bytes(t, fixture.Values8)
	streamsAsAFile(t, slices.Concat(killed, values[:len(values)/2], values, []byte("rubbish"), killed))
	built := slices.Concat(chunkWithSample("A.main;B.work", true), cyclicConstants(), chunkWithSample("A.main", false))
	for round := range uint64(500) {
		streamsAsAFile(t, corrupt(rand.New(rand.NewPCG(2, round)), built))
	}
}

func TestAStreamOfFormat09ReadsAsAFileDoes(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		if strings.Contains(public.Name, "macos-legacy") {
			streamsAsAFile(t, bytes.Repeat(public.Bytes(t), 3))
		}
	}
}

func TestAStreamThatBreaksKeepsItsEventsAndIsReadOnce(t *testing.T) {
	chunk := fixture.Bytes(t, fixture.Values8)
	broken := errors.New("the connection broke")
	recording := parser.OpenStream(io.MultiReader(bytes.NewReader(bytes.Repeat(chunk, 3)), iotest.ErrReader(broken)))
	events, errs := collect(recording, "demo.Hello")
	if len(events) != 3*len(fixture.Events(t, fixture.Values8, "demo.Hello")) || len(errs) != 1 || !errors.Is(errs[0], broken) {
		t.Errorf("%d events, and %v", len(events), errs)
	}
	if _, errs := collect(recording); len(errs) != 1 || !strings.Contains(errs[0].Error(), "read already") {
		t.Errorf("a second walk gave %v", errs)
	}
}

func TestWhatIsNoRecordingIsNamed(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "heap.jfr")
	if err := os.WriteFile(path, []byte("JAVA PROFILE 1.0.2\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{path: "heap dump", folder: "a folder"} {
		if _, err := parser.Open(path); !errors.Is(err, parser.ErrNotRecording) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, errs := collect(parser.OpenStream(strings.NewReader(""))); len(errs) != 1 || !errors.Is(errs[0], parser.ErrNotRecording) {
		t.Errorf("an empty stream: %v", errs)
	}
}

func TestAWrongNameIsNotAMissingValue(t *testing.T) {
	events, errs := collect(parser.OpenStream(bytes.NewReader(fixture.Bytes(t, fixture.ServicePool))), "jdk.ThreadPark", "jdk.ThreadPrak")
	if len(errs) != 1 || !errors.Is(errs[0], parser.ErrNoType) || !strings.HasSuffix(errs[0].Error(), `did you mean "jdk.ThreadPark"?`) {
		t.Errorf("errors: %v", errs)
	}
	park := events[0]
	if until, err := park.Lookup("until"); err != nil || !until.IsMissing() {
		t.Errorf("until: %v, %v", until.Int(), err)
	}
	for path, want := range map[string]string{
		"timeuot":                        `did you mean "timeout"?`,
		"parkedClass.classLoader.nmae":   `did you mean "name"?`, // the loader's own loader is null
		"parkedClass.name.length":        "is not a struct",
		"stackTrace.frames.method":       "is not a struct",
		"parkedClass.classLoader.type.x": `java.lang.Class has no "x"`,
	} {
		if _, err := park.Lookup(path); !errors.Is(err, parser.ErrNoField) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add(slices.Concat(chunkWithSample("A.main;B.work", true), cyclicConstants()), "stackTrace.frames")
	f.Add(everyEncoding().Bytes(), "sampledThread.group.name")
	f.Fuzz(func(t *testing.T, data []byte, path string) {
		for event, err := range parser.OpenStream(bytes.NewReader(data)).Events() {
			_, _, _ = event.Start(), event.Duration(), event.StackTrace()
			_, _ = event.Thread()
			_, _ = event.Lookup(path)
			if (err == nil) != event.Valid() {
				t.Fatalf("an event that is valid: %v, with the error %v", event.Valid(), err)
			}
		}
	})
}
