package profile

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A truncated stack has lost its outer frames. If its outermost few are found in the other
// stacks of its thread's pool, and are reached in the same way in all of them, that way
// is taken for the lost frames. A stack that was put back can show the way for a deeper one.

const (
	overlap    = 4 // frames that must agree
	mostRounds = 6
)

type threadStack struct {
	thread protocol.ThreadID
	stack  store.StackID
}

// restoredStacks has the whole stack for each truncated one that could be put back.
type restoredStacks map[threadStack]store.StackID

func (r restoredStacks) of(thread protocol.ThreadID, stack store.StackID) (whole store.StackID, restored bool) {
	whole, restored = r[threadStack{thread, stack}]
	return cmp.Or(whole, stack), restored
}

// Restorer returns a function that puts a truncated stack of a built-in kind back, if it can.
func Restorer(ctx context.Context, rec *store.Recording, kind string) (func(protocol.ThreadID, store.StackID) (store.StackID, bool), error) {
	restored, err := restoredStacksOf(ctx, rec, builtIn(kind))
	return restored.of, err
}

// restoredStacksOf looks at all of a recording, so that a stack has the same callers in every selection.
func restoredStacksOf(ctx context.Context, rec *store.Recording, k *kind) (restoredStacks, error) {
	type key struct{ kind string }
	return store.Remember(ctx, rec, key{k.id}, func(ctx context.Context) (restoredStacks, error) {
		seen := map[threadStack]bool{}
		for _, evidence := range slices.Compact([]*kind{builtIn("cpu"), k}) {
			w := weigher{rec: rec, spec: protocol.ProfileSpec{Idle: true}, folds: true}
			err := w.each(ctx, evidence, func(b *Weighed) {
				for _, row := range b.Rows {
					seen[threadStack{b.ThreadAt(row), b.StackAt(row)}] = true
				}
			})
			if err != nil {
				return nil, err
			}
		}
		return restoreByPool(ctx, rec, seen)
	})
}

func restoreByPool(ctx context.Context, rec *store.Recording, seen map[threadStack]bool) (restoredStacks, error) {
	type pool struct {
		jvm  protocol.JVMID
		name string
	}
	byPool, poolOf := map[pool]map[store.StackID]store.StackID{}, map[protocol.ThreadID]pool{}
	for at := range seen {
		p, known := poolOf[at.thread]
		if !known {
			thread := rec.Threads.At(at.thread)
			p = pool{thread.JVM, javaname.Pool(thread.Name)}
			poolOf[at.thread] = p
		}
		if byPool[p] == nil {
			byPool[p] = map[store.StackID]store.StackID{}
		}
		byPool[p][at.stack] = at.stack
	}
	for _, stacks := range byPool {
		for round, changed := 0, true; changed && round < mostRounds; round++ {
			var err error
			changed, err = restoreOnce(ctx, &rec.Stacks, stacks)
			if err != nil {
				return nil, err
			}
		}
	}
	restored := restoredStacks{}
	for at := range seen {
		if whole := byPool[poolOf[at.thread]][at.stack]; whole != at.stack {
			restored[at] = whole
		}
	}
	return restored, nil
}

// A way is the frames that lead to some others, root first. It starts with
// store.TruncatedMethod if only its end is known.
type way struct {
	methods   []store.MethodID
	ambiguous bool
}

// agree takes in another sighting of the way, and keeps the fuller one.
func (w *way) agree(methods []store.MethodID) {
	fuller, other := w.methods, methods
	if isCut(fuller) && (!isCut(other) || len(other) > len(fuller)) {
		fuller, other = slices.Clone(other), fuller
	}
	if isCut(other) && len(other)-1 <= len(fuller) {
		w.ambiguous = w.ambiguous || !slices.Equal(other[1:], fuller[len(fuller)-len(other)+1:])
	} else {
		w.ambiguous = w.ambiguous || !slices.Equal(other, fuller)
	}
	w.methods = fuller
}

func isCut(methods []store.MethodID) bool {
	return len(methods) > 0 && methods[0] == store.TruncatedMethod
}

// restoreOnce replaces the values of stacks that it can put back, and reports whether there were any.
func restoreOnce(ctx context.Context, tree *store.Stacks, stacks map[store.StackID]store.StackID) (changed bool, err error) {
	type head = [overlap]store.MethodID
	ways, heads := map[head]*way{}, map[store.StackID]head{}
	var methods []store.MethodID
	for recorded, stack := range stacks {
		methods = appendMethods(methods[:0], tree, stack)
		if isCut(methods) && len(methods) > overlap {
			heads[recorded] = head(methods[1:])
			ways[heads[recorded]] = &way{methods: []store.MethodID{store.TruncatedMethod}}
		}
	}
	if len(heads) == 0 {
		return false, nil
	}
	for _, stack := range stacks {
		methods = appendMethods(methods[:0], tree, stack)
		for i := 0; i+overlap <= len(methods); i++ {
			if w := ways[head(methods[i:])]; w != nil && !w.ambiguous {
				w.agree(methods[:i])
			}
		}
		if err := pace.Step(ctx); err != nil {
			return false, err
		}
	}
	for recorded, outermost := range heads {
		if w := ways[outermost]; !w.ambiguous && !isCut(w.methods) && len(w.methods) > 0 {
			stacks[recorded], changed = join(tree, w.methods, recorded), true
		}
	}
	return changed, nil
}

func appendMethods(methods []store.MethodID, tree *store.Stacks, stack store.StackID) []store.MethodID {
	for id := stack; id != store.NoStack; id = tree.Node(id).Parent {
		methods = append(methods, tree.Node(id).Method)
	}
	slices.Reverse(methods)
	return methods
}

// join puts a truncated stack under callers, whose lines and frame types are unknown.
func join(tree *store.Stacks, callers []store.MethodID, truncated store.StackID) (whole store.StackID) {
	for _, method := range callers {
		whole = tree.AddFrame(whole, method, 0, protocol.UnknownFrame)
	}
	var kept []store.Node
	for id := truncated; tree.Node(id).Parent != store.NoStack; id = tree.Node(id).Parent {
		kept = append(kept, tree.Node(id))
	}
	for _, node := range slices.Backward(kept) {
		whole = tree.AddFrame(whole, node.Method, node.Line(), node.Kind())
	}
	return whole
}
