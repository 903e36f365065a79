package threaddump

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Deadlock is threads that wait for each other, as a thread dump reports them.
type Deadlock struct {
	Threads     []Waiter
	First, Last protocol.Nanos    // the dumps that show it
	Dump        protocol.EventRef // the first of them
}

// A Waiter is one thread of a deadlock.
type Waiter struct {
	Name, Lock, Holder string // Lock is a class
	Site               string // the application's innermost method, or else the top one
}

// Deadlocks returns each deadlock once, from the dumps up to the end of the
// selection's range: a deadlock does not end.
func Deadlocks(ctx context.Context, rec *store.Recording, selection protocol.Selection) ([]Deadlock, error) {
	var all []Deadlock
	_, to := selection.Range.Bounds()
	scope := store.Scope{Selection: protocol.Selection{JVM: rec.OneJVM(selection).JVM}, Types: []string{"jdk.ThreadDump"}}
	err := rec.Scan(ctx, scope, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		slices.SortFunc(b.Rows, func(x, y int32) int { return cmp.Compare(b.Start[x], b.Start[y]) })
		for _, row := range b.Rows {
			if b.Start[row] >= to {
				break
			}
			for _, threads := range parseDeadlocks(events.At(int(row)).Field("result").Text()) {
				known := slices.IndexFunc(all, func(d Deadlock) bool { return slices.Contains(threads, d.Threads[0]) })
				if known >= 0 {
					all[known].Last = b.Start[row]
				} else {
					all = append(all, Deadlock{Threads: threads, First: b.Start[row], Last: b.Start[row], Dump: b.Ref(row)})
				}
			}
		}
		return nil
	})
	return all, err
}

// parseDeadlocks reads the reports that HotSpot appends to a thread dump. Each has at least one thread.
func parseDeadlocks(dump string) (deadlocks [][]Waiter) {
	for _, report := range strings.Split(dump, deadlockHeading)[1:] {
		summary, stacks, _ := strings.Cut(strings.ReplaceAll(report, "\r", ""), "\nJava stack information")
		// Threads can share a name, so the two lists are matched by their order.
		traces := strings.Split(stacks, "\n\"")[1:]
		var threads []Waiter
		for i, entry := range strings.Split(summary, "\n\"")[1:] {
			name, wait, _ := strings.Cut(entry+"\n", "\":\n")
			thread := Waiter{
				Name: strings.Clone(name), Holder: strings.Clone(between(wait, "held by \"", "\"\n")),
				Lock: javaname.Class(cmp.Or(between(wait, ", a ", ")"), between(wait, "(a ", ")"))),
			}
			if i < len(traces) {
				thread.Site = siteOfTrace(traces[i])
			}
			threads = append(threads, thread)
		}
		if threads != nil {
			deadlocks = append(deadlocks, threads)
		}
	}
	return deadlocks
}

// siteOfTrace returns a copy, so that a name does not keep its whole dump alive.
func siteOfTrace(trace string) (top string) {
	for line := range strings.Lines(trace) {
		method := strings.Clone(between(line, "\tat ", "("))
		if method != "" && !javaname.IsPlatform(method) {
			return method
		}
		top = cmp.Or(top, method)
	}
	return top
}
