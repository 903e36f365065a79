package store_test

import (
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestStacksAndPathsThatShareFramesAreAsRecorded(t *testing.T) {
	rec := analysistest.Open(t, fixture.Chunks)[0]
	var path store.Path
	var frames, shared int
	err := rec.Scan(t.Context(), store.Scope{Types: []string{"jdk.ExecutionSample", "jdk.ObjectAllocationInNewTLAB"}, Stacks: true}, func(b *store.Batch) error {
		events, err := b.Events()
		for i := 0; i < len(b.Rows) && err == nil; i++ {
			var recorded, got []store.MethodID
			stack := events.At(int(b.Rows[i])).Field("stackTrace")
			for frame := range stack.Field("frames").Items() {
				recorded = append(recorded, events.MethodOf(frame.Field("method")))
			}
			if stack.Field("truncated").Bool() {
				recorded = append(recorded, store.TruncatedMethod)
			}
			shared += path.MoveTo(&rec.Stacks, b.StackAt(b.Rows[i]))
			for _, id := range slices.Backward(path.IDs) {
				got = append(got, rec.Stacks.Node(id).Method)
			}
			if !slices.Equal(got, recorded) || rec.Stacks.IsTruncated(b.StackAt(b.Rows[i])) != stack.Field("truncated").Bool() {
				t.Fatalf("a stack of the methods %v became %v", recorded, got)
			}
			frames += len(got)
		}
		return err
	})
	if err != nil || shared == 0 || shared == frames {
		t.Errorf("%d of %d frames were shared: %v", shared, frames, err)
	}
}
