package jfrwrite

import (
	"hash/crc32"
	"strconv"
)

// A Type is an event type, or the type of a field.
type Type struct {
	ID          int64
	Name        string
	Super       string // EventSuper for an event type
	Fields      []Field
	Annotations []Annotation

	isPending bool
	constants []byte
	count     uint64
}

// EventSuper is the supertype of events.
const EventSuper = "jdk.jfr.Event"

// A Field is a member of a Type.
type Field struct {
	Name        string
	Type        string // by name, so it may be declared later; primitives need no declaration
	Pooled      bool
	Array       bool
	Annotations []Annotation
}

// An Annotation is named without its package, which is jdk.jfr.
type Annotation struct {
	Name   string
	Values []string
}

// Annotate returns an annotation.
func Annotate(name string, values ...string) Annotation { return Annotation{name, values} }

// StartTime is the first field of every event type.
func StartTime() Field {
	return Field{Name: "startTime", Type: "long", Annotations: []Annotation{Annotate("Label", "Start Time"), Annotate("Timestamp", "TICKS")}}
}

// Add declares a type, and gives it the next id.
func (c *Chunk) Add(t *Type) *Type {
	t.ID = c.NextID
	c.NextID++
	c.types = append(c.types, t)
	c.byName[t.Name] = t
	return t
}

// Type returns the type of that name, or nil. Primitives are declared on first use.
func (c *Chunk) Type(name string) *Type {
	if c.byName[name] == nil {
		switch name {
		case "boolean", "byte", "char", "short", "int", "long", "float", "double", "java.lang.String":
			c.Add(&Type{Name: name})
		}
	}
	return c.byName[name]
}

// An element is a node of the metadata's tree.
type element struct {
	name       string
	attributes []string // keys and values
	children   []element
}

func (c *Chunk) metadata() []byte {
	var classes []element
	for i := 0; i < len(c.types); i++ { //nolint:intrange // describing a type may declare more
		classes = append(classes, c.describeType(c.types[i]))
	}
	w := elementWriter{indexes: map[string]uint64{}}
	w.write(element{name: "root", children: []element{{name: "metadata", children: classes}, {name: "region", attributes: c.Region}}})
	body := append(append(AppendVarint(nil, uint64(len(w.indexes))), w.strings...), w.tree...)
	// The JDK reuses the metadata of the chunk before if this id is the same.
	id, duration := crc32.ChecksumIEEE(body), byte(0)
	return append(AppendVarint(append(AppendVarint(nil, uint64(c.StartTicks)), duration), uint64(id)), body...)
}

func (c *Chunk) describeType(t *Type) element {
	class := element{name: "class", attributes: []string{"id", idOf(t), "name", t.Name}, children: c.describeAnnotations(t.Annotations)}
	if t.Super != "" {
		class.attributes = append(class.attributes, "superType", t.Super)
	} else if len(t.Fields) == 1 {
		class.attributes = append(class.attributes, "simpleType", "true")
	}
	for _, field := range t.Fields {
		attributes := []string{"name", field.Name, "class", idOf(c.Type(field.Type))}
		if field.Pooled {
			attributes = append(attributes, "constantPool", "true")
		}
		if field.Array {
			attributes = append(attributes, "dimension", "1")
		}
		class.children = append(class.children, element{"field", attributes, c.describeAnnotations(field.Annotations)})
	}
	return class
}

func (c *Chunk) describeAnnotations(annotations []Annotation) (elements []element) {
	for _, annotation := range annotations {
		isList := annotation.Name == "Category"
		class := c.byName["jdk.jfr."+annotation.Name]
		if class == nil {
			class = c.Add(&Type{Name: "jdk.jfr." + annotation.Name, Super: "java.lang.annotation.Annotation"})
			if len(annotation.Values) > 0 {
				class.Fields = []Field{{Name: "value", Type: "java.lang.String", Array: isList}}
			}
			switch annotation.Name {
			case "DataAmount", "Frequency", "MemoryAddress", "Percentage", "Timespan", "Timestamp":
				class.Annotations = []Annotation{Annotate("ContentType")} // or the JDK ignores the unit
			}
		}
		attributes := []string{"class", idOf(class)}
		for i, value := range annotation.Values {
			key := "value"
			if isList {
				key += "-" + strconv.Itoa(i)
			}
			attributes = append(attributes, key, value)
		}
		elements = append(elements, element{name: "annotation", attributes: attributes})
	}
	return elements
}

func idOf(t *Type) string {
	if t == nil {
		return "999999999" // no type has it
	}
	return strconv.FormatInt(t.ID, 10)
}

type elementWriter struct {
	indexes       map[string]uint64
	strings, tree []byte
}

func (w *elementWriter) write(e element) {
	w.string(e.name)
	w.tree = AppendVarint(w.tree, uint64(len(e.attributes)/2))
	for _, text := range e.attributes {
		w.string(text)
	}
	w.tree = AppendVarint(w.tree, uint64(len(e.children)))
	for _, child := range e.children {
		w.write(child)
	}
}

func (w *elementWriter) string(text string) {
	index, known := w.indexes[text]
	if !known {
		index = uint64(len(w.indexes))
		w.indexes[text], w.strings = index, AppendString(w.strings, text)
	}
	w.tree = AppendVarint(w.tree, index)
}
