package shell_test

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report/reporttest"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
)

func (r *rig) pin(note string) {
	r.Find("Pin this place, with a note").Click()
	r.Find("<textarea>").Enter(note)
	r.Find("Pin").Click()
}

func TestPinsOutlastASwapAndArriveWithAReport(t *testing.T) {
	r := start(t)
	r.open(protocol.Current, sources(t, fixture.Shop25))
	r.open(protocol.Baseline, sources(t, fixture.Shop8))
	r.Settle()
	r.Do(func() { r.App.Go(app.ShowView{ID: "changes", Narrow: app.Narrow{Where: "duration > 1s"}}) })
	r.pin("the first")
	r.Do(func() { r.App.Go(app.ShowView{ID: "events", Narrow: app.Narrow{Drop: app.FilterChip}}) })
	r.pin("the second")
	r.Do(r.App.SwapBaseline)
	if len(r.App.Pins) != 0 {
		t.Error("the pins of one recording are shown on the other")
	}
	r.Do(r.App.SwapBaseline)

	var parts reporttest.Parts
	r.Do(func() {
		r.shell.Export(protocol.Export{Format: protocol.ReportFormat}, func(blob protocol.Handle, err error) {
			if err != nil {
				t.Fatal(err)
			}
			parts = reporttest.Read(t, blob.([]byte))
		})
	})
	reader := start(t)
	reader.Do(func() {
		reader.shell.OpenReport(parts.StateText, [2]protocol.File{{Handle: parts.Recording}, {Handle: parts.Baseline}})
	})
	for i, wants := range [][]string{{"Showing What changed", "the first", "duration > 1s", fixture.Shop8, "Removed from this recording: secrets"}, {"Showing Events", "the second"}} {
		if i > 0 {
			reader.All(".pin")[i].Click()
		}
		for _, want := range wants {
			if !strings.Contains(reader.Text(), want) {
				t.Errorf("place %d lacks %q: %s", i+1, want, reader.Text())
			}
		}
	}
}

func TestAnotherRecordingAsksBeforeItTakesUnsharedPins(t *testing.T) {
	r := start(t)
	drop := func(name string) { r.Do(func() { r.shell.Drop(sources(t, name), nil, 0, nil) }) }
	drop(fixture.Values8)
	r.pin("an hour's work")
	drop(fixture.Values25)
	r.Find("Cancel").Click()
	if r.App.Recording.Name != fixture.Values8 || len(r.App.Pins) != 1 {
		t.Fatalf("%s is open with %d pins", r.App.Recording.Name, len(r.App.Pins))
	}
	r.Do(func() {
		r.shell.Export(protocol.Export{Format: protocol.ReportFormat}, func(protocol.Handle, error) {})
	})
	drop(fixture.Values25)
	if r.App.Recording.Name != fixture.Values25 || len(r.App.Pins) != 0 {
		t.Errorf("after sharing, %s is open with %d pins", r.App.Recording.Name, len(r.App.Pins))
	}
}

func TestADamagedReportSaysSo(t *testing.T) {
	const whole = `{"version": 1, "places": [{"view": "events"}]}`
	recording := fixture.Bytes(t, fixture.Shop8)
	for _, c := range []struct {
		state     string
		recording []byte
		want      string
	}{
		{"", recording, "This report is cut short"},
		{whole[:20], recording, "the file ends too early"},
		{whole, []byte("no recording"), "not a"},
	} {
		r := start(t)
		r.Do(func() { r.shell.OpenReport([]byte(c.state), [2]protocol.File{{Handle: c.recording}}) })
		if got := r.Find(".refusal").Text(); !strings.Contains(got, c.want) {
			t.Errorf("with the state %q: %s", c.state, got)
		}
	}
}
