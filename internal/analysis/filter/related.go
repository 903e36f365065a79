package filter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A relation is a path to a field of another event:
//
//	endpoint@shop.Order                 of the innermost such event that encloses this one's start, on its thread
//	cause@jdk.GarbageCollection[gcId]   of the earliest such event of the JVM with the same key
//	name@app.Span[spanId:id]            the same, where that type calls the key otherwise
type relation struct {
	field, eventType string
	ownKey, theirKey string // empty for an enclosing event
}

func parseRelation(path string) (r relation, ok bool) {
	r.field, r.eventType, ok = strings.Cut(path, "@")
	if eventType, key, keyed := strings.Cut(r.eventType, "["); keyed {
		key, closed := strings.CutSuffix(key, "]")
		own, theirs, _ := strings.Cut(key, ":")
		r.eventType, r.ownKey, r.theirKey = eventType, own, cmp.Or(theirs, own)
		ok = ok && closed && own != ""
	}
	return r, ok
}

func (r relation) String() string {
	return protocol.RelatedPath(r.field, r.eventType, r.ownKey, r.theirKey)
}

// RelatedType names the type whose field this is, if that is another event's.
func (f *Field) RelatedType() string { return f.relation.eventType }

// resolve returns what the relation means for the events of a type, or nil.
func (r relation) resolve(rec *store.Recording, t *parser.Type) *Field {
	info := FindType(rec, r.eventType)
	if info == nil {
		return nil
	}
	r.eventType = info.Name
	for _, other := range Forms(rec, info.Name) {
		theirs := Resolve(other, r.field)
		if theirs == nil || theirs.IsAnyFrame() || !r.joins(t, other) {
			continue
		}
		r.field = theirs.Name
		column := protocol.Column{Name: r.String(), Label: cmp.Or(info.Label, info.Name) + ": " + theirs.Label, Unit: theirs.Unit}
		return &Field{Column: column, Kind: theirs.Kind, Description: theirs.Description, source: fromRelated, relation: r, method: theirs.method}
	}
	return nil
}

func (r relation) joins(own, other *parser.Type) bool {
	if r.ownKey == "" {
		return store.ThreadField(own) != nil && store.ThreadField(other) != nil && store.DurationField(other) != nil
	}
	ownKey, theirKey := Resolve(own, r.ownKey), Resolve(other, r.theirKey)
	return ownKey != nil && theirKey != nil && ownKey.IsNumber() == theirKey.IsNumber()
}

// problem says why the relation means nothing for any of the types.
func (r relation) problem(rec *store.Recording, types []*parser.Type) string {
	info := FindType(rec, r.eventType)
	if info == nil || info.Count == 0 {
		return "The recording has no events of a type " + r.eventType + "."
	}
	others := Forms(rec, info.Name)
	lacks := func(types []*parser.Type, path string) bool {
		return !slices.ContainsFunc(types, func(t *parser.Type) bool { return Resolve(t, path) != nil })
	}
	switch {
	case lacks(others, r.field):
		return info.Name + " has no field " + r.field + suggestion(others, r.field)
	case r.ownKey == "" && (!info.HasThread || !info.HasDuration):
		return info.Name + " events lack a thread or a duration, so they enclose nothing. Name a shared key, as in " + r.String() + "[id]."
	case r.ownKey == "":
		return "Only an event with a thread lies inside another. Name a shared key, as in " + r.String() + "[id]."
	case lacks(others, r.theirKey):
		return info.Name + " has no key " + r.theirKey + suggestion(others, r.theirKey)
	case lacks(types, r.ownKey):
		return "These events have no key " + r.ownKey + suggestion(types, r.ownKey)
	default:
		return "The keys of " + r.String() + " are a number on one side and text on the other."
	}
}
