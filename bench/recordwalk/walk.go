// Command recordwalk does the least that any reader of a recording must: it reads the
// file, and steps from one record to the next. No reader can be faster, so it is the limit
// that the benchmark sets jfrscope against. It runs natively, and as wasm in a worker.
package main

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"
)

const (
	headerSize = 68
	// The types below this are metadata and constants.
	firstEventType = 2
	// A browser optimises a wasm function only between calls, so the loop returns now and then.
	batchSize = 64 << 10
)

var errDamaged = errors.New("the recording is damaged")

// A walker keeps its buffer from one walk to the next.
type walker struct{ chunk []byte }

// timedWalk walks twice, so that the code is optimised and the buffer is there, and times the second.
func timedWalk(file io.ReaderAt, size int64) (millis float64, events int64, err error) {
	var w walker
	if _, err := w.walk(file, size); err != nil {
		return 0, 0, err
	}
	start := time.Now()
	events, err = w.walk(file, size)
	return time.Since(start).Seconds() * 1000, events, err
}

func (w *walker) walk(file io.ReaderAt, size int64) (events int64, err error) {
	for offset := int64(0); offset < size; offset += int64(len(w.chunk)) {
		var header [headerSize]byte
		if _, err := file.ReadAt(header[:], offset); err != nil {
			return 0, err
		}
		length := int64(binary.BigEndian.Uint64(header[8:]))
		if length < headerSize || length > size-offset {
			return 0, errDamaged
		}
		w.chunk = slices.Grow(w.chunk[:0], int(length))[:length]
		if _, err := file.ReadAt(w.chunk, offset); err != nil {
			return 0, err
		}
		for at := headerSize; at < len(w.chunk); {
			next, count := step(w.chunk, at, min(at+batchSize, len(w.chunk)-1))
			if next <= at {
				return 0, errDamaged
			}
			at, events = next, events+count
		}
	}
	return events, nil
}

// step counts the events that start before limit. It returns zero at a record that is too short.
func step(chunk []byte, at, limit int) (next int, events int64) {
	for at < limit {
		size, width := uint64(chunk[at]), 1
		if size >= 0x80 {
			size, width = binary.Uvarint(chunk[at:])
		}
		if width <= 0 || size <= uint64(width) || size > uint64(len(chunk)-at) {
			return 0, 0
		}
		if chunk[at+width] >= firstEventType {
			events++
		}
		at += int(size)
	}
	return at, events
}
