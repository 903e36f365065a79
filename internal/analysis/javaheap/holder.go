package javaheap

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/parser"
)

// LongestPath bounds the way from an old object to its GC root. It is twice what
// a JVM records: the references of a damaged file can form a loop.
const LongestPath = 400

// StaticsOf returns the class whose static fields an object on such a way holds, if it is a class.
func StaticsOf(object parser.Value) (class string, ok bool) {
	return strings.CutPrefix(object.Field("description").Text(), "Class Name: ")
}

// A Holder is a field of one object on the way from a sampled old object to its GC root.
type Holder struct {
	Class, Field string
	Static       bool
	Address      int64 // of the object, or of the class for a static field
}

// Name returns "shop.Cache.entries".
func (h Holder) Name() string { return h.Class + "." + h.Field }

// Holders returns the fields that keep a sampled old object alive, the nearest first. It
// leaves out the links of a list or tree, which lead to an object of their own class.
func Holders(sample parser.Event) (holders []Holder) {
	held := sample.Field("object")
	for steps := 0; held.Field("referrer").Kind() == parser.Struct && steps < LongestPath; steps++ {
		referrer := held.Field("referrer")
		holder := referrer.Field("object")
		class, static := StaticsOf(holder)
		if !static {
			class = classOf(holder)
		}
		field := referrer.Field("field").Field("name").Text()
		// Across skipped references, the field belongs to some other object.
		if field != "" && referrer.Field("skip").Int() == 0 && (static || class != classOf(held)) {
			holders = append(holders, Holder{Class: class, Field: field, Static: static, Address: holder.Field("address").Int()})
		}
		held = holder
	}
	return holders
}

func classOf(object parser.Value) string {
	return javaname.Class(object.Field("type").Field("name").Text())
}
