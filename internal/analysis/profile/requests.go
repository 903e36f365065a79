package profile

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Requests is how many requests a selection served, and on which threads.
type Requests struct {
	Count    int64  // zero if they cannot be counted
	Obstacle string // why not; it follows "as"
	// Covered is the share of the serving threads' working time that lies within the requests' own events.
	Covered float64

	pools   *threadPools
	serving map[*threadPool]bool
}

// Serves reports whether a thread is of a pool that serves the requests.
func (r *Requests) Serves(thread protocol.ThreadID) bool {
	return r.Count > 0 && r.serving[r.pools.of(thread)]
}

// A threadPool is the threads whose names differ only in their numbers.
type threadPool struct {
	working, idle protocol.Nanos
	byKind        map[origin.EntryKind]protocol.Nanos // of the time in the application's entry points
	turns         int64                               // recorded waits for the next task
}

type threadPools struct {
	rec      *store.Recording
	byName   map[string]*threadPool
	byThread []*threadPool
}

func (p *threadPools) of(thread protocol.ThreadID) *threadPool {
	p.byThread = grown(p.byThread, int(thread)+1)
	if p.byThread[thread] == nil {
		name := javaname.Pool(p.rec.Threads.At(thread).Name)
		if p.byName[name] == nil {
			p.byName[name] = &threadPool{byKind: map[origin.EntryKind]protocol.Nanos{}}
		}
		p.byThread[thread] = p.byName[name]
	}
	return p.byThread[thread]
}

func (p *threadPool) add(s *threadtime.Slice) {
	switch {
	case !s.Idle:
		p.working += s.Weight
		if !s.Entry.Place.IsZero() {
			p.byKind[s.Entry.Kind] += s.Weight
		}
	case s.BetweenTasks && s.Evidence == threadtime.Measured:
		p.idle, p.turns = p.idle+s.Weight, p.turns+1
	}
}

// CountRequests counts the events of a type or, without one, the turns of the workers that serve requests.
// It follows a spec's range, JVM and threads.
func CountRequests(ctx context.Context, rec *store.Recording, spec protocol.ProfileSpec, eventType string) (*Requests, error) {
	r := &Requests{pools: &threadPools{rec: rec, byName: map[string]*threadPool{}}, serving: map[*threadPool]bool{}}
	spec = protocol.ProfileSpec{Selection: protocol.ThreadScope.Narrow(spec.Selection), Outside: spec.Outside, Idle: true}
	w := weigher{rec: rec, spec: spec}
	err := w.eachSlice(ctx, func(b *Weighed) {
		for i := range b.slices {
			r.pools.of(b.slices[i].Thread).add(&b.slices[i])
		}
	})
	if err != nil {
		return nil, err
	}
	if eventType != "" {
		return r, r.countEvents(ctx, &w, eventType)
	}
	settings, err := rec.Settings(ctx, protocol.Selection{JVM: spec.Selection.JVM})
	r.countTurns(max(settings.Span("jdk.ThreadPark", "threshold"), settings.Span("jdk.JavaMonitorWait", "threshold")))
	return r, err
}

// countTurns takes each recorded wait of a worker for the end of one request. That holds only while the
// workers are mostly idle, and for long: a busy one takes its next task at once, which leaves no trace.
func (r *Requests) countTurns(threshold protocol.Nanos) {
	const leastWait = 4 // times the threshold, on average
	for _, kinds := range [][]origin.EntryKind{{origin.Request, origin.Listener}, {origin.Task}} {
		for _, pool := range r.pools.byName {
			if pool.servesMostly(kinds) {
				r.serving[pool] = true
			}
		}
		if len(r.serving) > 0 {
			break
		}
	}
	var turns int64
	for pool := range r.serving {
		if pool.idle < pool.working || pool.idle < pool.turns*leastWait*threshold {
			r.Obstacle = "the workers go from one request to the next without a recorded wait"
			return
		}
		turns += pool.turns
	}
	r.Count = turns
	if turns == 0 {
		r.Obstacle = "no pool of workers was seen to serve any"
	}
}

func (p *threadPool) servesMostly(kinds []origin.EntryKind) bool {
	var served, all protocol.Nanos
	for _, kind := range kinds {
		served += p.byKind[kind]
	}
	for kind, time := range p.byKind {
		if kind != origin.Truncated {
			all += time
		}
	}
	return 2*served > all
}

func (r *Requests) countEvents(ctx context.Context, w *weigher, eventType string) error {
	scope := store.Scope{Selection: w.spec.Selection, Types: []string{eventType}}
	scope.Selection.Range = protocol.Range{}
	var inside, working protocol.Nanos
	err := w.rec.Scan(ctx, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if time := w.selectedTime(b.ThreadAt(row), b.Start[row], b.End(row)); time != excluded {
				r.Count, inside = r.Count+1, inside+time
				r.serving[r.pools.of(b.ThreadAt(row))] = true
			}
		}
		return nil
	})
	for pool := range r.serving {
		working += pool.working
	}
	r.Covered = float64(inside) / float64(max(working, 1))
	if r.Count == 0 {
		r.Obstacle = "there are no " + eventType + " events"
	}
	return err
}
