// Package timeparts puts thread time into the terms that all views share: the state
// that gives it a colour, the words for it, and its course over time.
package timeparts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// State returns the state in which an activity is drawn.
func State(a *threadtime.Activity) protocol.State {
	if a.Idle {
		return protocol.Idle
	}
	switch a.State {
	case threadtime.Running:
		return protocol.Running
	case threadtime.Native:
		return protocol.InNative
	case threadtime.GCPause:
		return protocol.GCPause
	case threadtime.Safepoint:
		return protocol.Safepoint
	case threadtime.AllocationStall:
		return protocol.AllocationStall
	case threadtime.Monitor, threadtime.Lock, threadtime.ClassLoading:
		return protocol.Blocked
	case threadtime.Pool:
		return protocol.PoolWait
	case threadtime.SocketRead, threadtime.SocketWrite, threadtime.Connect, threadtime.Reply:
		return protocol.SocketIO
	case threadtime.File:
		return protocol.FileIO
	case threadtime.OtherThreads:
		return protocol.OtherThreads
	case threadtime.Sleep:
		return protocol.Sleeping
	default:
		return protocol.Waiting
	}
}

// Describe returns the part that an activity's time goes to, without its shade.
func Describe(a *threadtime.Activity) protocol.TimePart {
	part := protocol.TimePart{Name: a.Part(), Phrase: phrase(a), State: State(a), Dependency: a.State.IsWait() && !a.Idle}
	if part.State == protocol.InNative { // a library is one part, in Java and in native code
		part.State = protocol.Running
	}
	return part
}

// Code puts a name from the recording in backquotes.
func Code(name string) string { return "`" + strings.ReplaceAll(name, "`", "'") + "`" }

func phrase(a *threadtime.Activity) string {
	switch {
	case a.Idle && a.BetweenTasks:
		return "idle, waiting for a task"
	case a.Idle:
		return "idle, " + a.State.String()
	case a.State == threadtime.GCPause:
		return "stopped for garbage collection"
	case a.State == threadtime.Safepoint:
		return "stopped at a safepoint"
	case a.State == threadtime.AllocationStall:
		return "waiting for the collector to free memory"
	case a.State.IsWait():
		return waitPhrase(a.Dependency)
	case a.Owner.Kind == origin.Application:
		return "running the application’s own code"
	default:
		return "running in " + Code(a.Owner.Name)
	}
}

func waitPhrase(d threadtime.Dependency) string {
	text := d.Kind.String()
	switch d.Kind {
	case threadtime.Monitor, threadtime.Lock, threadtime.Pool, threadtime.SocketRead, threadtime.File:
		text = "waiting for a " + d.Noun()
		if d.Target != "" || d.Library != "" {
			text = "waiting for the " + d.Noun()
		}
	}
	if d.Target != "" {
		text += " " + Code(d.Target)
	}
	switch {
	case !d.Place.IsZero():
		return text + " in " + Code(d.Place.Short())
	case d.Library != "" && d.Target == "":
		return text + " in " + Code(d.Library)
	default:
		return text
	}
}

// Spent returns a slice's time as an amount.
func Spent(s *threadtime.Slice) protocol.Spent {
	if s.Evidence != threadtime.Measured {
		return protocol.Spent{Time: s.Weight}
	}
	return protocol.Spent{Time: s.Weight, Measured: s.Weight, Waits: 1, WaitTime: s.Length}
}

// Compare orders parts by their time, the largest first. Waiting for other threads
// comes last: it must not outrank the work that it waits for.
func Compare(a, b protocol.PartTime) int {
	return cmp.Or(cmp.Compare(rank(&b), rank(&a)), cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name))
}

func rank(part *protocol.PartTime) protocol.Nanos {
	if part.State == protocol.OtherThreads {
		return 0
	}
	return part.Time
}

// Shades has the shade of each part, by name.
type Shades map[string]int

// ShadesOf numbers the parts of each state by their time in the whole recording, so that a part keeps its colour.
func ShadesOf(ctx context.Context, rec *store.Recording) (Shades, error) {
	type key struct{}
	return store.Remember(ctx, rec, key{}, func(ctx context.Context) (Shades, error) {
		var tally Tally
		err := threadtime.Working.Walk(ctx, rec, protocol.Selection{}, func(s *threadtime.Slice) { tally.Add(s) })
		shades := Shades{}
		next := [protocol.States]int{protocol.Running: 1}
		for _, part := range tally.Ranked(nil) {
			if part.Name != ownCode {
				shades[part.Name] = next[part.State]
				next[part.State]++
			}
		}
		return shades, err
	})
}

var ownCode = (&threadtime.Activity{Owner: origin.Owner{Kind: origin.Application}}).Part()

// A Tally adds up slices by part. Its zero value is ready.
type Tally struct {
	Parts []protocol.PartTime // in the order in which they were met

	byActivity map[*threadtime.Activity]int
	byName     map[[2]string]int
}

// Index returns the place of an activity's part in Parts. Idle waits are parts of their own.
func (t *Tally) Index(a *threadtime.Activity) int {
	index, known := t.byActivity[a]
	if known {
		return index
	}
	// A key keeps its window of slices in memory, so only the latest are kept.
	const mostActivities = 1 << 16
	if t.byName == nil {
		t.byName = map[[2]string]int{}
	}
	if t.byActivity == nil || len(t.byActivity) >= mostActivities {
		t.byActivity = map[*threadtime.Activity]int{}
	}
	name := [2]string{a.Part()}
	if a.Idle {
		name = [2]string{1: phrase(a)}
	}
	index, known = t.byName[name]
	if !known {
		index = len(t.Parts)
		t.byName[name] = index
		t.Parts = append(t.Parts, protocol.PartTime{TimePart: Describe(a)})
	}
	t.byActivity[a] = index
	return index
}

// Add adds a slice to its part, and returns the place of that.
func (t *Tally) Add(s *threadtime.Slice) int {
	index := t.Index(s.Activity)
	t.Parts[index].Add(Spent(s))
	return index
}

// Ranked returns the parts in the order of [Compare], with their shades.
func (t *Tally) Ranked(shades Shades) []protocol.PartTime {
	parts := slices.Clone(t.Parts)
	for i := range parts {
		if parts[i].State != protocol.Idle {
			parts[i].Shade = shades[parts[i].Name]
		}
	}
	slices.SortStableFunc(parts, Compare)
	return parts
}
