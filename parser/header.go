package parser

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

const (
	magic      = "FLR\x00"
	headerSize = 68

	metadataRecord   = 0
	checkpointRecord = 1

	// MaxChunkSize is the largest chunk that is read. A JVM starts a new chunk
	// after 12 MB, and async-profiler after 100 MB.
	MaxChunkSize = 1 << 30
)

// A limitError is about a file that may well be sound, so that copying it again would not help.
type limitError struct {
	error
	remedy string
}

// Remedy says what would.
func (e limitError) Remedy() string { return e.remedy }

// ErrNotRecording means that the bytes do not start as a recording does.
var ErrNotRecording = errors.New("not a JDK Flight Recorder file")

// A Header is what a chunk says about itself.
type Header struct {
	Major, Minor   int // the format's version
	Start          time.Time
	Duration       time.Duration // zero from producers that do not fill it in
	StartTicks     int64
	TicksPerSecond int64
	Unfinished     bool // the JVM was still writing the chunk

	size, checkpoint, metadata int64
}

func (h *Header) isLegacy() bool { return h.Major == 0 && h.Minor == 9 }

// parseHeader needs the first headerSize bytes of a chunk, or all there are.
func parseHeader(data []byte) (h Header, err error) {
	if len(data) < len(magic) || string(data[:len(magic)]) != magic {
		return h, ErrNotRecording
	}
	if len(data) < headerSize {
		return h, errors.New("it is cut short inside its header")
	}
	at := func(pos int) int64 { return int64(binary.BigEndian.Uint64(data[pos:])) }
	h.Major, h.Minor = int(binary.BigEndian.Uint16(data[4:])), int(binary.BigEndian.Uint16(data[6:]))
	if h.isLegacy() {
		h.metadata = at(8)
		return h, nil
	}
	if h.Major != 1 && h.Major != 2 {
		return h, limitError{
			fmt.Errorf("it has format version %d.%d, and only versions 0.9 to 2.x are known", h.Major, h.Minor),
			"If a newer JDK wrote it, it needs a newer jfrscope",
		}
	}
	h.size, h.checkpoint, h.metadata = at(8), at(16), at(24)
	h.Start, h.Duration = time.Unix(0, at(32)), time.Duration(at(40))
	h.StartTicks, h.TicksPerSecond = at(48), at(56)
	h.Unfinished = data[64] != 0 || h.metadata == 0
	const century = 100 * 365 * 24 * time.Hour
	switch {
	case h.TicksPerSecond <= 0 || h.size < 0 || at(32) < 0 || at(32) > int64(2*century) || h.Duration > century/2:
		return h, errors.New("its header is damaged")
	case data[67]&1 == 0:
		return h, errors.New("it stores fixed-width integers, a variant of the format that is not supported")
	}
	h.Duration = max(h.Duration, 0)
	return h, nil
}

// Damage is a part of a file or chunk that could not be read.
type Damage struct { //nolint:errname // it is listed far more often than it is returned as an error
	Offset int64 // from the start of the unpacked file for a Recording or a Reader, and of the chunk for a Chunk
	Size   int64 // how many bytes were lost, if that is known
	Reason string
}

// Error says what was lost and where.
func (d Damage) Error() string { return fmt.Sprintf("at byte %d: %s", d.Offset, d.Reason) }
