package profile

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Creating an Error writes up to three events on its thread, in this order: a JavaExceptionThrow from
// the constructor of Throwable, then a JavaErrorThrow and another JavaExceptionThrow from that of Error.
// The first one counts. But JDK 25 throttles it, and not the JavaErrorThrow, which then counts in its place.

const (
	exceptionThrow = "jdk.JavaExceptionThrow"
	errorThrow     = "jdk.JavaErrorThrow"
)

func fromErrorConstructor(stacks *store.Stacks, stack store.StackID) bool {
	top := &stacks.Methods[stacks.Node(stack).Method]
	return top.Name == "<init>" && top.Class == "java/lang/Error"
}

// countErrorsOnce drops the second JavaExceptionThrow of each Error.
func (w *weigher) countErrorsOnce(b *Weighed) error {
	b.exclude(func(row int32) bool { return fromErrorConstructor(&w.rec.Stacks, b.StackAt(row)) })
	return nil
}

// keepUncountedErrors drops each JavaErrorThrow whose JavaExceptionThrow was recorded.
func (w *weigher) keepUncountedErrors(ctx context.Context, jvm protocol.JVMID) (adjuster, error) {
	type key struct{ jvm protocol.JVMID }
	counted, err := store.Remember(ctx, w.rec, key{jvm}, func(ctx context.Context) (map[protocol.EventRef]bool, error) {
		return countedErrors(ctx, w.rec, jvm)
	})
	return func(b *Weighed) error {
		b.exclude(func(row int32) bool { return counted[b.Ref(row)] })
		return nil
	}, err
}

type creation struct {
	at      protocol.Nanos
	ref     protocol.EventRef
	thread  protocol.ThreadID
	class   store.LabelID
	isError bool
}

// countedErrors finds the errors that directly follow an exception of their class on their thread.
func countedErrors(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) (map[protocol.EventRef]bool, error) {
	var all []creation
	errorClasses := map[store.LabelID]bool{}
	for _, name := range []string{errorThrow, exceptionThrow} {
		isError := name == errorThrow
		scope := store.Scope{Selection: protocol.Selection{JVM: jvm}, Types: []string{name}, Stacks: !isError, Labels: []string{"thrownClass"}}
		err := rec.Scan(ctx, scope, func(b *store.Batch) error {
			classes := b.Labels("thrownClass")
			for _, row := range b.Rows {
				if classes != nil && (isError || errorClasses[classes[row]] && !fromErrorConstructor(&rec.Stacks, b.StackAt(row))) {
					errorClasses[classes[row]] = true
					all = append(all, creation{b.Start[row], b.Ref(row), b.ThreadAt(row), classes[row], isError})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Reverse(all) // so that of two at one moment, the exception comes first
	slices.SortStableFunc(all, func(a, b creation) int { return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(a.at, b.at)) })
	counted := map[protocol.EventRef]bool{}
	for i := 1; i < len(all); i++ {
		if this, before := &all[i], &all[i-1]; this.isError && !before.isError && before.thread == this.thread && before.class == this.class {
			counted[this.ref] = true
		}
	}
	return counted, nil
}
