package server

import (
	"bytes"
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// rehearsed are the questions that the Overview begins with, the most urgent first.
var rehearsed = []protocol.Request{
	protocol.NewRequest(protocol.Flame{}),
	protocol.NewRequest(protocol.WorkingTime{}),
	protocol.NewRequest(protocol.Findings{}),
}

// Rehearse opens a small packed recording in a session of its own and asks about it, until the first job comes.
// A browser compiles a wasm function when it is first called, and again once it is hot. Done while the user is
// still choosing a file, that is not in their way. The channel is closed when the rehearsal has ended.
func (s *Server) Rehearse(session Session, packed []byte) <-chan struct{} {
	ctx, cancel := context.WithCancel(pace.With(context.Background(), s.step))
	s.endRehearsal = cancel
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer cancel()
		s.takeTurn()
		defer s.turn.Unlock()
		err := s.guard(func() error { return rehearse(ctx, session, packed) })
		if err != nil && ctx.Err() == nil {
			s.host.LogError("The rehearsal failed: " + err.Error())
		}
	}()
	return ended
}

func rehearse(ctx context.Context, session Session, packed []byte) error {
	example := store.File{Size: int64(len(packed)), Data: bytes.NewReader(packed)}
	if _, err := session.Open(ctx, protocol.Current, []store.File{example}, store.Options{}); err != nil {
		return err
	}
	for _, request := range rehearsed {
		if _, err := session.Answer(ctx, request); err != nil {
			return err
		}
	}
	return nil
}
