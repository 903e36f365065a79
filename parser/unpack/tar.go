package unpack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
)

// Only names and sizes are needed from a tar file, and archive/tar would add
// 48 KB to a gzipped WebAssembly build.

const (
	tarBlock   = 512
	maxTarNote = 1 << 20
)

var errTarHeader = errors.New("tar: invalid header")

type tarEntry struct {
	name   string
	size   int64
	isFile bool
}

func (w *walker) tar(name string, in io.Reader, depth int) {
	for w.fatal == nil {
		entry, err := w.readTarHeader(in)
		if errors.Is(err, io.EOF) {
			// The checksum of any compression around the archive comes after its padding.
			_, _ = io.CopyN(io.Discard, in, bufferSize)
			return
		}
		if err != nil {
			w.damage(name, err)
			return
		}
		content := &layer{w: w, name: name + "/" + entry.name, r: &exactReader{r: in, left: entry.size}}
		if entry.isFile {
			w.stream(content.name, content, depth+1)
		}
		if !content.finish() {
			return
		}
		_, _ = io.CopyN(io.Discard, in, tarPadding(entry.size)) // a cut shows at the next header
	}
}

func tarPadding(size int64) int64 { return -size & (tarBlock - 1) }

// readTarHeader returns io.EOF after the last entry. A long name or a large
// size comes in a note before the header that it overrides.
func (w *walker) readTarHeader(in io.Reader) (tarEntry, error) {
	notes := map[string]string{}
	for w.enter() {
		var block [tarBlock]byte
		if _, err := io.ReadFull(in, block[:]); err != nil {
			return tarEntry{}, unexpected(err)
		}
		if block == [tarBlock]byte{} {
			break
		}
		size, ok := tarNumber(block[124:136])
		if !ok || !isTar(block[:]) {
			return tarEntry{}, errTarHeader
		}
		kind := block[156]
		if kind == 'L' || kind == 'x' {
			if err := readTarNote(in, kind, size, notes); err != nil {
				return tarEntry{}, err
			}
			continue
		}
		entry := tarEntry{name: untilNUL(block[:100]), size: size, isFile: kind == '0' || kind == 0}
		if prefix := untilNUL(block[345:500]); prefix != "" && string(block[257:263]) == "ustar\x00" {
			entry.name = prefix + "/" + entry.name
		}
		if path, ok := notes["path"]; ok {
			entry.name = path
		}
		if size, err := strconv.ParseUint(notes["size"], 10, 63); err == nil {
			entry.size = int64(size)
		}
		return entry, nil
	}
	return tarEntry{}, io.EOF
}

// readTarNote reads a GNU long name (kind L), or pax lines of "length key=value".
func readTarNote(in io.Reader, kind byte, size int64, notes map[string]string) error {
	if size > maxTarNote {
		return errTarHeader
	}
	note := make([]byte, size+tarPadding(size))
	if _, err := io.ReadFull(in, note); err != nil {
		return unexpected(err)
	}
	if kind == 'L' {
		notes["path"] = untilNUL(note)
		return nil
	}
	for line := range strings.SplitSeq(string(note[:size]), "\n") {
		_, line, _ = strings.Cut(line, " ")
		if key, value, _ := strings.Cut(line, "="); key == "path" || key == "size" {
			notes[key] = value
		}
	}
	return nil
}

// isTar goes by the header's checksum, since old archives have no magic.
func isTar(head []byte) bool {
	const sumAt, sumEnd = 148, 156
	if len(head) < tarBlock {
		return false
	}
	var sum int64
	for i, b := range head[:tarBlock] {
		if sumAt <= i && i < sumEnd {
			b = ' '
		}
		sum += int64(b)
	}
	stated, ok := tarNumber(head[sumAt:sumEnd])
	return ok && sum == stated
}

// tarNumber reads octal digits or, if the top bit is set, a binary number.
func tarNumber(field []byte) (int64, bool) {
	if field[0] == 0x80 {
		return int64(binary.BigEndian.Uint64(field[len(field)-8:]) & math.MaxInt64), true
	}
	n, err := strconv.ParseUint("0"+strings.Trim(string(field), " \x00"), 8, 63)
	return int64(n), err == nil
}

func untilNUL(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}
