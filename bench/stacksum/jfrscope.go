package main

import (
	"errors"
	"io"
	"os"

	"github.com/jfrscope/jfrscope/parser"
)

func sumWithParser(file *os.File, t *totals) error {
	return eachChunk(file, func(chunk *parser.Chunk) error { return sumChunk(chunk, t) })
}

// mergeCheckpoints copies a recording, with each chunk's constants in a single checkpoint.
func mergeCheckpoints(path string, out io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return eachChunk(file, func(chunk *parser.Chunk) error {
		_, err := out.Write(chunk.Rewrite(parser.Edit{}))
		return err
	})
}

func eachChunk(file *os.File, visit func(*parser.Chunk) error) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	reader, err := parser.NewReader(file, info.Size())
	if err != nil {
		return err
	}
	for chunk, err := range reader.All() {
		if err != nil {
			return err
		}
		if err := visit(chunk); err != nil {
			return err
		}
	}
	return nil
}

func sumChunk(chunk *parser.Chunk, t *totals) error {
	stackType := chunk.Type("jdk.types.StackTrace")
	stacks := chunk.Pool(stackType)
	byStack := make([]weight, stacks.Len())
	for _, kind := range []struct{ event, bytes string }{
		{"jdk.ExecutionSample", ""}, {"jdk.ObjectAllocationInNewTLAB", "tlabSize"}, {"jdk.ObjectAllocationOutsideTLAB", "allocationSize"},
	} {
		eventType := chunk.Type(kind.event)
		stack, bytes := eventType.Field("stackTrace"), eventType.Field(kind.bytes)
		if stack == nil {
			continue
		}
		width := stack.Index + 1
		if bytes != nil {
			width = max(width, bytes.Index+1)
		}
		events, block := chunk.EventsOf(eventType), make([]int64, 256*width)
		for done := 0; done < events.Len(); {
			rows := events.Ints(done, width, block)
			done += rows
			if rows == 0 {
				return errors.New("an event is cut short")
			}
			for at := 0; at < rows*width; at += width {
				w := weight{samples: 1}
				if bytes != nil {
					w = weight{bytes: block[at+bytes.Index]}
				}
				t.all.add(w)
				if i := stacks.Find(block[at+stack.Index]); i >= 0 {
					byStack[i].add(w)
				}
			}
		}
	}

	framesField := stackType.Field("frames")
	methodField, width := framesField.Type.Field("method"), len(framesField.Type.Fields)
	methods := chunk.Pool(methodField.Type)
	byMethod := make([]*weight, methods.Len())
	var frames []int64
	for i, w := range byStack {
		if w == (weight{}) {
			continue
		}
		var ok bool
		frames, ok = stacks.At(i).Get(framesField).AppendInts(frames[:0])
		if !ok {
			return errors.New("a stack's frames are not all numbers")
		}
		for at := methodField.Index; at < len(frames); at += width {
			m := methods.Find(frames[at])
			if m < 0 {
				continue
			}
			if byMethod[m] == nil {
				method := methods.At(m)
				byMethod[m] = t.method(method.Field("type").Field("name").Text(), method.Field("name").Text())
			}
			byMethod[m].add(w)
		}
	}
	return nil
}
