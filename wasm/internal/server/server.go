// Package server is the worker's side of the transport: it runs each job that
// the page sends, and needs no browser itself.
//
// Every job is a goroutine, but only the one that holds the turn runs. It gives
// the turn up inside pace.Step, which is when the worker hears new messages.
package server

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

const turnLength = 10 * time.Millisecond

// A Host is what the server needs of the browser.
type Host interface {
	Blobs
	Post(wire.Message)
	// Yield blocks until the messages that have arrived were passed to Receive.
	Yield()
	// LogError writes to the browser's console.
	LogError(text string)
}

// A Session holds the open recordings; analysis.Session is the real one.
type Session interface {
	UseScratch(analysis.Scratch)
	Open(context.Context, protocol.Slot, []store.File, store.Options) (protocol.Recording, error)
	Stage(context.Context, []store.File, store.Options) (protocol.Recording, error)
	Commit(protocol.Slot) error
	Close(protocol.Slot)
	Swap()
	SetProject(project.Project)
	Answer(context.Context, protocol.Request) ([]byte, error)
	Export(context.Context, protocol.Export, io.Writer) error
}

// A Server runs the jobs of one worker.
type Server struct {
	host    Host
	session Session
	helpers store.Helpers // nil for one core

	cancels      sync.Map // of each unfinished job: wire.JobID to context.CancelFunc
	endRehearsal context.CancelFunc
	loadsEnd     chan struct{} // closed once the last load so far has ended
	changesEnd   chan struct{} // likewise the last change to the session

	turn       sync.Mutex // guards the rest, and the session
	turnEnds   time.Time
	summarizer *store.Summarizer // only in a helper
	latest     *load
	loads      [protocol.Baseline + 1]*load // that filled each slot
}

// New returns a server that waits for calls of Receive.
func New(host Host, session Session) *Server {
	s := &Server{host: host, session: session, loadsEnd: make(chan struct{}), endRehearsal: func() {}}
	close(s.loadsEnd)
	s.changesEnd = s.loadsEnd
	session.UseScratch(s.keepUnpacked)
	return s
}

// Receive starts or cancels a job. It never blocks.
func (s *Server) Receive(message wire.Message) {
	if message.Kind == wire.Cancel {
		if cancel, unfinished := s.cancels.Load(message.Job); unfinished {
			cancel.(context.CancelFunc)()
		}
		return
	}

	if message.Kind != wire.Project {
		s.endRehearsal()
	}
	wait, ended := s.order(message.Kind)
	ctx, cancel := context.WithCancel(pace.With(context.Background(), s.step))
	s.cancels.Store(message.Job, cancel)
	go func() {
		defer close(ended)
		defer s.cancels.Delete(message.Job)
		defer cancel()
		wait()
		s.takeTurn()
		defer s.turn.Unlock()
		s.serve(ctx, message)
	}()
}

// order returns what a new job must wait for, and a channel to close when it has ended.
// Changes to the session happen in the order asked, and before any later job. A load
// does not hold up other jobs, only the next load.
func (s *Server) order(kind wire.Kind) (wait func(), ended chan struct{}) {
	changes, loads := s.changesEnd, s.loadsEnd
	ended = make(chan struct{})
	switch kind {
	case wire.Commit, wire.Close, wire.Swap, wire.Project:
		s.changesEnd = ended
		return func() { <-changes }, ended
	case wire.Open, wire.Stage:
		s.loadsEnd = ended
		return func() { <-changes; <-loads }, ended
	default:
		// A question yields first, because its replacement may already be on its way.
		return func() { <-changes; s.host.Yield() }, ended
	}
}

func (s *Server) takeTurn() {
	s.turn.Lock()
	s.turnEnds = time.Now().Add(turnLength)
}

func (s *Server) step(now bool) {
	if now || time.Until(s.turnEnds) <= 0 {
		s.await(s.host.Yield)
	}
}

// await lets other jobs run while wait blocks.
func (s *Server) await(wait func()) {
	s.turn.Unlock()
	defer s.takeTurn()
	wait()
}

func (s *Server) serve(ctx context.Context, message wire.Message) {
	if ctx.Err() != nil {
		return
	}
	reply := wire.Message{Job: message.Job, Kind: wire.Done}
	if err := s.guard(func() error { return s.carryOut(ctx, message, &reply) }); err != nil {
		reply = wire.Message{Job: message.Job, Kind: wire.Failed, Body: []byte(err.Error())}
	}
	if ctx.Err() == nil {
		s.host.Post(reply)
	}
}

// guard turns a panic into an error, so that one fault does not cost the recording.
func (s *Server) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.host.LogError(fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
			err = fmt.Errorf("jfrscope hit a fault of its own (%v). Please report it; the browser’s console has the details.", cause)
		}
	}()
	return work()
}

func (s *Server) carryOut(ctx context.Context, message wire.Message, reply *wire.Message) (err error) {
	switch message.Kind {
	case wire.Open, wire.Stage:
		recording, err := s.open(ctx, message)
		reply.Body = protocol.Marshal(recording)
		return err
	case wire.Commit:
		slot := decode[protocol.Slot](message)
		s.loads[slot] = s.latest
		return s.session.Commit(slot)
	case wire.Close:
		slot := decode[protocol.Slot](message)
		s.loads[slot] = nil
		s.session.Close(slot)
		return nil
	case wire.Swap:
		slices.Reverse(s.loads[:])
		s.session.Swap()
		return nil
	case wire.Project:
		s.session.SetProject(decode[project.Project](message))
		return nil
	case wire.Summarize:
		reply.Body, err = s.summarize(message)
	case wire.Ask:
		reply.Body, err = s.session.Answer(ctx, decode[protocol.Request](message))
	case wire.Export:
		reply.Blobs, err = s.export(ctx, decode[protocol.Export](message))
	default:
		return protocol.ErrMessage
	}
	for _, l := range s.loads {
		if l != nil && l.unreadable != nil {
			return l.unreadable
		}
	}
	return err
}

func decode[T any](message wire.Message) (body T) {
	if err := protocol.Unmarshal(message.Body, &body); err != nil {
		panic(err)
	}
	return body
}

func (s *Server) export(ctx context.Context, export protocol.Export) ([]protocol.Handle, error) {
	writer := newBlobWriter(ctx, s.host, errNoRoomToExport)
	if err := s.session.Export(ctx, export, writer); err != nil {
		return nil, err
	}
	blob, err := writer.finish()
	return []protocol.Handle{blob}, err
}
