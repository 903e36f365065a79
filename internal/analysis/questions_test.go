package analysis

import (
	"bytes"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// An examiner asks a session what a user who opens every view would.
type examiner struct {
	ctx     context.Context //nolint:containedctx // it lives only within one test
	session *Session
	answer  func(protocol.Request) ([]byte, error)
}

func newExaminer(ctx context.Context, options store.Options, data []byte) (*examiner, protocol.Recording, error) {
	e := &examiner{ctx: ctx, session: NewSession()}
	e.answer = func(request protocol.Request) ([]byte, error) { return e.session.Answer(ctx, request) }
	info, err := e.session.Open(ctx, protocol.Current, analysistest.Files(data), options)
	e.session.slots[protocol.Baseline] = e.session.slots[protocol.Current]
	return e, info, err
}

// ask returns the zero answer in place of an error, which damage may rightly cause.
func ask[A any](e *examiner, question protocol.Question[A]) (answer A) {
	if encoded, err := e.answer(protocol.NewRequest(question)); err == nil {
		if err := protocol.Unmarshal(encoded, &answer); err != nil {
			panic(err)
		}
	}
	return answer
}

func (e *examiner) askAll(info *protocol.Recording, selection protocol.Selection) {
	ask(e, protocol.Timeline{JVM: selection.JVM, Buckets: 50})
	ask(e, protocol.Findings{Selection: selection})
	ask(e, protocol.CheckFilter{Text: "duration > 1ms and stackTrace.", Caret: 30})
	ask(e, protocol.PreviewCopy{Selection: selection, Scrub: protocol.Scrub{Secrets: true, Paths: true, Patterns: []string{"a*e"}}})
	mentions := protocol.Mentions{JVMs: []protocol.JVMID{1}, Threads: []protocol.ThreadID{1, 2}}
	ask(e, protocol.PreviewReport{Selection: selection, Scrub: protocol.Scrub{Secrets: true}, Report: protocol.ReportSpec{Mentions: mentions}})
	ask(e, protocol.FindAnchors{Anchors: protocol.Anchors{JVMs: []protocol.JVMAnchor{{}}, Threads: []protocol.ThreadAnchor{{}}}})
	e.askTime(selection)
	e.askProfiles(selection)
	e.askThreads(info, selection)
	e.askEvents(info, selection)
	for _, view := range []string{"memory", "leaks", "io", "locks", "exceptions", "vm", "environment", "changes", "key"} {
		for _, block := range ask(e, protocol.PageLayout{JVM: selection.JVM, View: view}).Blocks {
			for _, id := range block.IDs {
				if leads := ask(e, protocol.PanelQuestion{Selection: selection, ID: id, Buckets: 20}).Leads; leads != nil && leads[0].Example != nil {
					ask(e, protocol.RowDetail{Event: *leads[0].Example})
				}
			}
		}
	}
}

func (e *examiner) askTime(selection protocol.Selection) {
	ask(e, protocol.Pools{Selection: selection})
	ask(e, protocol.StuckThreads{Selection: selection})
	ask(e, protocol.StartUp{Selection: selection})
	entries := ask(e, protocol.WorkingTime{Selection: selection}).Entries
	for _, entry := range entries[:min(len(entries), 2)] {
		ask(e, protocol.TimeDetail{Selection: selection, Entry: entry.Name})
	}
}

func (e *examiner) askProfiles(selection protocol.Selection) {
	ask(e, protocol.CodePackages{})
	ask(e, protocol.PrepareProfiles{MyCode: true})
	ask(e, protocol.Regressions{Selection: selection, Baseline: protocol.Comparison{Selection: selection, Outside: !selection.Range.IsAll()}})
	ask(e, protocol.FoldStack{Classes: []string{"java/lang/Object", "Stuck", "", "java/lang/Thread"}})
	for i, kind := range ask(e, protocol.ProfileKinds{JVM: selection.JVM}).Kinds {
		if kind.Events == 0 {
			continue
		}
		spec := protocol.ProfileSpec{Selection: selection, Kind: kind.ID, Leaf: true, Group: protocol.Grouping(i % 3)}
		spec.MyCode, spec.Restore = i%2 == 1, i%3 == 0
		ask(e, protocol.HeatMap{Spec: spec, Columns: 40})
		ask(e, protocol.ProfileThreads{Spec: spec})
		ask(e, protocol.ClassLines{Spec: spec, Classes: []string{"Stuck", "java.lang.Thread"}})
		ask(e, protocol.Flame{Spec: spec, Inverted: i%2 == 1, Search: protocol.Search{Text: "a"}})
		spec.Baseline = &protocol.Comparison{Selection: selection, Outside: true, By: protocol.Normalization(i % 3), Event: "jdk.ThreadPark"}
		if i%4 == 3 {
			spec.Selection.During = protocol.During{Event: "jdk.ThreadPark", Slowest: 0.5}
		}
		for _, row := range ask(e, protocol.MethodTable{Spec: spec, Order: protocol.ByLargestChange, Limit: 1}).Rows {
			spec.Transforms = []protocol.Transform{{Op: protocol.TransformOp(i % 6), Target: row.Symbol.Key}}
			ask(e, protocol.MethodDetail{Spec: spec, Key: row.Symbol.Key})
		}
	}
}

func (e *examiner) askThreads(info *protocol.Recording, selection protocol.Selection) {
	list, span := protocol.ThreadList{Selection: selection, Pools: true}, selection.Range.Or(info.Span())
	ask(e, protocol.Contention{Selection: selection})
	ask(e, protocol.LongestEvents{Selection: selection, PerType: 1})
	ask(e, protocol.EventLike{Selection: selection, Type: "jdk.ThreadPark"})
	for _, row := range ask(e, protocol.Lanes{List: list, Count: 4, Range: span, Buckets: 100}).Rows {
		ask(e, protocol.FindLane{List: list, Thread: row.Thread, Name: row.Name})
		ask(e, protocol.PoolThreads{List: list, Pool: row.Name})
		ask(e, protocol.StackChart{Selection: selection, Thread: row.Thread, Columns: 100, Restore: true, Search: "run"})
		ask(e, protocol.TimeSplit{Thread: row.Thread, Range: span})
		ask(e, protocol.EventAt{Selection: selection, Thread: row.Thread, At: span.From, Reach: 1e9})
		ask(e, protocol.EventAt{Selection: selection, Thread: row.Thread, At: span.From, Step: 1})
	}
}

func (e *examiner) askEvents(info *protocol.Recording, selection protocol.Selection) {
	ask(e, protocol.CountEvents{Selection: selection})
	for i, t := range info.Types {
		keys := ask(e, protocol.DescribeEvents{Selection: selection, Type: t.Name}).Keys
		if len(keys) == 0 {
			continue
		}
		path := keys[i%len(keys)].Name
		ask(e, protocol.Aggregate{
			Selection: selection, Events: []string{t.Name}, GroupBy: []string{path}, Histogram: path, Buckets: 10, Limit: 3,
			Measures: []protocol.Measure{{Op: protocol.OpSum, Path: "duration", PerSecond: true}, {Op: protocol.OpPercentile, Path: path, Percentile: 99}},
		})
		for _, ref := range ask(e, protocol.ListEvents{Selection: selection, Type: t.Name, SortBy: path, Count: 1}).Refs {
			ask(e, protocol.InspectEvent{Ref: ref})
			ask(e, protocol.PrintEvent{Ref: ref, JSON: i%2 == 0})
		}
	}
}

// exportAll returns each format's file, if it could be written.
func (e *examiner) exportAll(selection protocol.Selection) map[string][]byte {
	files := map[string][]byte{}
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		export := protocol.Export{Format: format, Selection: selection, StackDepth: 1, View: "gc", Scrub: protocol.Scrub{Secrets: true}}
		if format == "csv" {
			export.Events = []string{"jdk.ThreadPark"}
		}
		var file bytes.Buffer
		if e.session.Export(e.ctx, export, &file) == nil {
			files[format] = file.Bytes()
		}
	}
	return files
}

