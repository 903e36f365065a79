package unpack

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/flate"
)

// A zip file is read by the header before each entry and not by the directory
// at its end, because a zip inside another wrapper cannot seek, and one that is
// cut short has no directory.

const (
	zipEntryMagic   = "PK\x03\x04"
	zipTrailerMagic = "PK\x07\x08"

	zipStored   = 0
	zipDeflated = 8
	zipZstd     = 93
)

var (
	errZipHeader   = errors.New("zip: no entry where one should start")
	errZipChecksum = errors.New("zip: invalid checksum")

	little = binary.LittleEndian
)

type zipEntry struct {
	name       string
	method     uint16
	encrypted  bool
	hasTrailer bool // the checksum and size follow the data, and may be zero here
	checksum   uint32
	size       int64 // as stored
}

func (w *walker) zip(name string, in *bufio.Reader, depth int) {
	for w.enter() {
		entry, err := readZipHeader(in)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				w.damage(name, err)
			}
			return
		}
		if depth == 0 && strings.HasSuffix(entry.name, ".class") {
			w.other = javaArchive
		}
		if !w.zipEntry(name+"/"+entry.name, entry, in, depth) {
			return
		}
	}
}

// zipEntry looks into an entry, and reports whether in then stands at the next.
func (w *walker) zipEntry(name string, entry zipEntry, in *bufio.Reader, depth int) bool {
	var stored io.Reader = &exactReader{r: in, left: entry.size}
	deflated := entry.method == zipDeflated && !entry.encrypted
	endsItself := entry.hasTrailer && deflated
	switch {
	case endsItself:
		stored = in // flate takes no byte too many from a bufio.Reader
	case entry.hasTrailer:
		stored = &untilTrailer{in: in}
	}

	content := &layer{w: w, name: name, r: stored, expands: entry.method != zipStored}
	sum, recordingsBefore := crc32.NewIEEE(), w.recordings
	switch {
	case entry.encrypted:
		w.unreadable(name, "encrypted")
	case deflated:
		content.r = flate.NewReader(stored)
		fallthrough
	case entry.method == zipStored || entry.method == zipZstd:
		w.stream(name, io.TeeReader(content, sum), depth+1)
	default:
		w.unreadable(name, fmt.Sprintf("packed with zip method %d", entry.method))
	}

	// Only a recording that was read to its end can be checked, or needs to be.
	check := w.recordings > recordingsBefore && content.end != nil && !content.isDamaged() && entry.method != zipZstd
	if !endsItself {
		content = &layer{w: w, name: name, r: stored}
	}
	if !content.finish() {
		return false
	}
	if entry.hasTrailer {
		entry.checksum = readZipTrailer(in)
	}
	if check && sum.Sum32() != entry.checksum {
		w.damage(name, errZipChecksum)
	}
	return true
}

func (w *walker) unreadable(name, why string) {
	w.other = verdict{what: "an archive whose entries are " + why, advice: unpackYourself, telling: true, ofArchive: true}
	w.warn(fmt.Sprintf("%s was not read: it is %s.", name, why))
}

// readZipHeader returns io.EOF after the last entry.
func readZipHeader(in *bufio.Reader) (zipEntry, error) {
	magic, err := in.Peek(4)
	switch {
	case err != nil:
		return zipEntry{}, unexpected(err)
	case string(magic[:2]) != "PK":
		return zipEntry{}, errZipHeader
	case string(magic) != zipEntryMagic:
		return zipEntry{}, io.EOF
	}
	var fixed [30]byte
	if _, err := io.ReadFull(in, fixed[:]); err != nil {
		return zipEntry{}, unexpected(err)
	}
	nameSize := int(little.Uint16(fixed[26:]))
	rest := make([]byte, nameSize+int(little.Uint16(fixed[28:])))
	if _, err := io.ReadFull(in, rest); err != nil {
		return zipEntry{}, unexpected(err)
	}
	entry := zipEntry{
		name:       string(rest[:nameSize]),
		encrypted:  fixed[6]&1 != 0,
		hasTrailer: fixed[6]&8 != 0,
		method:     little.Uint16(fixed[8:]),
		checksum:   little.Uint32(fixed[14:]),
		size:       int64(little.Uint32(fixed[18:])),
	}
	for extra := rest[nameSize:]; len(extra) >= 20 && entry.size == math.MaxUint32; {
		const zip64 = 1
		if little.Uint16(extra) == zip64 {
			entry.size = int64(little.Uint64(extra[12:]) & math.MaxInt64)
			break
		}
		extra = extra[min(len(extra), 4+int(little.Uint16(extra[2:]))):]
	}
	return entry, nil
}

// readZipTrailer returns the checksum that follows an entry's data. The
// trailer's magic is optional, and nothing says whether its two sizes take four
// bytes or eight, except where the next header starts.
func readZipTrailer(in *bufio.Reader) (checksum uint32) {
	if magic, _ := in.Peek(4); string(magic) == zipTrailerMagic {
		_, _ = in.Discard(4)
	}
	trailer, _ := in.Peek(16)
	if len(trailer) >= 4 {
		checksum = little.Uint32(trailer)
	}
	size := 20
	if len(trailer) == 16 && (string(trailer[12:]) == zipEntryMagic || string(trailer[12:]) == "PK\x01\x02") {
		size = 12
	}
	_, _ = in.Discard(size) // a cut shows at the next header
	return checksum
}

// untilTrailer reads an entry of unknown size, up to the trailer that states
// the right one.
type untilTrailer struct {
	in   *bufio.Reader
	read uint32 // the low half is enough to know the trailer by
}

func (u *untilTrailer) Read(p []byte) (int, error) {
	const known = 12 // the magic, the checksum and the size
	ahead, err := u.in.Peek(max(known, u.in.Buffered()))
	if err != nil {
		return 0, unexpected(err)
	}
	if string(ahead[:4]) == zipTrailerMagic && little.Uint32(ahead[8:]) == u.read {
		return 0, io.EOF
	}
	ahead = ahead[:min(len(ahead), len(p)+known)]
	safe := len(ahead) - len(zipTrailerMagic) + 1
	if next := bytes.Index(ahead[1:], []byte(zipTrailerMagic)); next >= 0 {
		safe = 1 + next
	}
	n, err := u.in.Read(p[:min(len(p), safe)])
	u.read += uint32(n)
	return n, err
}
