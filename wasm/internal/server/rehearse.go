package server

import (
	"bytes"
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Rehearse opens a small packed recording, makes its flame graph, and forgets it.
// A browser compiles a wasm function when it is first called, and again once it
// is hot. Done while the user is still choosing a file, that is not in their way.
func Rehearse(session Session, packed []byte) error {
	ctx := context.Background()
	defer session.Close(protocol.Current)
	example := store.File{Size: int64(len(packed)), Data: bytes.NewReader(packed)}
	if _, err := session.Open(ctx, protocol.Current, []store.File{example}, store.Options{}); err != nil {
		return err
	}
	_, err := session.Answer(ctx, protocol.NewRequest(protocol.Flame{}))
	return err
}
