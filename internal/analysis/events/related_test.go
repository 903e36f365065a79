package events

import (
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestTheRequestIsOfferedBeforeAShortStepOfIt(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	for _, name := range []string{"app.AccessCheck", "app.Request", "app.Statement"} {
		c.DeclareEvent(name, jfrwrite.Duration, jfrwrite.EventThread, "String uri")
	}
	worker := c.Thread("worker")
	c.Event("app.Request", time.Second, time.Second, worker, "/cart")
	for range 3 { // nested, and longer than the request if they are added up
		c.Event("app.AccessCheck", time.Second, 400*time.Millisecond, worker, "/cart")
	}
	c.Event("app.Statement", 1500*time.Millisecond, time.Millisecond, worker, "jdbc:h2")
	open := store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}
	schema, err := Describe(t.Context(), open, protocol.DescribeEvents{Type: "app.Statement", Related: true})
	if err != nil || len(schema.Related) < 2 || schema.Related[0].Name != "app.Request" {
		t.Errorf("the offer is %v (%v)", schema.Related, err)
	}
}
