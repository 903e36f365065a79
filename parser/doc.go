// Package parser reads JDK Flight Recorder files.
//
// Start with [Open] or [OpenStream], and walk [Recording.Events]. An [Event] gives its
// [Event.Start], [Event.Thread] and [Event.StackTrace], and any field through [Event.Lookup].
// Events stay valid for as long as you keep them. Decoding is driven by the recording's
// metadata alone: a custom event reads like a built-in one.
//
// Any input is safe to read. No length in a file is trusted, a value that
// cannot be decoded is null, and what was lost is reported as [Damage].
//
// Formats 1.0, 2.0 and 2.1 are read as they are. Format 0.9 is converted, and gets the modern names.
//
// # Chunks, for speed
//
// A file is a series of chunks. Each has its own types, constants and clock, so
// chunks can be read in any order, or side by side. [NewReader] finds them in a plain
// file, [Reader.ReadChunk] loads one into a buffer that you may reuse, and [Chunk.Events]
// walks its events. For compressed files and archives, see package unpack.
//
// An [Event] and a [Value] are small views of the chunk's bytes. Nothing is
// decoded until it is asked for, and scanning allocates nothing per event.
// [EventList.Ints], [Value.AppendInts] and [Pool] are the fast path for programs
// that sum millions of events by key and resolve each key once.
package parser
