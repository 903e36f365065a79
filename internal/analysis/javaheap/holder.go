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

// HoldingField returns the application's field that is nearest to a sampled old
// object on the way to its GC root, such as "shop.Cache.entries", or "".
func HoldingField(sample parser.Event) string {
	referrer := sample.Field("object").Field("referrer")
	for steps := 0; referrer.Kind() == parser.Struct && steps < LongestPath; steps++ {
		holder := referrer.Field("object")
		class, ok := StaticsOf(holder)
		if !ok {
			class = javaname.Class(holder.Field("type").Field("name").Text())
		}
		// Across skipped references, the field belongs to some other object.
		if field := referrer.Field("field").Field("name").Text(); field != "" && referrer.Field("skip").Int() == 0 && !javaname.IsPlatform(class) {
			return class + "." + field
		}
		referrer = holder.Field("referrer")
	}
	return ""
}
