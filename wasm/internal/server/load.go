package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

const (
	// Each report costs the page a frame, on a core that the load could use.
	progressInterval = 250 * time.Millisecond

	chosenFileLost = "%s can no longer be read: it was changed or moved after you chose it, or it is a folder. " +
		"Drop it again, or a copy of it if a JVM is still writing to it."
	servedFileLost   = "%s can no longer be read: the jfrscope command has stopped, or the file has changed. Run the command again."
	unpackedFileLost = "The browser has lost its unpacked copy of %s, perhaps for lack of disk space. Drop it again."
)

// A load gives the session the Blobs of one recording as files.
type load struct {
	host     Host
	job      wire.JobID
	reported time.Time
	unpacked *blobWriter // only while the load lasts
	// unreadable is the first failed read. The analysis takes bytes that it
	// cannot read for damage, so no answer after one can be trusted.
	unreadable error
}

func (s *Server) open(ctx context.Context, message wire.Message) (recording protocol.Recording, err error) {
	chosen := decode[wire.Load](message)
	l := &load{host: s.host, job: message.Job}
	defer func() { l.unpacked = nil }()
	s.latest = l
	lost := chosenFileLost
	if chosen.Served {
		lost = servedFileLost
	}
	var files []store.File
	for i, name := range chosen.Files {
		files = append(files, l.file(name, message.Blobs[i], lost))
	}
	options := store.Options{Name: chosen.Name, Progress: l.report, Helpers: s.helpers}
	if message.Kind == wire.Stage {
		recording, err = s.session.Stage(ctx, files, options)
	} else {
		s.loads[protocol.Current] = l
		recording, err = s.session.Open(ctx, protocol.Current, files, options)
	}
	return recording, cmp.Or(l.unreadable, err)
}

// file opens blob for reading. If a read fails, the user is told lost, about name.
func (l *load) file(name string, blob protocol.Handle, lost string) store.File {
	failed := func() error {
		if l.unreadable == nil {
			l.unreadable = fmt.Errorf(lost, name)
		}
		return l.unreadable
	}
	size := l.host.Size(blob)
	return store.File{Name: name, Size: size, Data: &blobReader{blobs: l.host, blob: blob, size: size, failed: failed}}
}

// keepUnpacked is the session's scratch space: Blobs, which take no wasm memory.
func (s *Server) keepUnpacked(ctx context.Context, name string, recording io.Reader) (store.File, error) {
	l := s.latest
	if l.unpacked == nil {
		l.unpacked = new(newBlobWriter(ctx, s.host, errNoRoomToUnpack))
	}
	if _, err := l.unpacked.ReadFrom(recording); err != nil {
		return store.File{}, err
	}
	blob, err := l.unpacked.finish()
	if err != nil {
		return store.File{}, err
	}
	return l.file(name, blob, unpackedFileLost), nil
}

func (l *load) report(progress protocol.Progress) {
	if progress.Partial != nil || time.Since(l.reported) >= progressInterval {
		l.reported = time.Now()
		l.host.Post(wire.Message{Job: l.job, Kind: wire.Progress, Body: protocol.Marshal(progress)})
	}
}
