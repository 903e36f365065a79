package unpack

import (
	"archive/tar"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
)

func (w *walker) tar(name string, in io.Reader, depth int) {
	// An archive ends with a mark, so the end of its bytes is a cut, also between two entries.
	archive := tar.NewReader(&exactReader{r: in, left: math.MaxInt64})
	for w.enter() {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// The checksum of any compression around the archive comes after its padding.
			_, _ = io.CopyN(io.Discard, in, bufferSize)
			return
		}
		if entry == nil { // an odd path is reported beside a good entry, and harms nothing that is never written
			w.damage(name, err)
			return
		}
		content := &layer{w: w, name: name + "/" + entry.Name, r: archive, expands: isSparse(entry)}
		if entry.Typeflag == tar.TypeReg || entry.Typeflag == tar.TypeGNUSparse {
			w.stream(content.name, content, depth+1)
		}
		if !content.finish() {
			return
		}
	}
}

// isSparse reports whether an entry may be far larger than the archive.
func isSparse(entry *tar.Header) bool {
	return entry.Typeflag == tar.TypeGNUSparse || entry.PAXRecords["GNU.sparse.major"]+entry.PAXRecords["GNU.sparse.numblocks"]+entry.PAXRecords["GNU.sparse.map"] != ""
}

// isTar goes by the header's checksum, since old archives have no magic.
func isTar(head []byte) bool {
	const tarBlock, sumAt, sumEnd = 512, 148, 156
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
	stated, err := strconv.ParseInt(strings.Trim(string(head[sumAt:sumEnd]), " \x00"), 8, 64)
	return err == nil && sum == stated
}
