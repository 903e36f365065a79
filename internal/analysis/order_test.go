package analysis

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A task is a question or an export, which any session can be given.
type task struct {
	kind, detail string
	run          func(context.Context, *Session) ([]byte, error)
	want         []byte
	wantErr      error
}

// tasksFor returns what the examiner asks, each handler's plainest question and each
// format's export, with the results from a session that is given them in that order.
func tasksFor(e *examiner, info *protocol.Recording, selection protocol.Selection) (tasks []task) {
	do := func(one task) ([]byte, error) {
		one.want, one.wantErr = one.run(e.ctx, e.session)
		tasks = append(tasks, one)
		return one.want, one.wantErr
	}
	e.answer = func(request protocol.Request) ([]byte, error) {
		answer := func(ctx context.Context, s *Session) ([]byte, error) { return s.Answer(ctx, request) }
		return do(task{kind: request.Name, detail: fmt.Sprintf("%q", request.Body), run: answer})
	}
	e.askAll(info, selection)
	for _, h := range handlers {
		question := reflect.New(h.question).Elem()
		if field := question.FieldByName("Selection"); field.IsValid() {
			field.Set(reflect.ValueOf(selection))
		}
		_, _ = e.answer(protocol.Request{Name: h.question.Name(), Body: protocol.Marshal(question.Interface())})
	}
	for _, format := range Formats() {
		export := protocol.Export{Format: format, Selection: selection, StackDepth: 1, View: "gc", Events: []string{"jdk.ThreadPark"}}
		_, _ = do(task{kind: format, run: func(ctx context.Context, s *Session) ([]byte, error) {
			var file bytes.Buffer
			err := s.Export(ctx, export, &file)
			return file.Bytes(), err
		}})
	}
	return tasks
}

// someOfEachKind shuffles tasks, and keeps few enough for a quick test.
func someOfEachKind(random *rand.Rand, tasks []task) []task {
	const most = 40
	random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	seen := map[string]int{}
	return slices.DeleteFunc(tasks, func(one task) bool {
		seen[one.kind]++
		return seen[one.kind] > most
	})
}

// interleave runs a few tasks at a time, and switches between them at random steps.
func interleave(t *testing.T, random *rand.Rand, session *Session, tasks []task) {
	const atOnce = 3
	var running []func() (struct{}, bool)
	for len(tasks) > 0 || len(running) > 0 {
		for ; len(tasks) > 0 && len(running) < atOnce; tasks = tasks[1:] {
			one := tasks[0]
			resume, _ := iter.Pull(func(yield func(struct{}) bool) {
				ctx := pace.With(t.Context(), func(now bool) {
					if now || random.IntN(4) == 0 {
						yield(struct{}{})
					}
				})
				got, err := one.run(ctx, session)
				if !bytes.Equal(withoutMarkNumbers(got), withoutMarkNumbers(one.want)) || fmt.Sprint(err) != fmt.Sprint(one.wantErr) {
					t.Errorf("%s %s depends on what was asked before (%v): %s", one.kind, one.detail, err, firstDifference(got, one.want))
				}
			})
			running = append(running, resume)
		}
		i := random.IntN(len(running))
		if _, goesOn := running[i](); !goesOn {
			running = slices.Delete(running, i, i+1)
		}
	}
}

// withoutMarkNumbers zeroes the invisible numbers of masked secrets, which go by the order in which they were shown.
func withoutMarkNumbers(answer []byte) []byte {
	for digit := '\ufe01'; digit <= '\ufe07'; digit++ {
		answer = bytes.ReplaceAll(answer, []byte(string(digit)), []byte("\ufe00"))
	}
	return answer
}

func firstDifference(got, want []byte) string {
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	around := func(data []byte) []byte { return data[max(at-60, 0):min(at+60, len(data))] }
	return fmt.Sprintf("at byte %d it has %q, not %q", at, around(got), around(want))
}

func TestNoAnswerDependsOnWhatWasAskedBefore(t *testing.T) {
	data := slices.Concat(fixture.Bytes(t, fixture.Stuck), fixture.Bytes(t, fixture.Shop25))
	calm, info, err := newExaminer(t.Context(), store.Options{}, data)
	if err != nil {
		t.Fatal(err)
	}
	var tasks []task
	for jvm := range info.JVMs {
		tasks = append(tasks, tasksFor(calm, &info, protocol.Selection{JVM: protocol.JVMID(jvm + 1)})...)
	}
	// Half of the file is too little for the chunks, and for the columns and memos of a few questions.
	busy, _, err := newExaminer(t.Context(), store.Options{CacheBudget: int64(len(data) / 2)}, data)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(5, 6))
	for batch := range slices.Chunk(someOfEachKind(random, tasks), 8) {
		interleave(t, random, busy.session, batch) // memos are dropped only while no question runs
	}
}
