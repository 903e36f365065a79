package server

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

// recording returns bytes that start like one, and do not shrink.
func recording(size int) []byte {
	data := make([]byte, size)
	rand.New(rand.NewSource(int64(size))).Read(data)
	copy(data, "FLR\x00\x00\x02\x00\x01")
	return data
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

// open opens blobs under the names a, b, c and so on.
func (r *rig) open(slot protocol.Slot, blobs ...*fakeBlob) (opened protocol.Recording, failure string) {
	load, handles := wire.Load{Slot: slot}, []protocol.Handle(nil)
	for i, blob := range blobs {
		load.Names, handles = append(load.Names, string(rune('a'+i))), append(handles, blob)
	}
	r.begin(wire.Open, load, handles...)
	reply, failure := r.next()
	if failure == "" {
		opened = decode[protocol.Recording](reply)
	}
	return opened, failure
}

func TestWhatReachesTheAnalysis(t *testing.T) {
	one, two, text := recording(1000), recording(2000), []byte("some notes\n")
	for _, c := range []struct {
		name     string
		files    [][]byte
		want     []byte
		called   string
		warnings []string // how each starts
		failure  string
	}{
		{name: "plain", files: [][]byte{one}, want: one, called: "a"},
		{name: "plain and packed", files: [][]byte{one, gzipped(two), gzipped(one)}, want: slices.Concat(one, two, one), called: "3 files"},
		{name: "one among others", files: [][]byte{text, one, gzipped(text)}, want: one, called: "b", warnings: []string{"a was left out: it is ", "c was left out: it is compressed"}},
		{name: "many others", files: [][]byte{one, two, nil, nil, nil, nil, nil}, want: slices.Concat(one, two), called: "2 files",
			warnings: []string{"c was left out: it is empty", "d was", "e was", "Other files that hold no recording were left out too: 2"}},
		{name: "empty", files: [][]byte{nil}, failure: "a is empty"},
		{name: "only others", files: [][]byte{nil, text}, failure: "None of the 2 files is a flight recording. a is empty"},
		{name: "nothing", failure: "There is no file to open"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig()
			var blobs []*fakeBlob
			for _, data := range c.files {
				blobs = append(blobs, &fakeBlob{data: data})
			}
			opened, failure := r.open(protocol.Current, blobs...)
			if !strings.HasPrefix(failure, c.failure) || opened.Name != c.called || !slices.EqualFunc(opened.Warnings, c.warnings, strings.HasPrefix) {
				t.Errorf("opened %q with warnings %q, or failed with %q", opened.Name, opened.Warnings, failure)
			}
			if got, _ := r.export(); !bytes.Equal(got, c.want) {
				t.Errorf("got %d bytes, not the %d of the recordings", len(got), len(c.want))
			}
		})
	}
}

func TestLargeStreamsMoveInBlocks(t *testing.T) {
	r, large := newRig(), recording(2*blockSize+12345)
	packed := gzipped(large)
	r.open(protocol.Current, &fakeBlob{data: packed})
	if got, failure := r.export(); !bytes.Equal(got, large) || r.largestPart > blockSize {
		t.Errorf("got %d of %d bytes, in parts of up to %d; %s", len(got), len(large), r.largestPart, failure)
	}
	if len(r.progress) == 0 || !r.progress[0].Unpacking || r.progress[0].Total != int64(len(packed)) {
		t.Errorf("progress: %+v", r.progress)
	}
}

func TestACutWrapperKeepsWhatCameOut(t *testing.T) {
	r, whole := newRig(), recording(500_000)
	opened, failure := r.open(protocol.Current, &fakeBlob{data: gzipped(whole)[:400_000]})
	kept, _ := r.export()
	if len(opened.Warnings) != 1 || len(kept) < 350_000 || !bytes.HasPrefix(whole, kept) {
		t.Errorf("kept %d bytes with warnings %q; %s", len(kept), opened.Warnings, failure)
	}
}

func TestNoRoom(t *testing.T) {
	r := newRig()
	r.room = 500
	if _, failure := r.open(protocol.Current, &fakeBlob{data: gzipped(recording(1000))}); failure != errNoRoomToUnpack.Error() {
		t.Errorf("unpacking: %q", failure)
	}
	r.open(protocol.Current, &fakeBlob{data: recording(1000)})
	if _, failure := r.export(); failure != errNoRoomToExport.Error() {
		t.Errorf("exporting: %q", failure)
	}
}

func TestAChangedFileIsNeverMisread(t *testing.T) {
	r, file := newRig(), &fakeBlob{data: recording(1000)}
	r.open(protocol.Current, file)
	if _, failure := r.open(protocol.Baseline, &fakeBlob{data: file.data, changed: true}); !strings.Contains(failure, "Drop it again") {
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

func TestReadersAgreeWithTheBytes(t *testing.T) {
	data, random := recording(1000), rand.New(rand.NewSource(1))
	direct := &blobReader{blobs: newRig(), blob: &fakeBlob{data: data}, size: int64(len(data))}
	for _, reader := range []io.ReaderAt{direct, &streamReader{ctx: t.Context(), source: direct, block: make([]byte, 0, 64)}} {
		for range 2000 {
			offset, length := random.Int63n(1100), 1+random.Intn(200)
			got, want := make([]byte, length), make([]byte, length)
			n, err := reader.ReadAt(got, offset)
			wantN, wantErr := bytes.NewReader(data).ReadAt(want, offset)
			if !bytes.Equal(got[:n], want[:wantN]) || (err == nil) != (wantErr == nil) {
				t.Fatalf("%T, %d bytes at %d: %d, %v; want %d, %v", reader, length, offset, n, err, wantN, wantErr)
			}
		}
	}
}
