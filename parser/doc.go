// Package parser reads JDK Flight Recorder files.
//
// A file is a series of chunks. Each has its own types, constants and clock, so
// chunks can be read in any order, or side by side. [NewReader] finds them,
// [Reader.ReadChunk] loads one, and [Chunk.Events] walks its events. Decoding is
// driven by the chunk's metadata alone: a custom event reads like a built-in one.
//
// An [Event] and a [Value] are small views of the chunk's bytes. Nothing is
// decoded until it is asked for, and scanning allocates nothing per event.
// [EventList.Ints], [Value.AppendInts] and [Pool] are the fast path for programs
// that sum millions of events by key and resolve each key once.
//
// Any input is safe to read. No length in a file is trusted, a value that
// cannot be decoded is null, and what was lost is listed as [Damage].
//
// Formats 1.0, 2.0 and 2.1 are read as they are. Format 0.9 is converted, and
// gets the modern names. For compressed files and archives, see package unpack.
package parser
