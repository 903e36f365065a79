// Package source finds the source file of a frame in folders and archives, and reads it.
//
// A recording names a frame's class, method and line, but not its file. So files are first
// picked by their names, and then read to see whether they declare that class.
package source

import (
	"strconv"
	"strings"
)

// A Frame is a line of a method.
type Frame struct {
	Class      string // dotted: "com.acme.Cart$Line"
	Method     string
	Parameters string // "(String, int)", which tells overloads apart; empty if unknown
	Line       int    // zero if unknown
}

// FrameOf splits a method's name, such as "com.acme.Cart.add", with or without its parameters or a line such as ":57".
// It reports false for a native function or a marker.
func FrameOf(method string, line int) (Frame, bool) {
	colon := strings.LastIndexByte(method, ':')
	number, err := strconv.Atoi(method[colon+1:])
	if colon >= 0 && err == nil {
		method, line = method[:colon], number
	}
	name, _, _ := strings.Cut(method, "(")
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || dot == len(name)-1 || strings.ContainsAny(name[:dot], ":[ /") || isObjectFile(name) {
		return Frame{}, false
	}
	return Frame{Class: name[:dot], Method: name[dot+1:], Parameters: method[len(name):], Line: max(line, 0)}, true
}

// isObjectFile knows "libc.so.6", "libjvm.dylib" and "copy.isra.0", which stand for native code.
func isObjectFile(name string) bool {
	last := name[strings.LastIndexByte(name, '.')+1:]
	return last[0] >= '0' && last[0] <= '9' || last == "so" || last == "dylib" || last == "dll" || last == "cold"
}

// IsIn reports whether a method with parameters, such as "com.acme.Cart.add(Line)", may be the frame's.
func (f Frame) IsIn(signature string) bool {
	other, _ := FrameOf(signature, 0)
	return other.Class == f.Class && other.Method == f.Method && (f.Parameters == "" || f.Parameters == other.Parameters)
}

// Name returns "com.acme.Cart.add".
func (f Frame) Name() string { return f.Class + "." + f.Method }

// TopLevel returns the class that a nested, anonymous or lambda class is declared in, or the class itself.
func TopLevel(class string) string {
	simple := strings.LastIndexByte(class, '.') + 1
	for i := simple + 1; i < len(class); i++ {
		if class[i] == '$' {
			return class[:i]
		}
	}
	return class
}

func splitClass(class string) (pkg, simple string) {
	dot := strings.LastIndexByte(class, '.')
	return class[:max(dot, 0)], class[dot+1:]
}

// LikelyFile guesses the name of a class's file. Kotlin compiles the functions of Cart.kt into CartKt.
func LikelyFile(class string) string {
	_, simple := splitClass(TopLevel(class))
	stem, kotlin := kotlinFile(simple)
	if kotlin {
		return stem + ".kt"
	}
	return simple + ".java"
}

func kotlinFile(simple string) (stem string, found bool) {
	if _, part, several := strings.Cut(simple, "Kt__"); several {
		simple = part
	}
	stem, found = strings.CutSuffix(simple, "Kt")
	return stem, found && stem != ""
}

// Path returns where a class's file belongs below a source root: "com/acme/Cart.java".
func Path(class, file string) string {
	pkg, _ := splitClass(class)
	return strings.TrimPrefix(strings.ReplaceAll(pkg, ".", "/")+"/"+file, "/")
}

// TraceLine writes a frame as Java's stack traces do, which IDEs make clickable: "at com.acme.Cart.add(Cart.java:57)".
func (f Frame) TraceLine(file string) string {
	if f.Line > 0 {
		file += ":" + strconv.Itoa(f.Line)
	}
	return "at " + f.Name() + "(" + file + ")"
}
