package report

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// PageEnd ends the page. What a [Writer] writes goes just before it.
const PageEnd = "</body></html>"

const (
	// Browsers limit the length of a string, so a recording is spread over many elements.
	pieceSize = 3 << 20
	// Largest is about what a browser still loads, as it holds the whole file in memory twice.
	Largest = 512 << 20
)

// A Writer writes the elements that make the page a report: the recordings, compressed and in
// Base64, and at last the state, whose absence therefore tells that the file is cut short.
// They are data to the browser, so the page's policy is the same. site/js/loader.js reads them.
type Writer struct {
	Size int64 // so far
	out  io.Writer
}

// NewWriter returns a Writer that writes to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Recording writes what fill gives it as the recording of a slot.
func (w *Writer) Recording(slot protocol.Slot, fill func(io.Writer) error) error {
	pieces := bufio.NewWriterSize(pieceWriter{w, [...]string{"recording", "baseline"}[slot]}, pieceSize)
	packer := gzip.NewWriter(pieces)
	if err := fill(packer); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	return pieces.Flush()
}

// State writes the state, which comes last.
func (w *Writer) State(state State) error {
	text, err := state.Format()
	if err != nil {
		return err
	}
	return w.element("application/json", "state", text)
}

func (w *Writer) element(mediaType, part string, text []byte) error {
	n, err := fmt.Fprintf(w.out, "<script type=%q data-report=%q>%s</script>", mediaType, part, text)
	w.Size += int64(n)
	if err == nil && w.Size > Largest {
		return fmt.Errorf("the report would be larger than %s, which a browser cannot open: keep a shorter range of time", units.Bytes(Largest))
	}
	return err
}

type pieceWriter struct {
	*Writer
	part string
}

func (p pieceWriter) Write(piece []byte) (int, error) {
	return len(piece), p.element("application/octet-stream", p.part, base64.StdEncoding.AppendEncode(nil, piece))
}
