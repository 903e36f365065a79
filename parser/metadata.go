package parser

import (
	"strconv"
	"strings"
	"time"
)

// Type ids below this are looked up in a slice, which the record scan needs.
const denseIDs = 1 << 16

// metadata is the decoded list of a chunk's types. It does not change once built.
type metadata struct {
	types     []*Type
	events    []*Type
	byID      map[int64]*Type
	byName    map[string]*Type
	dense     []int32 // by id: one more than an event type's index
	strings   *Type
	stacks    *Type
	utcOffset time.Duration
	record    []byte // as it is stored
}

func parseMetadata(data []byte) (*metadata, error) {
	root, err := readElements(data)
	if err != nil {
		return nil, err
	}
	m := &metadata{byID: map[int64]*Type{}, byName: map[string]*Type{}}
	var classes []*element
	for i := range root.children {
		switch child := &root.children[i]; child.name {
		case "region":
			zone, _ := child.number("gmtOffset")
			summer, _ := child.number("dst")
			if offset := zone + summer; max(offset, -offset) <= (18 * time.Hour).Milliseconds() {
				m.utcOffset = time.Duration(offset) * time.Millisecond
			}
		case "metadata":
			for k := range child.children {
				if class := &child.children[k]; class.name == "class" && m.declare(class) {
					classes = append(classes, class)
				}
			}
		}
	}
	if len(classes) == 0 {
		return nil, errMetadata
	}
	for i, class := range classes {
		m.define(m.types[i], class)
	}
	planTypes(m.types)
	for _, t := range m.events {
		t.findClock()
	}
	m.strings, m.stacks = m.byName["java.lang.String"], m.byName["jdk.types.StackTrace"]
	return m, nil
}

// declare adds a type without its fields, which may refer to later types.
func (m *metadata) declare(class *element) bool {
	id, ok := class.number("id")
	name := class.text("name")
	if !ok || name == "" || m.byID[id] != nil {
		return false
	}
	t := &Type{
		ID: id, Name: name, ModernName: modernName(name), index: len(m.types),
		IsEvent: class.text("superType") == "jdk.jfr.Event", primitive: primitives[name],
	}
	m.types = append(m.types, t)
	m.byID[id] = t
	for _, name := range []string{t.Name, t.ModernName} {
		if m.byName[name] == nil {
			m.byName[name] = t
		}
	}
	if t.IsEvent && id != metadataRecord && id != checkpointRecord {
		m.events = append(m.events, t)
		if id > 0 && id < denseIDs {
			m.dense = append(m.dense, make([]int32, max(0, int(id)+1-len(m.dense)))...)
			m.dense[id] = int32(t.index + 1)
		}
	}
	return true
}

func (m *metadata) define(t *Type, class *element) {
	t.Annotations = m.annotations(class)
	t.applyAnnotations()
	for i := range class.children {
		child := &class.children[i]
		if child.name != "field" || t.primitive != composite {
			continue
		}
		dimension, _ := child.number("dimension")
		field := &Field{
			Name: child.text("name"), Index: len(t.Fields), Type: m.class(child), owner: t,
			Array: dimension > 0, Pooled: child.text("constantPool") == "true", Annotations: m.annotations(child),
		}
		if field.Type == nil {
			field.Type = undeclaredType
		}
		field.applyAnnotations()
		t.Fields = append(t.Fields, field)
	}
	// Some producers leave out simpleType on a mere string. A type with one key
	// and no such mark, as async-profiler's Package, stays a struct, as in the JDK.
	t.wraps = len(t.Fields) == 1 && class.text("superType") == "" && (class.text("simpleType") != "" || !t.Fields[0].Pooled)
}

var undeclaredType = &Type{Name: "(undeclared)", ModernName: "(undeclared)", index: -1, broken: true}

func (m *metadata) class(e *element) *Type {
	id, ok := e.number("class")
	if !ok {
		return nil
	}
	return m.byID[id]
}

func (m *metadata) annotations(parent *element) (found []Annotation) {
	for i := range parent.children {
		child := &parent.children[i]
		if child.name != "annotation" {
			continue
		}
		if class := m.class(child); class != nil {
			found = append(found, Annotation{Name: class.Name, Values: annotationValues(child)})
		}
	}
	return found
}

// annotationValues reads "value", or "value-0", "value-1" and so on.
func annotationValues(e *element) []string {
	values, used := make([]string, len(e.attributes)), 0
	for _, a := range e.attributes {
		if a.key == "value" {
			return []string{a.value}
		}
		if digits, ok := strings.CutPrefix(a.key, "value-"); ok {
			if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(values) {
				values[i], used = a.value, max(used, i+1)
			}
		}
	}
	return values[:used]
}

// eventType returns the type of a record, or nil if it is no declared event.
func (m *metadata) eventType(id uint64) *Type {
	if id < uint64(len(m.dense)) {
		if index := m.dense[id]; index != 0 {
			return m.types[index-1]
		}
		return nil
	}
	if t := m.byID[int64(id)]; t != nil && t.IsEvent && id > checkpointRecord {
		return t
	}
	return nil
}
