package server

import (
	"bytes"
	"context"
	"io"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser/unpack"
)

// Rehearse opens a small packed recording, makes its flame graph, and forgets it.
// A browser compiles a wasm function when it is first called, and again once it
// is hot. Done while the user is still choosing a file, that is not in their way.
func Rehearse(session Session, packed []byte) error {
	ctx := context.Background()
	defer session.Close(protocol.Current)
	_, err := unpack.Walk(unpack.File{Data: bytes.NewReader(packed), Size: int64(len(packed))}, func(_ string, recording io.Reader) error {
		plain, err := io.ReadAll(recording)
		if err == nil {
			_, err = session.Open(ctx, protocol.Current, []store.File{{Size: int64(len(plain)), Data: bytes.NewReader(plain)}}, store.Options{})
		}
		if err == nil {
			_, err = session.Answer(ctx, protocol.NewRequest(protocol.Flame{}))
		}
		return err
	})
	return err
}
