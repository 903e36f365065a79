// Package javaname makes the names in a recording read as they do in Java source.
package javaname

import (
	"cmp"
	"slices"
	"strings"
)

var primitives = map[byte]string{
	'Z': "boolean", 'B': "byte", 'C': "char", 'S': "short", 'I': "int", 'J': "long", 'F': "float", 'D': "double", 'V': "void",
}

// Class returns "java.lang.String[]" for "[Ljava/lang/String;". A generated
// class loses the part of its name that changes from run to run.
func Class(recorded string) string { return ExactClass(withoutAddress(recorded)) }

// ExactClass is Class, but keeps a generated class's address.
func ExactClass(recorded string) string {
	if strings.HasPrefix(recorded, "[") {
		if name, rest := fieldType(recorded); name != "" && rest == "" {
			return name
		}
	}
	return dotted(recorded)
}

// fieldType reads one type from the start of a descriptor. It returns "" if there is none.
func fieldType(descriptor string) (name, rest string) {
	element := strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(element))
	if element == "" {
		return "", ""
	}
	if primitive, ok := primitives[element[0]]; ok {
		return primitive + brackets, element[1:]
	}
	class, rest, ok := strings.Cut(element[1:], ";")
	if element[0] != 'L' || !ok || class == "" {
		return "", ""
	}
	return dotted(class) + brackets, rest
}

const digits = "0123456789"

// Classes that the JDK or a common library numbers in the order it makes them.
var numbered = []string{"$$Lambda", "$Proxy", "GeneratedMethodAccessor", "GeneratedConstructorAccessor", "GeneratedSerializationConstructorAccessor"}

func withoutAddress(class string) string {
	if array, ok := strings.CutSuffix(class, ";"); ok && strings.HasPrefix(class, "[") {
		return withoutAddress(array) + ";"
	}
	class = withoutHiddenSuffix(class)
	for _, marker := range numbered {
		if strings.Contains(class, marker) {
			if trimmed := strings.TrimRight(class, digits); trimmed != class {
				class = strings.TrimSuffix(trimmed, "$")
			}
			break
		}
	}
	if rest, ok := strings.CutPrefix(class, "jdk/proxy"); ok && strings.HasSuffix(class, "$Proxy") {
		return "jdk/proxy" + strings.TrimLeft(rest, digits)
	}
	if at := strings.LastIndex(class, "CGLIB$$"); at >= 0 {
		return class[:at+len("CGLIB")]
	}
	return class
}

// IsLibrary reports whether a frame's class is really a native library, as
// async-profiler records it, or is absent.
func IsLibrary(recordedClass string) bool {
	switch recordedClass {
	case "", "java", "vdso", "vsyscall", "kernel": // the launcher, and mappings that have lost their brackets
		return true
	}
	if at := strings.LastIndex(recordedClass, ".so."); at >= 0 && strings.Trim(recordedClass[at+len(".so."):], digits+".") == "" {
		return true
	}
	return strings.HasSuffix(recordedClass, ".so") || strings.HasSuffix(recordedClass, ".dylib") ||
		strings.HasPrefix(recordedClass, "[") && strings.HasSuffix(recordedClass, "]")
}

// Method returns "java.util.HashMap.put" for a recorded class and method. A
// native function is its name alone.
func Method(recordedClass, method string) string {
	if IsLibrary(recordedClass) {
		return method
	}
	return Class(recordedClass) + "." + method
}

// Package returns "java.util" for a recorded class, and "" for the default package.
// A native function's package is its library.
func Package(recordedClass string) string {
	if IsLibrary(recordedClass) {
		return cmp.Or(recordedClass, "(native)")
	}
	class := Class(recordedClass)
	return class[:max(0, strings.LastIndexByte(class, '.'))]
}

// Parameters returns "(int, String[])" for "(I[Ljava/lang/String;)V", and ""
// for what is no Java descriptor, such as the dummies of native frames.
func Parameters(descriptor string) string {
	list, result, ok := strings.Cut(strings.TrimPrefix(descriptor, "("), ")")
	if returned, _ := fieldType(result); !ok || returned == "" {
		return ""
	}
	var names []string
	for list != "" {
		var name string
		name, list = fieldType(list)
		if name == "" {
			return ""
		}
		names = append(names, name[strings.LastIndexByte(name, '.')+1:])
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// Enterprise APIs and their implementations share javax and com.sun with the JDK.
var (
	platformPackages = strings.Fields(`java. jdk. sun. com.oracle.jrockit. oracle.jrockit. com.oracle.svm. kotlin. scala.
		javax.accessibility. javax.annotation.processing. javax.crypto. javax.imageio. javax.lang. javax.management. javax.naming.
		javax.net. javax.print. javax.rmi. javax.script. javax.security.auth. javax.security.cert. javax.security.sasl.
		javax.smartcardio. javax.sound. javax.sql. javax.swing. javax.tools. javax.transaction.xa. javax.xml.
		org.ietf.jgss. org.w3c.dom. org.xml.sax.`)
	sunLibraries = strings.Fields("el. enterprise. faces. grizzly. jersey. jna. mail. xml.bind. xml.messaging. xml.ws.")
)

// IsPlatform reports whether a recorded or readable class name belongs to the
// JDK or a language's runtime, and not to the application or its libraries.
func IsPlatform(class string) bool {
	class = dotted(class)
	if rest, ok := strings.CutPrefix(class, "com.sun."); ok {
		return !startsWithAny(rest, sunLibraries)
	}
	return startsWithAny(class, platformPackages)
}

func startsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Shorter returns a readable name and its ever shorter forms:
// "java.util.HashMap.put", "HashMap.put", "put".
func Shorter(name string) []string {
	forms, separator := []string{name}, "."
	if strings.Contains(name, "::") {
		separator = "::"
	}
	last := strings.LastIndex(name, separator)
	if last <= 0 || last+len(separator) == len(name) || strings.ContainsAny(name, " /") {
		return forms
	}
	if before := strings.LastIndex(name[:last], separator); before >= 0 {
		forms = append(forms, name[before+len(separator):])
	}
	return append(forms, name[last+len(separator):])
}

// dotted is strings.ReplaceAll for slashes. That function is large, and a browser
// would stop to optimise it just as the first flame graph is being made.
func dotted(name string) string {
	letters := []byte(name)
	for i, letter := range letters {
		if letter == '/' {
			letters[i] = '.'
		}
	}
	return string(letters)
}
