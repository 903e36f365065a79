package libraries

import "strings"

// Unshade gives a relocated class of a known library the name that it had there, and leaves any other name as it is.
// It knows copies that keep their whole name ("org.apache.hadoop.shaded.com.google.gson.Gson") and, under a package
// such as "shaded", copies that keep its end ("com.acme.shaded.jackson.databind.ObjectMapper").
func (c Catalog) Unshade(class string) string {
	marked := false
	for rest := class; ; {
		segment, tail, more := strings.Cut(rest, ".")
		if !more {
			return class
		}
		if marked || len(rest) < len(class) && startsDomain(segment) {
			original, found := c.original(segment, rest, marked)
			if found {
				return original
			}
		}
		marked = marked || marksShading(segment)
		rest = tail
	}
}

// original reads rest, which starts with segment, as the name of a library's class.
func (c Catalog) original(segment, rest string, marked bool) (string, bool) {
	library, found := c.longestPrefix(rest)
	if found && library.Role != Runtime {
		return rest, true
	}
	prefix, shortened := c.originals[strings.TrimRight(segment, "0123456789")]
	if !marked || !shortened {
		return "", false
	}
	whole, found := c.unshadedTail(rest[len(segment)+1:])
	if found {
		return whole, true
	}
	whole = prefix + rest[len(segment):]
	_, found = c.longestPrefix(whole)
	return whole, found
}

// unshadedTail finds a whole name under a library's short one, as in Flink's "shaded.netty4.io.netty".
func (c Catalog) unshadedTail(tail string) (string, bool) {
	segment, _, _ := strings.Cut(tail, ".")
	library, found := c.longestPrefix(tail)
	return tail, found && library.Role != Runtime && (segment == "io" || startsDomain(segment))
}

// startsDomain leaves out "io" and "net", which are also common names for an application's own packages.
func startsDomain(segment string) bool { return segment == "com" || segment == "org" }

func marksShading(segment string) bool {
	switch segment {
	case "shade", "shadow", "shadowed", "repackaged", "relocated", "thirdparty", "vendor", "vendored", "jarjar",
		"sparkproject", "spark_project":
		return true
	}
	return strings.Contains(segment, "shaded")
}
