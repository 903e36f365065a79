package analysis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser/unpack"
)

// A Scratch keeps a recording that comes out of a wrapper as a stream, so that it can be read at any place.
type Scratch func(ctx context.Context, name string, recording io.Reader) (store.File, error)

func inMemory(_ context.Context, name string, recording io.Reader) (store.File, error) {
	data, err := io.ReadAll(recording)
	return store.File{Name: name, Size: int64(len(data)), Data: bytes.NewReader(data)}, err
}

const (
	maxIgnoredNamed = 3
	// In a browser each read of a file is a round trip to its main process, so reads are large.
	readAhead = 4 << 20
)

// A finder finds the plain recordings in the chosen files.
type finder struct {
	scratch  Scratch
	progress func(protocol.Progress) // may be nil

	recordings []store.File
	warnings   []string
	ignored    []*unpack.NotRecordingError
}

func (f *finder) search(ctx context.Context, files []store.File) error {
	var wrapped []unpack.File
	for _, plain := range files {
		file := unpack.File{Name: plain.Name, Data: plain.Data, Size: plain.Size}
		isWrapped, err := unpack.IsWrapped(file)
		switch {
		case err != nil:
			if !f.ignore(err) {
				return err
			}
		case isWrapped:
			wrapped = append(wrapped, file)
		default:
			f.recordings = append(f.recordings, plain)
		}
	}
	if err := f.unpack(ctx, wrapped); err != nil {
		return err
	}

	switch {
	case len(f.recordings) > 0:
		f.warnOfIgnored()
		return nil
	case len(files) == 0:
		return errors.New("There is no file to open: the folder is empty. Choose a .jfr file, or a folder that has some.")
	case len(files) == 1:
		return f.ignored[0]
	}
	return fmt.Errorf("None of the %d files is a flight recording. %w", len(files), f.ignored[0])
}

// name says what the recordings of files are called together.
func (f *finder) name(files []store.File) string {
	used := len(files) - len(f.ignored)
	switch {
	case len(files) == 1:
		return files[0].Name
	case used == 1 && len(f.recordings) == 1:
		return f.recordings[0].Name
	}
	return fmt.Sprintf("%d files", max(used, len(f.recordings)))
}

func (f *finder) unpack(ctx context.Context, files []unpack.File) error {
	keep := func(name string, recording io.Reader) error {
		file, err := f.scratch(ctx, name, recording)
		if err == nil {
			f.recordings = append(f.recordings, file)
		}
		return err
	}

	var before, total int64
	for _, file := range files {
		total += file.Size
	}
	block := make([]byte, 0, min(readAhead, total))
	for _, file := range files {
		file.Data = &streamReader{ctx: ctx, source: file.Data, block: block}
		if f.progress != nil {
			file.Progress = func(done int64) { f.progress(protocol.Progress{Unpacking: true, Done: before + done, Total: total}) }
		}
		warnings, err := unpack.Walk(file, keep)
		if err != nil && !f.ignore(err) {
			return err
		}
		f.warnings = append(f.warnings, warnings...)
		before += file.Size
	}
	return nil
}

// ignore reports whether err says no more than that a file holds no recording.
func (f *finder) ignore(err error) bool {
	other, ok := errors.AsType[*unpack.NotRecordingError](err)
	if ok {
		f.ignored = append(f.ignored, other)
	}
	return ok
}

func (f *finder) warnOfIgnored() {
	for _, file := range f.ignored[:min(len(f.ignored), maxIgnoredNamed)] {
		f.warnings = append(f.warnings, fmt.Sprintf("%s was left out: it is %s.", file.Name, file.What))
	}
	if more := len(f.ignored) - maxIgnoredNamed; more > 0 {
		f.warnings = append(f.warnings, fmt.Sprintf("Other files that hold no recording were left out too: %d of them.", more))
	}
}

// A streamReader serves the small forward reads of a decompressor from large
// blocks, and paces them.
type streamReader struct {
	ctx    context.Context
	source io.ReaderAt
	block  []byte // its capacity is fixed
	start  int64  // of block in source
}

func (r *streamReader) ReadAt(p []byte, offset int64) (n int, err error) {
	if err := pace.Step(r.ctx); err != nil {
		return 0, err
	}
	for n < len(p) {
		at := offset + int64(n)
		if at < r.start || at >= r.start+int64(len(r.block)) {
			filled, err := r.source.ReadAt(r.block[:cap(r.block)], at)
			r.block, r.start = r.block[:filled], at
			if filled == 0 {
				return n, err
			}
		}
		n += copy(p[n:], r.block[at-r.start:])
	}
	return n, nil
}
