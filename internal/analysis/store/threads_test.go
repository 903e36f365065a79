package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestARenamedThreadIsOneThreadWithTheNameOfItsTime(t *testing.T) {
	names := []string{"idle", "GET /cart", "idle", "GET /pay"}
	var files [][]byte
	for i, name := range names {
		c := jfrwrite.New()
		c.Start, c.StartTicks = c.Start.Add(time.Duration(i)*c.Duration), int64(i)*10e9
		c.DeclareJava()
		c.Sample(c.StartTicks, name, "A.run") // the first thread of a chunk has the Java id 1
		files = append(files, c.Bytes())
	}
	for _, budget := range []int64{0, 1} {
		rec := analysistest.OpenBytes(t, store.Options{CacheBudget: budget}, files...)
		seen := func(selection protocol.Selection) (seen []string) {
			err := rec.Scan(t.Context(), store.Scope{Selection: selection, Types: []string{"jdk.ExecutionSample"}}, func(b *store.Batch) error {
				seen = append(seen, b.ThreadName(b.Thread[0]))
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
			return seen
		}
		for _, name := range slices.Backward(names) {
			want := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other != name })
			if got := seen(protocol.Selection{ThreadNames: []string{name}}); !slices.Equal(got, want) {
				t.Errorf("the name %q selects events on %q", name, got)
			}
		}
		if got := seen(protocol.Selection{Threads: []protocol.ThreadID{1}}); !slices.Equal(got, names) || rec.Threads.Len() != 2 {
			t.Errorf("the one thread of %d has events as %q", rec.Threads.Len()-1, got)
		}
		var all []string
		for _, name := range rec.ThreadNames() {
			all = append(all, name)
		}
		if rec.ThreadNameAt(1, 15e9) != "GET /cart" || !slices.Equal(all, []string{"idle", "GET /cart", "GET /pay"}) {
			t.Errorf("at 15 s it is %q, and its names are %q", rec.ThreadNameAt(1, 15e9), all)
		}
	}
}
