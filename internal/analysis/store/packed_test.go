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
