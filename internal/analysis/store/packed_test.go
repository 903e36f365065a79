package store_test

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type countedReads struct {
	io.ReaderAt
	bytes atomic.Int64
}

func (r *countedReads) ReadAt(p []byte, offset int64) (int, error) {
	r.bytes.Add(int64(len(p)))
	return r.ReaderAt.ReadAt(p, offset)
}

// openCounted returns a recording, and the reads of its file since it was opened.
func openCounted(t *testing.T, budget int64, data []byte) (*store.Recording, *countedReads) {
	t.Helper()
	source := &countedReads{ReaderAt: bytes.NewReader(data)}
	files := []store.File{{Name: "test.jfr", Size: int64(len(data)), Data: source}}
	rec, err := store.Open(t.Context(), files, store.Options{CacheBudget: budget}, func(*store.Recording) {})
	if err != nil {
		t.Fatal(err)
	}
	source.bytes.Store(0)
	return rec, source
}

func TestWhatEveryChunkRepeatsIsNotReadAgain(t *testing.T) {
	const chunks, flags = 100, 500
	nameOf := func(chunk, flag int) string {
		if flag == chunk {
			return fmt.Sprint("ChangedIn", chunk)
		}
		return fmt.Sprintf("%064x", uint64(flag)*0x9e3779b97f4a7c15)
	}
	var file []byte
	for i := range chunks {
		c := jfrwrite.New()
		c.Start = c.Start.Add(time.Duration(i) * c.Duration)
		c.DeclareEvent("app.Flag", "java.lang.String name")
		for flag := range flags {
			c.Event("app.Flag", 1, nameOf(i, flag))
		}
		file = append(file, c.Bytes()...)
	}
	rec, source := openCounted(t, int64(len(file)/2), file)
	seen := 0
	err := rec.Scan(t.Context(), store.Scope{Types: []string{"app.Flag"}}, func(b *store.Batch) error {
		events, err := b.Events()
		for i := 0; i < len(b.Rows) && err == nil; i++ {
			if events.At(i).Field("name").Text() == nameOf(b.Chunk.Index, i) {
				seen++
			}
		}
		return err
	})
	if err != nil || seen != chunks*flags || source.bytes.Load() > 0 {
		t.Errorf("%d of %d names are right, and %d bytes were read again: %v", seen, chunks*flags, source.bytes.Load(), err)
	}
}

func TestALargeRecordingIsReadOnceMoreForAllItsWaits(t *testing.T) {
	const chunks, waits = 8, 10_000
	types := []string{"jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorWait"}
	var file []byte
	for i := range chunks {
		c := jfrwrite.New()
		c.Start = c.Start.Add(time.Duration(i) * c.Duration)
		for _, name := range types {
			c.DeclareEvent(name, jfrwrite.Duration, "java.lang.String padding")
			for wait := range waits {
				c.Event(name, 1+wait, wait%100, "so that the columns are smaller than the events")
			}
		}
		file = append(file, c.Bytes()...)
	}
	rec, source := openCounted(t, int64(len(file)/4), file)
	waited := func(name string, within protocol.Range) (sum protocol.Nanos) {
		err := rec.Scan(t.Context(), store.Scope{Selection: protocol.Selection{Range: within}, Types: []string{name}}, func(b *store.Batch) error {
			for _, row := range b.Rows {
				sum += b.Duration[row]
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	const inEach = waits * 99 / 2
	if sum := waited(types[0], rec.Chunks[0].Span); sum != inEach || source.bytes.Load() > int64(len(file)/chunks) {
		t.Errorf("the first chunk's waits take %d ns, and %d of %d bytes were read for them", sum, source.bytes.Load(), len(file))
	}
	for _, name := range types {
		if sum := waited(name, protocol.Range{}); sum != chunks*inEach || source.bytes.Load() > int64(len(file)) {
			t.Errorf("%s takes %d ns, and %d of %d bytes have been read", name, sum, source.bytes.Load(), len(file))
		}
	}
}
