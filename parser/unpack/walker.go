package unpack

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

const (
	bufferSize    = 64 << 10
	maxZstdWindow = 256 << 20
	maxWarnings   = 20
)

// A walker is the state of one Walk.
type walker struct {
	file  File
	visit func(string, io.Reader) error

	consumed, expanded  int64
	entries, recordings int
	buffers             [maxDepth + 1]*bufio.Reader // by depth: an archive can have a million entries

	fatal    error // ends the walk; the layers above only see their input fail
	damaged  error // the first damage
	warnings []string
	outer    format  // of the file itself
	other    verdict // the most telling thing found that is no recording
}

// stream looks into r, which lies inside depth wrappers.
func (w *walker) stream(name string, r io.Reader, depth int) {
	if depth > maxDepth {
		w.exceed(fmt.Sprintf("it has more than %d wrappers inside one another", maxDepth))
		return
	}
	if w.buffers[depth] == nil {
		w.buffers[depth] = bufio.NewReaderSize(nil, bufferSize)
	}
	in := w.buffers[depth]
	in.Reset(r)
	head, _ := in.Peek(headSize)
	if w.fatal != nil {
		return
	}
	format := formatOf(head)
	if depth == 0 {
		w.outer = format
	}
	switch format {
	case formatRecording:
		w.recordings++
		if err := w.visit(name, in); err != nil && w.fatal == nil {
			w.fatal = err
		}
	case formatZip:
		w.zip(name, in, depth)
	case formatTar:
		w.tar(name, in, depth)
	case formatOther:
		w.note(describe(head))
	default:
		w.decompress(name, format, in, depth)
	}
}

func (w *walker) decompress(name string, format format, in io.Reader, depth int) {
	plain, release, err := decompressor(format, in)
	if err != nil {
		w.damage(name, err)
		return
	}
	defer release()
	w.stream(name, &layer{w: w, name: name, r: plain, expands: true}, depth+1)
}

func decompressor(format format, in io.Reader) (plain io.Reader, release func(), err error) {
	switch format {
	case formatGzip:
		plain, err = gzip.NewReader(in)
		return plain, func() {}, err
	case formatZstd:
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, nil, err
		}
		return decoder, decoder.Close, nil
	default:
		return lz4.NewReader(in), func() {}, nil
	}
}

// enter counts an archive's entry, and reports whether the walk goes on.
func (w *walker) enter() bool {
	w.entries++
	if w.entries > maxEntries {
		w.exceed(fmt.Sprintf("it has more than %d entries", maxEntries))
	}
	return w.fatal == nil
}

func (w *walker) exceed(why string) {
	if w.fatal == nil {
		w.fatal = fmt.Errorf("%s is %w: %s. Unpack it yourself, and open the .jfr files in it", w.file.Name, ErrLimit, why)
	}
}

func (w *walker) damage(name string, err error) {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		w.exceed(fmt.Sprintf("it was packed with a window of more than %d MiB, for which zstd needs -d --long=31", maxZstdWindow>>20))
	}
	if w.fatal != nil {
		return
	}
	if w.damaged == nil {
		w.damaged = err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		w.warn(fmt.Sprintf("%s is cut short after %d bytes. What was packed before the cut was kept.", w.file.Name, w.consumed))
		return
	}
	w.warn(fmt.Sprintf("The wrapper around %s is damaged (%v). What was unpacked until then was kept, but its end may be wrong.", name, err))
}

func (w *walker) warn(text string) {
	// One cut is felt by every layer.
	if n := len(w.warnings); n < maxWarnings && (n == 0 || w.warnings[n-1] != text) {
		w.warnings = append(w.warnings, text)
	}
}

func (w *walker) note(found verdict) {
	if w.other.what == "" || found.telling && !w.other.telling {
		w.other = found
	}
}

// nothingFound explains a walk that met no recording.
func (w *walker) nothingFound() verdict {
	switch {
	case w.outer == formatOther || w.other.ofArchive:
		return w.other
	case w.damaged != nil && !w.other.telling:
		return verdict{
			what:   fmt.Sprintf("a damaged %s file (%v)", w.outer, w.damaged),
			advice: copyAgain,
		}
	case w.entries == 0 && w.other.what != "":
		return verdict{what: fmt.Sprintf("compressed with %s, and what is inside is %s", w.outer, w.other.what), advice: w.other.advice}
	case w.other.telling:
		return verdict{what: "an archive with no recording in it; one of its entries is " + w.other.what, advice: w.other.advice}
	}
	return verdict{what: "an archive with no recording in it", advice: howToRecord}
}

// A source reads the file itself.
type source struct {
	w       *walker
	content io.Reader
}

func (s *source) Read(p []byte) (int, error) {
	w := s.w
	if w.fatal != nil {
		return 0, w.fatal
	}
	n, err := s.content.Read(p)
	w.consumed += int64(n)
	if n > 0 && w.file.Progress != nil {
		w.file.Progress(w.consumed)
	}
	if err != nil && err != io.EOF {
		w.fatal = fmt.Errorf("reading %s: %w", w.file.Name, err)
		return 0, w.fatal
	}
	return n, err
}

// A layer reads what a wrapper holds. It applies the limits on size, and turns
// damage into a warning and an early end.
type layer struct {
	w       *walker
	name    string
	r       io.Reader
	expands bool
	end     error // io.EOF, or the damage
}

func (l *layer) Read(p []byte) (n int, err error) {
	w := l.w
	if l.end == nil && w.fatal == nil {
		n, l.end = l.r.Read(p)
		if l.isDamaged() {
			w.damage(l.name, l.end)
		}
	}
	if l.expands {
		w.expanded += int64(n)
		switch {
		case w.expanded > maxBytes:
			w.exceed(fmt.Sprintf("it unpacks to more than %d GiB", maxBytes>>30))
		case w.expanded > freeBytes+maxRatio*w.consumed:
			w.exceed(fmt.Sprintf("it unpacks to more than %d times its size, which no recording does", maxRatio))
		}
	}
	switch {
	case w.fatal != nil:
		return 0, w.fatal
	case l.end != nil:
		return n, io.EOF
	}
	return n, nil
}

func (l *layer) isDamaged() bool { return l.end != nil && l.end != io.EOF } //nolint:errorlint // Read returns a bare io.EOF.

// finish reads the rest, and reports whether it was whole.
func (l *layer) finish() bool {
	_, err := io.Copy(io.Discard, l)
	return err == nil && !l.isDamaged()
}

// An exactReader reads the next left bytes of r, which must all be there.
type exactReader struct {
	r    io.Reader
	left int64
}

func (e *exactReader) Read(p []byte) (int, error) {
	if e.left <= 0 {
		return 0, io.EOF
	}
	n, err := e.r.Read(p[:min(int64(len(p)), e.left)])
	e.left -= int64(n)
	if e.left > 0 {
		err = unexpected(err)
	}
	return n, err
}

// unexpected is for the error of a read that had to succeed.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
