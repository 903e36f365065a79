package store_test

import (
	"context"
	"errors"
	"iter"
	"strconv"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/pace"
)

func emptyRecording(t *testing.T, budget int64) *store.Recording {
	c := jfrwrite.New()
	c.DeclareJava()
	return analysistest.OpenBytes(t, store.Options{CacheBudget: budget}, c.Bytes())
}

func TestMemosKeepWithinTheBudgetHoweverTheyHoldMemory(t *testing.T) {
	type row struct{ name string }
	type table struct {
		numbers []int64
		rows    []*row
		byName  map[string]int
		rec     *store.Recording
	}
	// Each takes about 400 KB, and memos may have 1 MB.
	for name, fill := range map[string]func(*table){
		"numbers": func(into *table) { into.numbers = make([]int64, 50_000) },
		"pointers": func(into *table) {
			for i := range 12_000 {
				into.rows = append(into.rows, &row{strconv.Itoa(1e7 + i)})
			}
		},
		"a map": func(into *table) {
			for i := range 7_000 {
				into.byName[strconv.Itoa(1e7+i)] = i
			}
		},
	} {
		rec := emptyRecording(t, 2<<20)
		isKept := func(key int) (kept bool) {
			defer store.Slots{rec}.BeginQuestion()()
			kept = true
			memo := store.Memo(rec, key, func() *table {
				kept = false
				return &table{byName: map[string]int{}, rec: rec}
			})
			if !kept {
				fill(memo)
			}
			return kept
		}
		for key := range 3 {
			isKept(key)
		}
		if !isKept(2) || !isKept(1) || isKept(0) {
			t.Errorf("%s: the latest two memos should be kept, and no more", name)
		}
	}
}

func TestQuestionsShareTheWorkOfAMemoButNotItsFailure(t *testing.T) {
	rec, computed, failure := emptyRecording(t, 0), 0, errors.New("unreadable")
	compute := func(ctx context.Context) (int, error) {
		computed++
		for range 100 {
			_ = pace.Step(ctx)
		}
		if computed == 1 {
			return 0, failure
		}
		return 7, nil
	}
	var answers []int
	var questions []func() (struct{}, bool)
	for range 3 {
		resume, _ := iter.Pull(func(yield func(struct{}) bool) {
			answer, _ := store.Remember(pace.With(t.Context(), func(bool) { yield(struct{}{}) }), rec, "key", compute)
			answers = append(answers, answer)
		})
		questions = append(questions, resume)
	}
	for len(answers) < len(questions) {
		for _, resume := range questions {
			resume()
		}
	}
	if computed != 2 || answers[0] != 0 || answers[1] != 7 || answers[2] != 7 {
		t.Errorf("worked out %d times, with the answers %v", computed, answers)
	}
}
