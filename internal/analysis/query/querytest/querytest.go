// Package querytest holds declarations against the event types that real JDKs and profilers write.
package querytest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// Check fails the test if a question names a type or a field that no JDK has, or uses a field as what it is not.
func Check(tb testing.TB, q protocol.Aggregate) {
	tb.Helper()
	if err := Verify(tb, q); err != nil {
		tb.Errorf("%s: %v", q.Line(), err)
	}
}

// Verify returns what Check reports. For a question about a profile, Events must hold the profile's types.
func Verify(tb testing.TB, q protocol.Aggregate) error {
	tb.Helper()
	known.once.Do(func() { load(tb) })
	var types []*parser.Type
	for _, name := range q.Events {
		if known.types[name] == nil {
			return fmt.Errorf("no JDK or profiler has the event type %s", name)
		}
		types = append(types, known.types[name]...)
	}
	return query.Verify(known.rec, types, &q)
}

var known struct {
	once  sync.Once
	rec   *store.Recording
	types map[string][]*parser.Type
}

// load reads the metadata that JDK 8, 21 and 25 wrote, which declares every type, with or without events.
func load(tb testing.TB) {
	tb.Helper()
	known.types = map[string][]*parser.Type{}
	for _, file := range [][]byte{profilerTypes(), fixture.Bytes(tb, fixture.Values8), fixture.Bytes(tb, fixture.Loom), fixture.Bytes(tb, fixture.Stuck)} {
		known.rec = analysistest.OpenBytes(tb, store.Options{}, file)
		chunk, err := known.rec.Chunks[0].Whole()
		if err != nil {
			tb.Fatal(err)
		}
		for _, t := range chunk.EventTypes() {
			known.types[t.ModernName] = append(known.types[t.ModernName], t)
		}
	}
}

// profilerTypes has the fields that async-profiler's and Datadog's recordings declare, as far as declarations use them.
func profilerTypes() []byte {
	c := jfrwrite.New()
	c.DeclareJava()
	for name, fields := range map[string][]string{
		"datadog.ExecutionSample":  {"long weight"},
		"datadog.MethodSample":     {"long weight"},
		"datadog.ExceptionSample":  {"String type", "String message"},
		"datadog.ObjectSample":     {"*java.lang.Class objectClass", "long size", "float weight"},
		"datadog.HeapLiveObject":   {"*java.lang.Class objectClass", "long size"},
		"profiler.LiveObject":      {"*java.lang.Class objectClass", "long allocationSize"},
		"profiler.WallClockSample": {"int samples"},
		"profiler.Malloc":          {"long size"},
	} {
		c.DeclareEvent(name, append([]string{jfrwrite.EventThread, jfrwrite.StackTrace}, fields...)...)
	}
	c.DeclareEvent("test.Mark")
	c.Event("test.Mark", 0)
	return c.Bytes()
}
