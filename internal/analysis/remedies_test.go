package analysis

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// zeroPadded reads as its bytes, and then as zeros for ever.
type zeroPadded []byte

func (z zeroPadded) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	copy(p, z[min(offset, int64(len(z))):])
	return len(p), nil
}

func TestASoundFileIsNeverCalledDamaged(t *testing.T) {
	const (
		majorAt, sizeAt, checkpointAt, stateAt, headerSize = 5, 8, 16, 64, 68
		zstdWithAWindowOf1GiB                              = "\x28\xb5\x2f\xfd\x00\xa0\x21\x00\x00FLR\x00"
	)
	header := fixture.Bytes(t, fixture.Values25)[:headerSize]
	huge, newer, unflushed := bytes.Clone(header), bytes.Clone(header), bytes.Clone(header)
	binary.BigEndian.PutUint64(huge[sizeAt:], parser.MaxChunkSize+1)
	newer[majorAt] = 3
	binary.BigEndian.PutUint64(unflushed[sizeAt:], headerSize)
	clear(unflushed[checkpointAt:][:16])
	unflushed[stateAt] = 1
	killed := fixture.Bytes(t, fixture.Killed)

	for want, file := range map[string]store.File{
		"zstd needs -d --long=31":           {Data: strings.NewReader(zstdWithAWindowOf1GiB), Size: int64(len(zstdWithAWindowOf1GiB))},
		"maxchunksize":                      {Data: zeroPadded(huge), Size: parser.MaxChunkSize + 1},
		"needs a newer jfrscope":            {Data: zeroPadded(newer), Size: 100},
		"was killed, or is still running":   {Data: zeroPadded(unflushed), Size: 100},
		"breaks off, as its JVM was killed": {Data: bytes.NewReader(killed), Size: int64(len(killed))},
	} {
		file.Name = "app.jfr"
		recording, err := NewSession().Open(t.Context(), protocol.Current, []store.File{file}, store.Options{})
		said := strings.Join(recording.Warnings, " ")
		if err != nil {
			said = err.Error()
		}
		if !strings.Contains(said, want) || strings.Contains(said, "damaged") || strings.Contains(said, "Copy it again") || strings.Contains(said, "At byte 0") {
			t.Errorf("%q, want %q", said, want)
		}
	}
}
