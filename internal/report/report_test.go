package report_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/internal/report/reporttest"
)

func sample(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return bytes.TrimSpace(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
}

func TestVersion1IsReadAndWrittenUnchanged(t *testing.T) {
	state, err := report.Parse(sample(t))
	if err != nil {
		t.Fatal(err)
	}
	want := protocol.Selection{
		Range: protocol.Range{From: 6e9, To: 9.1e9}, JVM: 1, Threads: []protocol.ThreadID{7}, ThreadNames: []string{"http-worker-1"},
		Where: "duration > 20ms", During: protocol.During{Event: "shop.Order", Slowest: 0.1},
	}
	place := state.Places[0].Place()
	if !reflect.DeepEqual(place.Selection, want) || place.Note != "Checkout waits here.\nSee <b>Ledger</b>." || state.Anchors.Start != 1767225600123456789 {
		t.Errorf("read %+v, from %d", place, state.Anchors.Start)
	}
	state.Places[0] = report.Stored(place)
	if written, err := state.Format(); err != nil || !bytes.Equal(written, sample(t)) {
		t.Errorf("written as %s, %v", written, err)
	}
}

func TestAWrongStateIsNamedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"version": 1,` + "\n \"name\"", `"version": 2, "name"`, "use a newer jfrscope"},
		{`"threadLabel"`, `"threadLable"`, `line 22, column 4: unknown key "threadLable": did you mean "threadLabel"?`},
		{`"to": 9100000000`, `"to": 5`, `line 14, column 4: "to" must be later`},
		{`"view": "overview"`, ``, `needs a "view"`},
	} {
		_, err := report.Parse(bytes.Replace(sample(t), []byte(c.old), []byte(c.new), 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: %v, want %s", c.new, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := report.Parse(data)
		if err != nil {
			return
		}
		written, err := state.Format()
		if err != nil || bytes.Contains(written, []byte("<")) {
			t.Fatalf("written as %s, %v", written, err)
		}
	})
}

func TestARecordingOfSeveralPiecesComesBackWhole(t *testing.T) {
	noise := make([]byte, 7<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var out bytes.Buffer
	w := report.NewWriter(&out)
	err := w.Recording(protocol.Baseline, func(out io.Writer) error {
		_, err := out.Write(noise)
		return err
	})
	hostile := "</script><script>alert(1)</script><!--"
	if err == nil {
		err = w.State(report.State{Name: hostile, Places: []report.Place{{View: "profile", State: []byte(`{"Zoom":["` + hostile + `"]}`)}}})
	}
	if err != nil {
		t.Fatal(err)
	}
	parts := reporttest.Read(t, out.Bytes())
	if !bytes.Equal(parts.Baseline, noise) || parts.Recording != nil || parts.State.Name != hostile || w.Size != int64(out.Len()) {
		t.Errorf("got %d bytes named %q, in a report of %d that claims %d", len(parts.Baseline), parts.State.Name, out.Len(), w.Size)
	}
	if elements := bytes.Count(out.Bytes(), []byte("<script")); elements != 4 {
		t.Errorf("%d elements, want three pieces and the state", elements)
	}
}

func TestNumbersAreFoundByTheirTypes(t *testing.T) {
	type inner struct{ Thread protocol.ThreadID }
	type state struct {
		inner
		Rows   []protocol.EventRef
		Shown  *protocol.ThreadEvent
		Absent *protocol.ThreadEvent
		Ranges [2]protocol.Range
		Count  int64
	}
	event := protocol.EventRef{Row: 5}
	value := state{
		inner: inner{3}, Rows: []protocol.EventRef{event}, Count: 50, Ranges: [2]protocol.Range{{From: 20, To: 30}},
		Shown: &protocol.ThreadEvent{Ref: event, Start: 10, End: 15, At: 10, JVM: 2, Thread: 4},
	}
	var mentions protocol.Mentions
	report.Mention(&mentions, &value)
	if want := (protocol.Mentions{JVMs: []protocol.JVMID{2}, Threads: []protocol.ThreadID{3, 4}, Events: []protocol.EventRef{event}}); !reflect.DeepEqual(mentions, want) {
		t.Fatalf("mentions %+v", mentions)
	}
	if reach := report.Reach(protocol.Range{From: 25, To: 40}, &value); reach != (protocol.Range{From: 20, To: 40}) {
		t.Errorf("reaches %v", reach)
	}
	moved := protocol.EventRef{Part: 1}
	report.Renumber(&value, &protocol.Renumbering{
		Shift: -10, Old: mentions, New: protocol.Mentions{JVMs: []protocol.JVMID{1}, Threads: []protocol.ThreadID{4, 3}, Events: []protocol.EventRef{moved}},
	})
	want := state{
		inner: inner{4}, Rows: []protocol.EventRef{moved}, Count: 50, Ranges: [2]protocol.Range{{From: 10, To: 20}},
		Shown: &protocol.ThreadEvent{Ref: moved, End: 5, JVM: 1, Thread: 3},
	}
	if !reflect.DeepEqual(value, want) {
		t.Errorf("renumbered to %+v, %+v", value, value.Shown)
	}
}
