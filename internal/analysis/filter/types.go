package filter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// Types returns the declarations of the event types that have events, the most
// frequent first. A type whose fields differ between chunks comes once for each form.
func Types(rec *store.Recording) []*parser.Type {
	type key struct{}
	return store.Memo(rec, key{}, func() (types []*parser.Type) {
		infos := slices.Clone(rec.Info.Types)
		slices.SortStableFunc(infos, func(a, b protocol.EventType) int { return cmp.Compare(b.Count, a.Count) })
		for _, info := range infos {
			first := len(types)
			for _, c := range rec.Chunks {
				t := c.Declared(info.Name)
				if t != nil && !slices.ContainsFunc(types[first:], func(other *parser.Type) bool { return sameFields(t, other) }) {
					types = append(types, t)
				}
			}
		}
		return types
	})
}

func sameFields(a, b *parser.Type) bool {
	return a == b || slices.EqualFunc(a.Fields, b.Fields, func(x, y *parser.Field) bool {
		return x.Name == y.Name && x.Type.Name == y.Type.Name && len(x.Type.Fields) == len(y.Type.Fields)
	})
}

// Forms returns those of Types that have one of the modern names. JDKs differ in a type's fields.
func Forms(rec *store.Recording, names ...string) (found []*parser.Type) {
	for _, t := range Types(rec) {
		if slices.Contains(names, t.ModernName) {
			found = append(found, t)
		}
	}
	return found
}

// FindType returns the type with a name, or else the only one whose name ends
// in it, whatever the case: FileRead is jdk.FileRead. Otherwise it returns nil.
func FindType(rec *store.Recording, name string) (found *protocol.EventType) {
	if t := rec.Type(name); t != nil {
		return t
	}
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		if !strings.HasSuffix(strings.ToLower("."+t.Name), strings.ToLower("."+name)) {
			continue
		}
		if found != nil && found.Name != t.Name {
			return nil
		}
		found = t
	}
	return found
}
