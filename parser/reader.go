package parser

import (
	"fmt"
	"io"
	"iter"
)

// A Reader finds and reads the chunks of one file. It is safe for concurrent
// use if its source is.
type Reader struct {
	source io.ReaderAt
	chunks []ChunkInfo
	damage []Damage
	parser Parser
}

// ChunkInfo says where a chunk is.
type ChunkInfo struct {
	Header
	Offset int64
	Size   int64 // as far as the file has it
}

// NewReader reads the chunk headers of a file of the given size. It steps over
// damage to the chunks after it, and fails only if it finds none.
func NewReader(source io.ReaderAt, size int64) (*Reader, error) {
	l := locator{source: source, size: size}
	l.locate()
	switch {
	case l.err != nil:
		return nil, l.err
	case len(l.chunks) > 0:
		return &Reader{source: source, chunks: l.chunks, damage: l.damage}, nil
	case l.cause != nil:
		return nil, l.cause
	default:
		return nil, ErrNotRecording
	}
}

// Chunks lists the chunks in the file's order, which need not be that of time.
func (r *Reader) Chunks() []ChunkInfo { return r.chunks }

// Damage lists what is wrong between and around the chunks. Each [Chunk] lists
// what is wrong inside it.
func (r *Reader) Damage() []Damage { return r.damage }

// ReadChunk reads and parses a chunk. It uses buf if that is large enough, and
// the chunk is then valid until buf is changed. A chunk that cannot be parsed
// gives an error of type [Damage].
func (r *Reader) ReadChunk(info ChunkInfo, buf []byte) (*Chunk, error) {
	if info.Size < 0 || info.Size > MaxChunkSize {
		return nil, Damage{Offset: info.Offset, Reason: "the chunk's size is out of bounds"}
	}
	if int64(cap(buf)) < info.Size {
		buf = make([]byte, info.Size)
	}
	buf = buf[:info.Size]
	if err := readFull(r.source, buf, info.Offset); err != nil {
		return nil, err
	}
	chunk, err := r.parser.Parse(buf)
	if err != nil {
		return nil, Damage{
			Offset: info.Offset, Size: info.Size,
			Reason: fmt.Sprintf("a chunk of %d bytes was left out, because %v", info.Size, err),
		}
	}
	return chunk, nil
}

// All walks the chunks in the file's order, with an error in place of each that
// cannot be read. It reuses one buffer: a chunk and its events are valid
// until the next step, and read as nonsense after it. To keep events, use [Recording.Events].
func (r *Reader) All() iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		var largest int64
		for _, info := range r.chunks {
			largest = max(largest, info.Size)
		}
		buf := make([]byte, largest)
		for _, info := range r.chunks {
			if !yield(r.ReadChunk(info, buf)) {
				return
			}
		}
	}
}
