package reportfile

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/internal/report/reporttest"
)

func write(t *testing.T, open store.Slots, export protocol.Export) (reporttest.Parts, protocol.ReportPreview) {
	t.Helper()
	var out bytes.Buffer
	preview, err := Write(t.Context(), open, export, &out)
	if err != nil {
		t.Fatal(err)
	}
	if preview.Bytes != int64(out.Len()) {
		t.Errorf("%d bytes were written, and %d promised", out.Len(), preview.Bytes)
	}
	return reporttest.Read(t, out.Bytes()), preview
}

// withNames returns a recording whose host "orders" is named like one of its packages.
func withNames(t *testing.T, variables ...string) *store.Recording {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("jdk.InitialEnvironmentVariable", "String key", "String value")
	c.DeclareEvent("jdk.JavaExceptionThrow", "String message")
	c.DeclareEvent("jdk.FileRead", "String path")
	for pair := range slices.Chunk(append(variables, "USER", "mallory", "HOSTNAME", "orders"), 2) {
		c.Event("jdk.InitialEnvironmentVariable", 0, pair[0], pair[1])
	}
	c.Event("jdk.JavaExceptionThrow", 0, "No account for Jane Doe")
	c.Event("jdk.JavaExceptionThrow", 0, "No Bob")
	c.Event("jdk.FileRead", 0, "/srv/first/file")
	c.Event("jdk.FileRead", 0, "/srv/ledger/2025")
	c.Sample(1, "tenant-zeta-1", "com.acme.orders.Cart.total")
	c.Sample(2, "tenant-zeta-2", "com.acme.orders.Cart.total")
	c.Sample(3, "main", "com.acme.orders.Cart.total")
	return analysistest.OpenBytes(t, store.Options{Name: "mallory-tenant-zeta.jfr"}, c.Bytes())
}

func TestPlacesAreScrubbedLikeTheRecording(t *testing.T) {
	open := store.Slots{withNames(t), withNames(t, "DB_PASSWORD", "only-in-the-baseline")}
	scrub := protocol.Scrub{Paths: true, ExceptionMessages: true, Patterns: []string{"tenant-*"}}
	for given, want := range map[string]string{
		"mallory saw it on orders":                    "[user 1] saw it on [host 1]",
		"com.acme.orders.Cart.total is slow":          "com.acme.orders.Cart.total is slow",
		"logs in with only-in-the-baseline":           "logs in with [removed]",
		"password=typed-by-hand":                      "password=[removed]",
		`path = "/srv/ledger/2025"`:                   `path = "[path 2]"`,
		`message = "No Bob"`:                          `message = "[removed]"`,
		"It says No account for Jane Doe, and stops.": "It says [removed], and stops.",
		"for tenant-zeta alone":                       "for [removed] alone",
		"<img src=x> stays text":                      "<img src=x> stays text",
	} {
		state, _ := json.Marshal(map[string]any{"Zoom": []string{given}, "Start": int64(1<<62 + 1)})
		place := protocol.Place{View: "profile", Note: given, ThreadLabel: given, State: string(state)}
		place.Selection.Where, place.Selection.During.Where = given, given
		parts, preview := write(t, open, protocol.Export{Scrub: scrub, Report: protocol.ReportSpec{Places: []protocol.Place{place}}})
		parts.Lacks(t, "mallory", "zeta", "Jane", "ledger", "only-in-the-baseline", "typed-by-hand")

		saved := parts.State.Places[0]
		var tracked struct {
			Zoom  []string
			Start int64
		}
		if err := json.Unmarshal(saved.State, &tracked); err != nil || tracked.Start != 1<<62+1 {
			t.Fatalf("the state is %s, %v", saved.State, err)
		}
		for _, got := range []string{saved.Note, saved.ThreadLabel, saved.Where, saved.During.Where, tracked.Zoom[0], preview.Places[0].Note} {
			if got != want {
				t.Errorf("%s is saved as %s, want %s", given, got, want)
			}
		}
		if preview.Places[0].Altered != (given != want) {
			t.Errorf("%s counts as altered: %t", given, preview.Places[0].Altered)
		}
	}
}

func TestAThreadThatLosesItsNameStaysSelected(t *testing.T) {
	selection := protocol.Selection{ThreadNames: []string{"tenant-zeta-2", "main"}}
	parts, _ := write(t, store.Slots{withNames(t)}, protocol.Export{Selection: selection, Scrub: protocol.Scrub{Patterns: []string{"tenant-*"}}})
	copied, selection := reopen(t, parts, 0)
	var starts []protocol.Nanos
	err := copied.Scan(t.Context(), store.Scope{Selection: selection, Types: []string{"jdk.ExecutionSample"}}, func(b *store.Batch) error {
		for _, row := range b.Rows {
			starts = append(starts, b.Start[row])
		}
		return nil
	})
	if err != nil || len(starts) != 2 || starts[1] != starts[0]*3/2 {
		t.Errorf("selected the samples at %v, want the second and third; %v", starts, err)
	}
}

func reopen(t *testing.T, parts reporttest.Parts, place int) (*store.Recording, protocol.Selection) {
	copied := analysistest.OpenBytes(t, store.Options{}, parts.Recording)
	selection := parts.State.Places[place].Place().Selection
	report.Renumber(&selection, find(t, copied, parts))
	return copied, selection
}

