// Package findings tells what is wrong in a recording. The rules come in families,
// a package each; package rule runs and ranks them, and docs/findings.md gives their thresholds.
package findings

import (
	"context"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/application"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/cpu"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/gc"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/machine"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/memory"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/recorder"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/vm"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/waiting"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// families run in this order, so those that find what ends a process, or are quick, come first.
var families = [][]rule.Rule{
	memory.Rules,
	gc.Rules,
	vm.Rules,
	machine.Rules,
	waiting.Rules,
	cpu.Rules,
	application.Rules,
	recorder.Rules,
}

// List answers the question for findings.
func List(ctx context.Context, open store.Slots, q protocol.Findings) (protocol.FindingList, error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return protocol.FindingList{}, err
	}
	deadline := time.Now().Add(time.Duration(q.Patience))
	return find(ctx, rec, q.Selection, func(done int, latest []rule.Result) bool {
		return q.Families > 0 && done >= q.Families && (!time.Now().Before(deadline) || slices.ContainsFunc(latest, rule.Result.IsFault))
	})
}

// Find runs every rule on one JVM of a recording.
func Find(ctx context.Context, rec *store.Recording, selection protocol.Selection) (protocol.FindingList, error) {
	return find(ctx, rec, selection, func(int, []rule.Result) bool { return false })
}

// find asks isEnough after each family.
func find(ctx context.Context, rec *store.Recording, selection protocol.Selection, isEnough func(done int, latest []rule.Result) bool) (protocol.FindingList, error) {
	runner := rule.NewRunner(rec, selection)
	var results []rule.Result
	done := 0
	for done < len(families) {
		family, err := resultsOf(ctx, rec, runner, done)
		if err != nil {
			return protocol.FindingList{}, err
		}
		results, done = append(results, family...), done+1
		if isEnough(done, family) {
			break
		}
	}
	list := runner.List(results)
	list.Families, list.Pending = done, len(slices.Concat(families[done:]...))
	return list, nil
}

func resultsOf(ctx context.Context, rec *store.Recording, runner *rule.Runner, family int) ([]rule.Result, error) {
	type key struct {
		family    int
		selection string
	}
	return store.Remember(ctx, rec, key{family, string(protocol.Marshal(runner.Selection()))}, func(ctx context.Context) ([]rule.Result, error) {
		return runner.Run(ctx, families[family])
	})
}
