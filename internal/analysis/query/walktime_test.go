package query

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestThreadTimeFollowsTheFilterAndDuring(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread)
	c.DeclareEvent("jdk.FileRead", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	c.DeclareEvent("jdk.ThreadSleep", jfrwrite.Duration, jfrwrite.EventThread)
	c.Event("jdk.FileRead", 0, 64, c.Thread("a"), "/one")
	c.Event("jdk.FileRead", 100, 20, c.Thread("a"), "/two")
	c.Event("jdk.ThreadSleep", 200, 3, c.Thread("a"))
	c.Event("app.Request", 48, 57, c.Thread("a"))
	rec := analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	during := protocol.During{Event: "app.Request"}
	for want, selection := range map[protocol.Nanos]protocol.Selection{
		87: {}, 23: {Where: `path = "/two"`}, 21: {During: during}, 5: {Where: `path = "/two"`, During: during},
	} {
		var got protocol.Nanos
		err := WalkTime(t.Context(), rec, selection, func(s *threadtime.Slice) { got += s.Weight })
		if err != nil || got != want {
			t.Errorf("%+v: got %d and %v, want %d", selection, got, err, want)
		}
	}
}