func find(t *testing.T, copied *store.Recording, parts reporttest.Parts) *protocol.Renumbering {
	by, err := Find(t.Context(), store.Slots{copied}, protocol.FindAnchors{Anchors: parts.State.Anchors})
	if err != nil {
		t.Fatal(err)
	}
	return &by
}

func earlierJVM() []byte {
	c := jfrwrite.New()
	c.DeclareJava()
	c.Sample(1, "main", "Other.main")
	return c.Bytes()
}

// The recording holds two JVMs, and the part only the later one, so every kind of number changes.
func TestEventsAreFoundAgainInAPart(t *testing.T) {
	rec := analysistest.OpenBytes(t, store.Options{}, fixture.Bytes(t, fixture.Shop8), earlierJVM())
	span := rec.Info.JVMs[1].Span
	part := protocol.Range{From: span.From + span.Length()/3, To: span.From + span.Length()/2}
	type identity struct {
		Type, Thread string
		Start, End   int64
	}
	identify := func(rec *store.Recording, ref protocol.EventRef) identity {
		b, err := rec.BatchOf(t.Context(), ref)
		if err != nil {
			t.Fatal(err)
		}
		const microsecond = 1000
		return identity{b.Type.Name, b.ThreadName(b.ThreadAt(ref.Row)), (rec.Info.Start + b.Start[ref.Row]) / microsecond, (rec.Info.Start + b.End(ref.Row)) / microsecond}
	}
	var mentions protocol.Mentions
	scope := store.Scope{Selection: protocol.Selection{Range: part, JVM: 2}, Types: []string{"jdk.ExecutionSample", "shop.Order", "jdk.CPULoad", "jdk.GCPhasePause"}}
	err := rec.Scan(t.Context(), scope, func(b *store.Batch) error {
		for i := 0; i < len(b.Rows); i += 1 + len(b.Rows)/20 {
			mentions.Events = append(mentions.Events, b.Ref(b.Rows[i]))
		}
		return nil
	})
	if err != nil || len(mentions.Events) < 20 {
		t.Fatalf("%d events, %v", len(mentions.Events), err)
	}
	mentions.Events = append(mentions.Events, protocol.EventRef{})
	export := protocol.Export{Selection: protocol.Selection{Range: part, JVM: 2}, Report: protocol.ReportSpec{Mentions: mentions}}
	parts, _ := write(t, store.Slots{rec}, export)
	copied, selection := reopen(t, parts, 0)
	if selection.JVM != 1 || selection.Range.Length() != part.Length() || copied.Info.Start+selection.Range.From != rec.Info.Start+part.From {
		t.Errorf("the selection is %+v", selection)
	}
	by := find(t, copied, parts)
	last := len(mentions.Events) - 1
	for i, ref := range mentions.Events[:last] {
		if got, want := identify(copied, by.New.Events[i]), identify(rec, ref); got != want {
			t.Errorf("found %+v for %+v", got, want)
		}
	}
	if _, err := copied.TypeOf(by.New.Events[last]); err == nil {
		t.Error("an event of the other JVM was found")
	}
}

func TestProjectAndSource(t *testing.T) {
	settings := project.Project{Source: project.Source{Folders: []string{"/work/src"}, Link: "vscode://file/work/src/{path}"}}.
		WithPackage("com.acme.orders", true).WithPackage("com.zeta", true).
		WithAccepted(project.Accepted{ID: "gc-pause", Reason: "mallory says so"})
	const code = "package com.acme.orders;\nString key = \"\"\"\n-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----\n\"\"\";\nreturn zeta; // line 7"
	spec := protocol.ReportSpec{Project: settings, Source: []protocol.SourceFile{{Path: "com/acme/orders/Cart.java", Text: code}}}
	parts, _ := write(t, store.Slots{withNames(t)}, protocol.Export{Scrub: protocol.Scrub{Patterns: []string{"zeta"}}, Report: spec})
	parts.Lacks(t, "zeta", "mallory", "/work/src", "MIIEvQ")
	if got := parts.State.Project; !reflect.DeepEqual(got.Packages.Own, []project.Package{"com.acme.orders"}) || got.Accepted[0].Reason != "[user 1] says so" {
		t.Errorf("the project is %+v", got)
	}
	if lines := strings.Split(parts.State.Source[0].Text, "\n"); len(lines) != 7 || lines[0] != "package com.acme.orders;" || lines[6] != "return [removed]; // line 7" {
		t.Errorf("the source is %q", lines)
	}
}

func TestTheBaselineIsWholeOrLeftOut(t *testing.T) {
	open := analysistest.Open(t, fixture.ShopRegressed, fixture.Shop25)
	export := protocol.Export{Selection: protocol.Selection{Range: protocol.Range{From: 1e9, To: 2e9}}}
	parts, _ := write(t, open, export)
	parts.Lacks(t, fixture.Secrets...)
	baseline := analysistest.OpenBytes(t, store.Options{}, parts.Baseline)
	if got, want := baseline.Info.Count("jdk.ExecutionSample"), fixture.Counts(t, fixture.Shop25)["jdk.ExecutionSample"]; got != want || parts.State.Places[0].View != "changes" {
		t.Errorf("the baseline has %d of the JDK's %d samples, and the report opens on %s", got, want, parts.State.Places[0].View)
	}
	export.Report.WithoutBaseline = true
	if parts, _ := write(t, open, export); parts.Baseline != nil || parts.State.Baseline != "" {
		t.Error("the baseline is there")
	}
}
