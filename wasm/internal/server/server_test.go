package server

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

type fakeBlob struct {
	data    []byte
	changed bool
}

// A rig plays the browser, and a session that only keeps what it is given.
type rig struct {
	server *Server
	posted chan wire.Message
	job    wire.JobID

	room, largestPart int
	logged            string
	progress          []protocol.Progress

	files   [2][]store.File
	staged  []store.File
	scratch analysis.Scratch
	answer  func(ctx context.Context, name string) error
}

func newRig() *rig {
	r := &rig{posted: make(chan wire.Message, 1000), room: 1 << 30}
	r.server = New(r, r)
	return r
}

func (r *rig) Post(message wire.Message)       { r.posted <- message }
func (r *rig) Yield()                          {}
func (r *rig) LogError(text string)            { r.logged += text }
func (r *rig) Size(blob protocol.Handle) int64 { return int64(len(blob.(*fakeBlob).data)) }

func (r *rig) Read(blob protocol.Handle, p []byte, offset int64) bool {
	return copy(p, blob.(*fakeBlob).data[offset:]) == len(p) && !blob.(*fakeBlob).changed
}

func (r *rig) Store(p []byte) (protocol.Handle, bool) {
	r.room, r.largestPart = r.room-len(p), max(r.largestPart, len(p))
	return &fakeBlob{data: bytes.Clone(p)}, r.room >= 0
}

func (r *rig) Join(parts []protocol.Handle) protocol.Handle {
	whole := &fakeBlob{}
	for _, part := range parts {
		whole.data = append(whole.data, part.(*fakeBlob).data...)
	}
	return whole
}

func (r *rig) UseScratch(scratch analysis.Scratch) { r.scratch = scratch }
func (r *rig) Swap()                               { slices.Reverse(r.files[:]) }
func (r *rig) SetProject(project.Project)          {}

// Stage passes a file that is called "packed" through the scratch space.
func (r *rig) Stage(ctx context.Context, files []store.File, options store.Options) (recording protocol.Recording, err error) {
	file := files[0]
	_, _ = file.Data.ReadAt(make([]byte, 1), 0)
	if file.Name == "packed" {
		options.Progress(protocol.Progress{Unpacking: true, Total: file.Size})
		file, err = r.scratch(ctx, file.Name, io.NewSectionReader(file.Data, 0, file.Size))
	}
	r.staged = []store.File{file}
	return protocol.Recording{Name: options.Name}, err
}

func (r *rig) Commit(slot protocol.Slot) error {
	r.files[slot] = r.staged
	return nil
}

func (r *rig) Open(ctx context.Context, slot protocol.Slot, files []store.File, options store.Options) (protocol.Recording, error) {
	recording, err := r.Stage(ctx, files, options)
	r.files[slot] = r.staged
	return recording, err
}

func (r *rig) Close(slot protocol.Slot) { r.files[slot] = nil }

func (r *rig) Answer(ctx context.Context, request protocol.Request) ([]byte, error) {
	return []byte(request.Name), r.answer(ctx, request.Name)
}

// Export copies the slot's recordings, and like the analysis goes on past what it cannot read.
func (r *rig) Export(_ context.Context, export protocol.Export, w io.Writer) error {
	for _, file := range r.files[export.Selection.Slot] {
		data, _ := io.ReadAll(io.NewSectionReader(file.Data, 0, file.Size))
		for piece := range slices.Chunk(data, 1000) {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rig) begin(kind wire.Kind, body any, blobs ...protocol.Handle) wire.JobID {
	r.job++
	r.server.Receive(wire.Message{Job: r.job, Kind: kind, Body: protocol.Marshal(body), Blobs: blobs})
	return r.job
}

// next waits for the next job to end, and returns its result or why it failed.
func (r *rig) next() (reply wire.Message, failure string) {
	for reply = <-r.posted; reply.Kind == wire.Progress; reply = <-r.posted {
		r.progress = append(r.progress, decode[protocol.Progress](reply))
	}
	if reply.Kind == wire.Failed {
		return wire.Message{}, string(reply.Body)
	}
	return reply, ""
}

func (r *rig) export() (data []byte, failure string) {
	r.begin(wire.Export, protocol.Export{})
	reply, failure := r.next()
	if failure != "" {
		return nil, failure
	}
	return reply.Blobs[0].(*fakeBlob).data, ""
}

func TestLongWorkGivesWayAndCanBeCancelled(t *testing.T) {
	r := newRig()
	started, ended := make(chan struct{}), make(chan struct{})
	midStep := false
	r.answer = func(ctx context.Context, name string) error {
		if name == "quick" {
			if midStep {
				t.Error("a question ran outside pace.Step")
			}
			return nil
		}
		close(started)
		defer close(ended)
		for {
			midStep = true
			time.Sleep(time.Millisecond)
			midStep = false
			if err := pace.Step(ctx); err != nil {
				return err
			}
		}
	}
	endless := r.begin(wire.Ask, protocol.Request{Name: "endless"})
	<-started
	for _, cancel := range []bool{false, true} {
		if cancel {
			r.server.Receive(wire.Message{Job: endless, Kind: wire.Cancel})
			<-ended
		}
		r.begin(wire.Ask, protocol.Request{Name: "quick"})
		if reply, failure := r.next(); string(reply.Body) != "quick" {
			t.Errorf("the next reply is %q, %q", reply.Body, failure)
		}
	}
}

func TestAPanicFailsOnlyItsJob(t *testing.T) {
	r := newRig()
	r.answer = func(_ context.Context, name string) error {
		if name == "faulty" {
			panic("planted")
		}
		return nil
	}
	r.begin(wire.Ask, protocol.Request{Name: "faulty"})
	if _, failure := r.next(); !strings.Contains(failure, "a fault of its own (planted)") || !strings.Contains(r.logged, "server_test.go") {
		t.Errorf("failed with %q, and logged %q", failure, r.logged)
	}
	r.begin(wire.Ask, protocol.Request{Name: "sound"})
	if reply, failure := r.next(); string(reply.Body) != "sound" {
		t.Errorf("the next reply is %q, %q", reply.Body, failure)
	}
}

func TestSlotsChangeInTheOrderAskedAndBeforeLaterJobs(t *testing.T) {
	r := newRig()
	r.open(wire.Open, "new", &fakeBlob{data: []byte("new")})
	r.open(wire.Stage, "old", &fakeBlob{data: []byte("old")})
	first := r.begin(wire.Commit, protocol.Baseline)
	for range 51 {
		r.begin(wire.Swap, struct{}{})
	}
	last := r.begin(wire.Export, protocol.Export{})
	for job := first; job <= last; job++ {
		reply, _ := r.next()
		if reply.Job != job {
			t.Fatalf("job %d ended in place of job %d", reply.Job, job)
		}
		if job == last && string(reply.Blobs[0].(*fakeBlob).data) != "old" {
			t.Error("the recordings were not swapped")
		}
	}
}
