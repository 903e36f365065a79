package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser/unpack"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

const (
	progressInterval = 50 * time.Millisecond
	maxIgnoredNamed  = 3
)

// A load turns the chosen files into plain recordings.
type load struct {
	*Server
	ctx  context.Context
	job  wire.JobID
	slot protocol.Slot

	recordings []store.File
	warnings   []string
	ignored    []*unpack.NotRecordingError
	reported   time.Time
}

func (s *Server) open(ctx context.Context, message wire.Message, chosen wire.Load) (recording protocol.Recording, err error) {
	l := &load{Server: s, ctx: ctx, job: message.Job, slot: chosen.Slot}
	err = s.guard(func() error {
		if err := l.gather(chosen.Names, message.Blobs); err != nil {
			return err
		}
		name := chosen.Names[0]
		if len(chosen.Names) > 1 {
			name = l.nameOfSeveral(len(chosen.Names) - len(l.ignored))
		}
		recording, err = s.session.Open(ctx, l.slot, l.recordings, store.Options{Name: name, Warnings: l.warnings, Progress: l.report, Helpers: s.helpers})
		return err
	})
	err = cmp.Or(s.unreadable[l.slot], err)
	if err != nil {
		s.close(l.slot)
	}
	return recording, err
}

func (l *load) nameOfSeveral(used int) string {
	if used == 1 && len(l.recordings) == 1 {
		return l.recordings[0].Name
	}
	return fmt.Sprintf("%d files", max(used, len(l.recordings)))
}

func (l *load) gather(names []string, blobs []protocol.Handle) error {
	var wrapped []unpack.File
	for i, name := range names {
		plain := l.file(name, blobs[i], "%s can no longer be read: it was changed or moved after you chose it, or it is a folder. Drop it again, or a copy of it if a JVM is still writing to it.")
		file := unpack.File{Name: name, Data: plain.Data, Size: plain.Size}
		switch isWrapped, err := unpack.IsWrapped(file); {
		case err != nil:
			if !l.ignore(err) {
				return err
			}
		case isWrapped:
			wrapped = append(wrapped, file)
		default:
			l.recordings = append(l.recordings, plain)
		}
	}
	if err := l.unpack(wrapped); err != nil {
		return err
	}

	switch {
	case len(l.recordings) > 0:
		l.warnOfIgnored()
		return nil
	case len(names) == 0:
		return errors.New("There is no file to open: the folder is empty. Choose a .jfr file, or a folder that has some.")
	case len(names) == 1:
		return l.ignored[0]
	}
	return fmt.Errorf("None of the %d files is a flight recording. %w", len(names), l.ignored[0])
}

// file opens blob for reading. If a read fails, the user is told unreadable, about name.
func (l *load) file(name string, blob protocol.Handle, unreadable string) store.File {
	first, size := &l.unreadable[l.slot], l.host.Size(blob)
	failed := func() error {
		if *first == nil {
			*first = fmt.Errorf(unreadable, name)
		}
		return *first
	}
	return store.File{Name: name, Size: size, Data: &blobReader{blobs: l.host, blob: blob, size: size, failed: failed}}
}

func (l *load) unpack(files []unpack.File) error {
	if len(files) == 0 {
		return nil
	}
	writer := newBlobWriter(l.ctx, l.host, errNoRoomToUnpack)
	keep := func(name string, recording io.Reader) error {
		if _, err := writer.ReadFrom(recording); err != nil {
			return err
		}
		blob, err := writer.finish()
		if err == nil {
			l.recordings = append(l.recordings, l.file(name, blob, "The browser has lost its unpacked copy of %s, perhaps for lack of disk space. Drop it again."))
		}
		return err
	}

	var before, total int64
	for _, file := range files {
		total += file.Size
	}
	block := make([]byte, 0, min(blockSize, total))
	for _, file := range files {
		file.Data = &streamReader{ctx: l.ctx, source: file.Data, block: block}
		file.Progress = func(done int64) { l.report(protocol.Progress{Unpacking: true, Done: before + done, Total: total}) }
		warnings, err := unpack.Walk(file, keep)
		if err != nil && !l.ignore(err) {
			return err
		}
		l.warnings = append(l.warnings, warnings...)
		before += file.Size
	}
	return nil
}

// ignore reports whether err says no more than that a file holds no recording.
func (l *load) ignore(err error) bool {
	other, ok := errors.AsType[*unpack.NotRecordingError](err)
	if ok {
		l.ignored = append(l.ignored, other)
	}
	return ok
}

func (l *load) warnOfIgnored() {
	for _, file := range l.ignored[:min(len(l.ignored), maxIgnoredNamed)] {
		l.warnings = append(l.warnings, fmt.Sprintf("%s was left out: it is %s.", file.Name, file.What))
	}
	if more := len(l.ignored) - maxIgnoredNamed; more > 0 {
		l.warnings = append(l.warnings, fmt.Sprintf("Other files that hold no recording were left out too: %d of them.", more))
	}
}

func (l *load) report(progress protocol.Progress) {
	if progress.Partial != nil || time.Since(l.reported) >= progressInterval {
		l.reported = time.Now()
		l.host.Post(wire.Message{Job: l.job, Kind: wire.Progress, Body: protocol.Marshal(progress)})
	}
}
