package server

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// blockSize is how much a stream moves across the border at once. Each crossing
// is a round trip to the browser's main process.
const blockSize = 4 << 20

var (
	errNoRoomToUnpack = errors.New("The browser has no room left for the unpacked recording. Unpack the file yourself and open the result, which is then read in place.")
	errNoRoomToExport = errors.New("The browser has no room left for this export. Select a shorter range or fewer events, and export again.")
)

// Blobs are bytes that the browser holds outside wasm memory. A File is one.
type Blobs interface {
	Size(blob protocol.Handle) int64
	// Read fills p from offset, and reports whether it could.
	Read(blob protocol.Handle, p []byte, offset int64) bool
	// Store copies p into a new Blob, unless there is no room.
	Store(p []byte) (blob protocol.Handle, ok bool)
	Join(parts []protocol.Handle) protocol.Handle
}

// A blobReader reads straight into its caller's buffer.
type blobReader struct {
	blobs  Blobs
	blob   protocol.Handle
	size   int64
	failed func() error
}

func (r *blobReader) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("read at a negative offset")
	}
	n := int(max(0, min(int64(len(p)), r.size-offset)))
	if n > 0 && !r.blobs.Read(r.blob, p[:n], offset) {
		return 0, r.failed()
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// A blobWriter keeps no more than one block of what it is given in wasm memory.
type blobWriter struct {
	*bufio.Writer
	parts *partWriter
}

func newBlobWriter(ctx context.Context, blobs Blobs, noRoom error) blobWriter {
	parts := &partWriter{ctx: ctx, blobs: blobs, noRoom: noRoom}
	return blobWriter{bufio.NewWriterSize(parts, blockSize), parts}
}

// finish returns all that was written since it was last called.
func (w blobWriter) finish() (protocol.Handle, error) {
	if err := w.Flush(); err != nil {
		return nil, err
	}
	blob := w.parts.blobs.Join(w.parts.stored)
	w.parts.stored = nil
	return blob, nil
}

type partWriter struct {
	ctx    context.Context
	blobs  Blobs
	noRoom error
	stored []protocol.Handle
}

// Write does not give up the turn: an export calls it when its state may not be whole.
func (w *partWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	part, ok := w.blobs.Store(p)
	if !ok {
		return 0, w.noRoom
	}
	w.stored = append(w.stored, part)
	return len(p), nil
}
