package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	// maxDamage bounds the list of damage, and the searching that a file can ask for.
	maxDamage    = 100
	searchWindow = 1 << 20
)

// locator finds the chunks of a file from their headers alone.
type locator struct {
	source io.ReaderAt
	size   int64
	chunks []ChunkInfo
	damage []Damage
	cause  error // why the first unreadable header was refused
	err    error // from the source
	window []byte

	// The latest header read. In a browser each read costs a millisecond, however small.
	head       []byte
	headOffset int64
	// legacyRead is how much metadata of format 0.9 has been read.
	legacyRead int64
}

// read returns up to len(buf) bytes: fewer at the end of the file.
func (l *locator) read(buf []byte, offset int64) []byte {
	if l.err != nil || offset < 0 || offset >= l.size {
		return nil
	}
	buf = buf[:min(int64(len(buf)), l.size-offset)]
	l.err = readFull(l.source, buf, offset)
	if l.err != nil {
		return nil
	}
	return buf
}

func readFull(source io.ReaderAt, buf []byte, offset int64) error {
	n, err := source.ReadAt(buf, offset)
	switch {
	case n == len(buf):
		return nil
	case err == nil || errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	default:
		return err
	}
}

func (l *locator) headAt(offset int64) []byte {
	if l.head == nil || offset != l.headOffset {
		l.head, l.headOffset = l.read(make([]byte, headerSize), offset), offset
	}
	return l.head
}

func (l *locator) header(offset int64) (Header, error) {
	h, err := parseHeader(l.headAt(offset))
	if err == nil && h.isLegacy() {
		err = l.completeLegacyHeader(&h, offset)
	}
	return h, err
}

func (l *locator) lose(from, to int64, reason string) {
	l.damage = append(l.damage, Damage{Offset: from, Size: to - from, Reason: reason})
}

func (l *locator) locate() {
	for offset := int64(0); offset < l.size && l.err == nil; {
		if len(l.damage) >= maxDamage {
			l.lose(offset, l.size, "the file is damaged in too many places, and the rest of it was not read")
			return
		}
		h, err := l.header(offset)
		if err != nil {
			offset = l.skipUnreadable(offset, err)
		} else {
			offset = l.addChunk(offset, h)
		}
	}
}

func (l *locator) skipUnreadable(offset int64, cause error) (next int64) {
	next = l.search(offset+1, l.size)
	if l.cause == nil {
		l.cause = cause
	}
	switch last := len(l.chunks) - 1; {
	case !errors.Is(cause, ErrNotRecording):
		l.lose(offset, next, fmt.Sprintf("a chunk of %d bytes was left out, because %v", next-offset, cause))
	case last >= 0 && l.chunks[last].Unfinished:
		l.lose(offset, next, fmt.Sprintf("%d bytes written after the JVM's last flush cannot be read", next-offset))
	default:
		l.lose(offset, next, fmt.Sprintf("%d bytes that are not part of a recording were skipped", next-offset))
	}
	return next
}

func (l *locator) addChunk(offset int64, h Header) (next int64) {
	next = l.size
	claimed := h.size >= headerSize && h.size <= l.size-offset && h.metadata != 0
	if claimed {
		next = offset + h.size
	}
	if !claimed || next < l.size && !bytes.HasPrefix(l.headAt(next), []byte(magic)) {
		// The size may be wrong, or the chunk cut short with another file appended.
		next = l.search(offset+1, next)
	}
	info := ChunkInfo{Header: h, Offset: offset, Size: next - offset}
	switch {
	case info.Size > MaxChunkSize:
		l.cause = limitError{
			fmt.Errorf("it has a chunk of %d bytes, and the limit is %d", info.Size, MaxChunkSize),
			"Record again with smaller chunks: -XX:FlightRecorderOptions:maxchunksize=12m, or async-profiler's chunksize=100m",
		}
		l.lose(offset, next, "a chunk was left out, because "+l.cause.Error())
		return next
	case h.Unfinished:
		l.lose(offset, offset, "the chunk was still being written, so its last events are missing")
	case info.Size < h.size:
		l.damage = append(l.damage, Damage{
			Offset: next, Size: h.size - info.Size,
			Reason: fmt.Sprintf("the chunk is cut short after %d of its %d bytes", info.Size, h.size),
		})
	}
	l.chunks = append(l.chunks, info)
	return next
}

// search returns where the first chunk from offset on begins, or limit if none does before it.
func (l *locator) search(offset, limit int64) int64 {
	if l.window == nil {
		l.window = make([]byte, min(searchWindow, l.size))
	}
	for candidates := 0; offset < limit && l.err == nil; {
		window := l.read(l.window, offset)
		for from := 0; ; from++ {
			found := bytes.Index(window[from:], []byte(magic))
			if found < 0 {
				break
			}
			from += found
			candidates++
			if offset+int64(from) >= limit || candidates > 100_000 {
				return limit
			}
			if l.beginsChunk(offset + int64(from)) {
				return offset + int64(from)
			}
		}
		offset += int64(max(1, len(window)-len(magic)+1))
	}
	return limit
}

// beginsChunk tells a real header from the copy that HotSpot writes into a
// checkpoint at each flush, as an array that starts with its length.
func (l *locator) beginsChunk(offset int64) bool {
	h, err := l.header(offset)
	if err != nil {
		return false
	}
	if before := l.read(make([]byte, 1), offset-1); len(before) == 0 || before[0] != headerSize || h.isLegacy() {
		return true
	}
	return l.recordIs(offset+h.metadata, metadataRecord) && l.recordIs(offset+h.checkpoint, checkpointRecord)
}

func (l *locator) recordIs(offset int64, want uint64) bool {
	data := l.read(make([]byte, 18), offset)
	size, pos := varint(data, 0)
	id, pos := varint(data, pos)
	return pos != bad && id == want && size > uint64(pos) && size <= uint64(l.size-offset)
}
