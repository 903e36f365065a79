package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// readChunks reads a plain recording from a stream. It buffers until it sees where the next chunk starts,
// and reads what is before that as a file of its own, so damage is dealt with as in a file.
// It returns errWalkEnded once a callback has returned false.
func readChunks(stream io.Reader, visit func(*Chunk, ChunkInfo) bool, damaged func(Damage) bool) error {
	s := chunkStream{visit: visit, damaged: damaged}
	for {
		// A claimed size is not trusted: the buffer grows only as bytes arrive.
		_, err := io.CopyN(&s.buffer, stream, s.wanted())
		if errors.Is(err, io.EOF) {
			return s.read(s.buffer.Len())
		}
		if err != nil {
			return errors.Join(err, s.read(s.buffer.Len()))
		}
		found := s.locate(s.buffer.Len()).chunks
		if last := len(found) - 1; last >= 0 && found[last].Offset > 0 {
			err = s.read(int(found[last].Offset))
		} else if s.buffer.Len() >= mostBuffered {
			err = fmt.Errorf("no chunk ends within %d bytes of byte %d, so the rest was not read", MaxChunkSize, s.offset)
		}
		if err != nil {
			return err
		}
	}
}

const mostBuffered = MaxChunkSize + headerSize

type chunkStream struct {
	buffer  bytes.Buffer
	offset  int64 // of the buffer's start
	reader  Reader
	visit   func(*Chunk, ChunkInfo) bool
	damaged func(Damage) bool
}

// wanted returns how many more bytes may show the next chunk's header.
func (s *chunkStream) wanted() int64 {
	have := int64(s.buffer.Len())
	want := max(2*have, headerSize)
	h, err := parseHeader(s.buffer.Bytes())
	if err == nil && h.size <= MaxChunkSize && h.size+headerSize > have {
		want = h.size + headerSize
	}
	return min(want, mostBuffered) - have
}

func (s *chunkStream) locate(size int) *locator {
	l := &locator{source: bytes.NewReader(s.buffer.Bytes()[:size]), size: int64(size)}
	l.locate()
	return l
}

// read takes the first bytes out of the buffer, and visits their chunks.
func (s *chunkStream) read(size int) error {
	l := s.locate(size)
	if s.offset == 0 && size == s.buffer.Len() && len(l.chunks) == 0 {
		return fmt.Errorf("the recording cannot be read: %w", l.cause)
	}
	report := func(lost Damage) bool {
		lost.Offset += s.offset
		return s.damaged(lost)
	}
	s.reader.source = l.source
	for _, info := range l.chunks {
		chunk, err := s.reader.ReadChunk(info, nil)
		info.Offset += s.offset
		lost, isDamage := errors.AsType[Damage](err)
		switch {
		case isDamage && !report(lost), err == nil && !s.visit(chunk, info):
			return errWalkEnded
		case err != nil && !isDamage:
			return err
		}
	}
	for _, lost := range l.damage {
		if !report(lost) {
			return errWalkEnded
		}
	}
	s.buffer.Next(size)
	s.offset += int64(size)
	return nil
}