func TestTheExaminerAsksEveryQuestion(t *testing.T) {
	e, info, err := newExaminer(t.Context(), store.Options{}, fixture.Bytes(t, fixture.Stuck))
	if err != nil {
		t.Fatal(err)
	}
	answered, answer := map[string]bool{}, e.answer
	e.answer = func(request protocol.Request) ([]byte, error) {
		encoded, err := answer(request)
		answered[request.Name] = answered[request.Name] || err == nil
		return encoded, err
	}
	e.askAll(&info, protocol.Selection{})
	for _, h := range handlers {
		if !answered[h.question.Name()] {
			t.Errorf("%s was never answered", h.question.Name())
		}
	}
	if files := e.exportAll(protocol.Selection{}); len(files) != len(formats) {
		t.Errorf("only these were written: %v", slices.Sorted(maps.Keys(files)))
	}
}

// Each question is cancelled at ever later steps, and then asked again while its
// twin runs in the midst of it, as happens when a user drags a range.
func TestCancelledAndInterleavedQuestionsLeaveNoTrace(t *testing.T) {
	data := slices.Concat(fixture.Bytes(t, fixture.Stuck), fixture.Bytes(t, fixture.Shop21ZGC))
	calm, info, err := newExaminer(t.Context(), store.Options{}, data)
	busy, _, errBusy := newExaminer(t.Context(), store.Options{}, data)
	if err != nil || errBusy != nil {
		t.Fatal(err, errBusy)
	}
	random, answer := rand.New(rand.NewPCG(1, 2)), calm.answer
	atStep := func(ctx context.Context, left int, act func()) context.Context {
		return pace.With(ctx, func(bool) {
			left--
			if left == 0 {
				act()
			}
		})
	}
	calm.answer = func(request protocol.Request) ([]byte, error) {
		want, wantErr := answer(request)
		check := func(how string, got []byte, err error) {
			if !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) {
				t.Errorf("%s %q differs %s: %v", request.Name, request.Body, how, err)
			}
		}
		for step, cancelled := 1, true; cancelled && step < 100; step += 1 + step/16 {
			ctx, cancel := context.WithCancel(t.Context())
			_, _ = busy.session.Answer(atStep(ctx, step, cancel), request) // the page drops this answer
			cancelled = ctx.Err() != nil
			cancel()
		}
		got, err := busy.session.Answer(atStep(t.Context(), 1+random.IntN(1<<random.IntN(6)), func() {
			twin, err := busy.answer(request)
			check("in the midst of its twin", twin, err)
		}), request)
		check("after a cancelled one", got, err)
		return want, wantErr
	}
	for jvm := range info.JVMs {
		calm.askAll(&info, protocol.Selection{JVM: protocol.JVMID(jvm + 1)})
	}
}
