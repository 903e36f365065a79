package tables

import (
	"context"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// Detail returns the stack of a row's example, and its path to the GC root or its thread dump.
func Detail(ctx context.Context, open store.Slots, q protocol.RowDetail) (facts protocol.RowFacts, err error) {
	rec, err := open.Get(protocol.Current)
	if err != nil {
		return facts, err
	}
	b, err := rec.BatchOf(ctx, q.Event)
	if err == nil {
		err = b.Need(true)
	}
	if err != nil {
		return facts, err
	}
	facts.Frames = rec.Stacks.Frames(b.StackAt(q.Event.Row))
	if name := b.Type.ModernName; name != "jdk.ThreadDump" && name != "jdk.OldObjectSample" {
		return facts, nil
	}
	events, err := b.Events()
	if err != nil {
		return facts, err
	}
	event := events.At(int(q.Event.Row))
	facts.Dump, facts.Path = event.Field("result").Text(), pathToRoot(event)
	return facts, nil
}

// pathToRoot follows an old object's referrers. It is empty unless the JVM searched for them.
func pathToRoot(event parser.Event) (path []string) {
	object, root := event.Field("object"), event.Field("root")
	if root.Kind() != parser.Struct && object.Field("referrer").Kind() != parser.Struct {
		return nil
	}
	path = append(path, describeObject(object))
	for referrer := object.Field("referrer"); referrer.Kind() == parser.Struct && len(path) < javaheap.LongestPath; referrer = object.Field("referrer") {
		object = referrer.Field("object")
		step := describeObject(object)
		if skipped := referrer.Field("skip").Int(); skipped > 0 {
			path = append(path, "… "+units.Plural(skipped, "reference")+" left out")
		} else if array := referrer.Field("array"); array.Kind() == parser.Struct {
			step = "element " + units.Count(array.Field("index").Int()) + " of " + strings.Replace(step, "[]", "["+strconv.FormatInt(array.Field("size").Int(), 10)+"]", 1)
		} else if field := referrer.Field("field").Field("name").Text(); field != "" {
			step = "field " + field + " of " + step
		}
		path = append(path, step)
	}
	if root.Kind() == parser.Struct {
		path = append(path, strings.TrimSpace("GC root: "+root.Field("type").Text()+" ("+root.Field("system").Text()+") "+root.Field("description").Text()))
	}
	return path
}

func describeObject(object parser.Value) string {
	class, description := javaname.Class(object.Field("type").Field("name").Text()), object.Field("description").Text()
	if name, ok := javaheap.StaticsOf(object); ok {
		return "class " + name
	} else if description != "" {
		return class + " (" + secret.Mask("", description) + ")"
	}
	return class
}
