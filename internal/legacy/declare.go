package legacy

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

const (
	threadType  = "java.lang.Thread"
	stringType  = "java.lang.String"
	settingType = "jdk.ActiveSetting"
)

var (
	annotate = jfrwrite.Annotate

	// units has the content types that are not pools.
	units = map[int32]jfrwrite.Annotation{
		1:  annotate("DataAmount", "BYTES"),
		2:  annotate("Timestamp", "MILLISECONDS_SINCE_EPOCH"),
		3:  annotate("Timespan", "MILLISECONDS"),
		4:  annotate("Timespan", "NANOSECONDS"),
		5:  annotate("Timespan", "TICKS"),
		6:  annotate("MemoryAddress"),
		11: annotate("Percentage"),
	}

	// Narrow integers become ints, which the JDK expects of modifiers.
	modernTypes = [...]string{"boolean", "int", "int", "int", "int", "int", "int", "long", "long", "float", "double", stringType, stringType}
)

// An event is an event type, and what it becomes.
type event struct {
	*eventType
	modern *jfrwrite.Type
}

func labelled(name, typeName, label string, more ...jfrwrite.Annotation) jfrwrite.Field {
	return jfrwrite.Field{Name: name, Type: typeName, Annotations: append(more, annotate("Label", label))}
}

func pooled(f jfrwrite.Field) jfrwrite.Field {
	f.Pooled = true
	return f
}

func described(label, description string) (annotations []jfrwrite.Annotation) {
	if label != "" {
		annotations = append(annotations, annotate("Label", label))
	}
	if description != "" {
		annotations = append(annotations, annotate("Description", description))
	}
	return annotations
}

// add declares a type, under another name if two would share one.
func (c *converter) add(name, super string) *jfrwrite.Type {
	if c.out.Type(name) != nil {
		name += "_" + strconv.FormatInt(c.out.NextID, 10)
	}
	return c.out.Add(&jfrwrite.Type{Name: name, Super: super})
}

func (c *converter) declare() {
	// Threads are merged from two pools, and are declared even if those are not.
	c.thread = c.add(threadType, "")
	c.thread.Fields = []jfrwrite.Field{
		labelled("osName", stringType, "OS Thread Name"), labelled("osThreadId", "long", "OS Thread Id"),
		labelled("javaName", stringType, "Java Thread Name"), labelled("javaThreadId", "long", "Java Thread Id"),
	}
	for i := range c.meta.pools {
		p := &pool{poolType: &c.meta.pools[i], modern: c.thread, byKey: map[uint64][]*constant{}}
		if c.pools[p.id] != nil {
			continue
		}
		if p.id != threadPool && p.id != javaThreadPool {
			p.modern = c.add(p.modernName(), "")
		}
		c.pools[p.id], c.poolOrder = p, append(c.poolOrder, p)
	}
	for _, p := range c.poolOrder {
		if p.modern != c.thread {
			c.declareFields(p.modern, p.structure, 0)
		}
	}
	if groups := c.threadGroups(); groups != nil {
		c.thread.Fields = append(c.thread.Fields, pooled(labelled("group", groups.modern.Name, "Java Thread Group")))
	}
	for i := range c.meta.events {
		if e := &c.meta.events[i]; c.events[e.id] == nil {
			c.events[e.id] = &event{e, c.declareEvent(e)}
		}
	}
}

func (c *converter) declareEvent(e *eventType) *jfrwrite.Type {
	t := c.add(e.modernName(), jfrwrite.EventSuper)
	t.Annotations = append(described(e.label, e.description), annotate("Category", e.category()...))
	t.Fields = []jfrwrite.Field{jfrwrite.StartTime()}
	if t.Name == settingType {
		t.Fields = append(t.Fields, labelled("id", "long", "Event Id"), labelled("name", stringType, "Setting Name"), labelled("value", stringType, "Setting Value"))
		return t
	}
	if e.hasStart {
		t.Fields = append(t.Fields, labelled("duration", "long", "Duration", annotate("Timespan", "TICKS")))
	}
	if e.hasThread {
		t.Fields = append(t.Fields, pooled(labelled("eventThread", threadType, "Event Thread")))
	}
	if stacks := c.pools[stackPool]; e.hasStack && stacks != nil {
		t.Fields = append(t.Fields, pooled(labelled("stackTrace", stacks.modern.Name, "Stack Trace")))
	}
	c.declareFields(t, e.structure, 0)
	return t
}

func (c *converter) declareFields(t *jfrwrite.Type, s *structure, depth int) {
	own := t.Fields
	for i := range s.fields {
		f := &s.fields[i]
		// Many types may share one large structure.
		if !c.spend(20 + len(f.name) + len(f.label) + len(f.description)) {
			return
		}
		modern := jfrwrite.Field{Name: modernFieldName(t.Name, f.name), Array: f.isList, Annotations: described(f.label, f.description)}
		// The JDK takes any field named duration for the event's own.
		if t.Super != "" && modern.Name == "duration" || slices.ContainsFunc(own, func(f jfrwrite.Field) bool { return f.Name == modern.Name }) {
			modern.Name += "Value"
		}
		switch p := c.poolOf(f); {
		case p != nil:
			modern.Type, modern.Pooled = p.modern.Name, true
		case f.inner != nil:
			modern.Type = c.declareInner(t, f, depth+1)
		default:
			modern.Type = modernTypes[f.data]
			if unit, ok := units[f.content]; ok {
				modern.Annotations = append(modern.Annotations, unit)
			}
			if f.data == typeU32 || f.data == typeU64 {
				modern.Annotations = append(modern.Annotations, annotate("Unsigned"))
			}
		}
		t.Fields = append(t.Fields, modern)
	}
}

// declareInner names a structure, which has no name of its own, after the first field that holds it.
func (c *converter) declareInner(owner *jfrwrite.Type, f *field, depth int) string {
	t := c.inner[f.inner]
	if t == nil {
		name := "jdk.types." + camelCase(f.name)
		if owner.Name == "jdk.types.StackTrace" {
			name = "jdk.types.StackFrame"
		}
		t = c.add(name, "")
		c.inner[f.inner] = t
		if depth > maxDepth {
			c.budget = -1
		}
		c.declareFields(t, f.inner, depth)
	}
	return t.Name
}

// poolOf returns the pool that a field is a key into, or nil.
func (c *converter) poolOf(f *field) *pool {
	if f.content < threadPool || !f.data.isInteger() {
		return nil
	}
	return c.pools[f.content]
}
