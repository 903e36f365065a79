package jfrwrite

import (
	"strings"
)

// Fields that many event types have, for DeclareEvent.
const (
	Duration    = "long duration @Timespan(TICKS)"
	EventThread = "*java.lang.Thread eventThread"
	StackTrace  = "*jdk.types.StackTrace stackTrace"
)

// DeclareJava declares HotSpot's types for threads, classes and stack traces,
// and jdk.ExecutionSample.
func (c *Chunk) DeclareJava() {
	c.Declare("jdk.types.Symbol", "String string")
	c.Declare("jdk.types.FrameType", "String description")
	c.Declare("jdk.types.ThreadState", "String name")
	c.Declare("java.lang.Thread", "String osName", "long osThreadId", "String javaName", "long javaThreadId")
	c.Declare("java.lang.Class", "*jdk.types.Symbol name", "int modifiers")
	c.Declare("jdk.types.Method", "*java.lang.Class type", "*jdk.types.Symbol name", "*jdk.types.Symbol descriptor", "int modifiers", "boolean hidden")
	c.Declare("jdk.types.StackFrame", "*jdk.types.Method method", "int lineNumber", "int bytecodeIndex", "*jdk.types.FrameType type")
	c.Declare("jdk.types.StackTrace", "boolean truncated", "jdk.types.StackFrame[] frames")
	c.DeclareEvent("jdk.ExecutionSample", "*java.lang.Thread sampledThread", StackTrace, "*jdk.types.ThreadState state")
}

// intern returns the key of a named constant, which it adds the first time.
func (c *Chunk) intern(typeName, name string, values func(key int64) List) int64 {
	key, known := c.interned[[2]string{typeName, name}]
	if !known {
		key = int64(len(c.interned) + 1)
		c.interned[[2]string{typeName, name}] = key
		c.Constant(typeName, key, values(key)...)
	}
	return key
}

// Named returns the key of a constant that is only a name, such as a symbol or a frame type.
func (c *Chunk) Named(typeName, name string) int64 {
	return c.intern(typeName, name, func(int64) List { return List{name} })
}

// Thread returns the key of a Java thread.
func (c *Chunk) Thread(name string) int64 {
	return c.intern("java.lang.Thread", name, func(key int64) List { return List{name, 1000 + key, name, key} })
}

// Class returns the key of a class, named as in Java.
func (c *Chunk) Class(name string) int64 {
	return c.intern("java.lang.Class", name, func(int64) List {
		return List{c.Named("jdk.types.Symbol", strings.ReplaceAll(name, ".", "/")), 1}
	})
}

// Method returns the key of a method such as "java.util.HashMap.put".
func (c *Chunk) Method(name string) int64 {
	return c.intern("jdk.types.Method", name, func(int64) List {
		dot := strings.LastIndexByte(name, '.')
		return List{c.Class(name[:max(dot, 0)]), c.Named("jdk.types.Symbol", name[dot+1:]), c.Named("jdk.types.Symbol", "()V"), 1, false}
	})
}

// Stack returns the key of a stack trace of interpreted frames, given root
// first as in "App.main;App.work".
// The root "[truncated]" marks it as cut off.
func (c *Chunk) Stack(collapsed string) int64 {
	return c.intern("jdk.types.StackTrace", collapsed, func(int64) List {
		frames := List{}
		methods, truncated := strings.CutPrefix(collapsed, "[truncated];")
		for method := range strings.SplitSeq(methods, ";") {
			frames = append(List{List{c.Method(method), 1, 0, c.Named("jdk.types.FrameType", "Interpreted")}}, frames...)
		}
		return List{truncated, frames}
	})
}

// Sample adds a jdk.ExecutionSample.
func (c *Chunk) Sample(ticks int64, thread, collapsed string) {
	c.Event("jdk.ExecutionSample", ticks, c.Thread(thread), c.Stack(collapsed), c.Named("jdk.types.ThreadState", "STATE_RUNNABLE"))
}
