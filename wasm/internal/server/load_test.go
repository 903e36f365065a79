package server

import (
	"bytes"
	"io"
	"math/rand"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

func noise(size int) []byte {
	data := make([]byte, size)
	rand.New(rand.NewSource(int64(size))).Read(data)
	return data
}

func (r *rig) open(kind wire.Kind, name string, blob *fakeBlob) (failure string) {
	r.begin(kind, wire.Load{Files: []string{name}}, blob)
	_, failure = r.next()
	return failure
}

func TestLargeStreamsMoveInBlocks(t *testing.T) {
	r, large := newRig(), noise(2*blockSize+12345)
	r.open(wire.Open, "packed", &fakeBlob{data: large})
	if got, failure := r.export(); !bytes.Equal(got, large) || r.largestPart > blockSize {
		t.Errorf("got %d of %d bytes, in parts of up to %d; %s", len(got), len(large), r.largestPart, failure)
	}
	if len(r.progress) == 0 || !r.progress[0].Unpacking || r.progress[0].Total != int64(len(large)) {
		t.Errorf("progress: %+v", r.progress)
	}
}

func TestNoRoom(t *testing.T) {
	r := newRig()
	r.room = 500
	if failure := r.open(wire.Open, "packed", &fakeBlob{data: noise(1000)}); failure != errNoRoomToUnpack.Error() {
		t.Errorf("unpacking: %q", failure)
	}
	r.open(wire.Open, "plain", &fakeBlob{data: noise(1000)})
	if _, failure := r.export(); failure != errNoRoomToExport.Error() {
		t.Errorf("exporting: %q", failure)
	}
}

func TestAChangedFileIsNeverMisread(t *testing.T) {
	r, file := newRig(), &fakeBlob{data: noise(1000)}
	r.open(wire.Open, "new", file)
	if failure := r.open(wire.Stage, "old", &fakeBlob{data: file.data, changed: true}); !strings.Contains(failure, "Drop it again") {
		t.Errorf("opening: %q", failure)
	}
	if _, failure := r.export(); failure != "" {
		t.Errorf("the failed baseline spoiled the current recording: %q", failure)
	}
	// Once a read has failed, the analysis may have kept a wrong answer.
	for _, file.changed = range []bool{true, false} {
		if _, failure := r.export(); !strings.Contains(failure, "Drop it again") {
			t.Errorf("exporting: %q", failure)
		}
	}
}

func TestABlobReadsLikeItsBytes(t *testing.T) {
	data, random := noise(1000), rand.New(rand.NewSource(1))
	var reader io.ReaderAt = &blobReader{blobs: newRig(), blob: &fakeBlob{data: data}, size: int64(len(data))}
	for range 2000 {
		offset, length := random.Int63n(1100), 1+random.Intn(200)
		got, want := make([]byte, length), make([]byte, length)
		n, err := reader.ReadAt(got, offset)
		wantN, wantErr := bytes.NewReader(data).ReadAt(want, offset)
		if !bytes.Equal(got[:n], want[:wantN]) || (err == nil) != (wantErr == nil) {
			t.Fatalf("%d bytes at %d: %d, %v; want %d, %v", length, offset, n, err, wantN, wantErr)
		}
	}
}
