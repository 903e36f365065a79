package shell

import (
	"errors"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
	"github.com/jfrscope/jfrscope/internal/units"
)

var (
	errCancelled   = errors.New("Opening was cancelled.")
	errReplaced    = errors.New("Another recording was opened before this one was ready.")
	errNoRecording = errors.New("No recording is open. Open one first.")
	errEmptyFolder = errors.New("The folder holds no files. Drop a .jfr file, or a folder that has some.")
	errNotReady    = errors.New("The recording is still being read. Try again when it is open.")
)

// A Source is one thing that the user dropped or chose: a file, or a folder's files.
type Source struct {
	Name  string
	Files []protocol.File
}

// Sources makes each file a Source.
func Sources(files []protocol.File) []Source {
	sources := make([]Source, len(files))
	for i, file := range files {
		sources[i] = Source{file.Name, files[i : i+1]}
	}
	return sources
}

type opening struct {
	loads    [2]*load      // by slot
	opened   int           // counts the recordings
	refusal  error         // why the start screen is back
	arriving *report.State // set until a report shows its first place
	dropOn   bool
	dropTo   protocol.Slot
}

// A load lasts until its recording is read and painted.
type load struct {
	name string
	protocol.Progress
	since, left protocol.Nanos
	replaces    bool // what is open stays on screen until this has been read
	read        bool
	start       func() // set while a baseline waits for the current recording
	done        func(protocol.Recording, error)
}

// Open reads sources as one recording. done, if not nil, is called once all is read
// and the first picture is painted, or with the error that the user sees.
func (s *Shell) Open(slot protocol.Slot, sources []Source, done func(protocol.Recording, error)) {
	var files []protocol.File
	for _, source := range sources {
		files = append(files, source.Files...)
	}
	l := &load{name: units.Plural(int64(len(files)), "file"), since: s.host.Now(), done: done}
	name := "" // of several sources, it counts the recordings among them
	if len(sources) == 1 {
		l.name, name = sources[0].Name, sources[0].Name
	}
	s.abandon(slot, errReplaced)
	s.arriving = nil
	s.loads[slot], s.refusal, s.App.Notice = l, nil, nil
	l.replaces = s.App.Recording != nil
	l.start = func() {
		l.start = nil
		s.backend.Open(slot, name, files, func(progress protocol.Progress) {
			if s.loads[slot] == l {
				s.advance(l, progress)
			}
		}, func(recording protocol.Recording, err error) {
			if s.loads[slot] == l {
				s.arrive(slot, sources, recording, err)
			}
		})
	}
	s.App.Invalidate()

	switch {
	case len(files) == 0:
		s.fail(slot, errEmptyFolder)
	case slot == protocol.Baseline && s.loads[protocol.Current] != nil: // it starts when that load has ended
	case slot == protocol.Baseline && s.App.Recording == nil:
		s.fail(slot, errNoRecording)
	default:
		l.start()
	}
}

func (s *Shell) advance(l *load, progress protocol.Progress) {
	const settled = 500e6 // an earlier estimate would be mostly start-up
	now := s.host.Now()
	if l.Unpacking && !progress.Unpacking {
		l.since = now
	}
	l.Progress, l.left = progress, 0
	if now-l.since > settled && progress.Done > 0 {
		l.left = protocol.Nanos(float64(now-l.since) * float64(progress.Total-progress.Done) / float64(progress.Done))
	}
	if l == s.loads[protocol.Current] && !l.replaces && progress.Partial != nil {
		s.App.SetRecording(progress.Partial, true)
		s.App.Prepare()
	}
	s.App.Invalidate()
}

// arrive shows a recording that has been read, or why it could not be.
func (s *Shell) arrive(slot protocol.Slot, sources []Source, recording protocol.Recording, err error) {
	a, l := s.App, s.loads[slot]
	switch {
	case err != nil:
		s.fail(slot, err)
		return
	case slot == protocol.Baseline:
		a.SetBaseline(&recording)
		s.hideWarnings = s.hideWarnings && len(recording.Warnings) == 0
		s.finish(slot, recording, nil)
		return
	}
	l.read = true
	if l.replaces {
		s.clear()
	}
	if len(sources) == 2 && len(recording.JVMs) > 1 {
		s.twoJVMs = sources
	}
	a.SetRecording(&recording, false)
	a.AfterFirstPicture(func() {
		if s.loads[slot] != l {
			return
		}
		waiting := s.loads[protocol.Baseline]
		s.finish(slot, recording, nil)
		if waiting != nil && waiting == s.loads[protocol.Baseline] {
			waiting.start()
		}
	})
	a.Prepare()
}

func (s *Shell) finish(slot protocol.Slot, recording protocol.Recording, err error) {
	l := s.loads[slot]
	s.loads[slot] = nil
	if l != nil && l.done != nil {
		l.done(recording, err)
	}
	s.App.Invalidate()
}

// abandon ends a slot's load with an error, and leaves what was open before it.
// A baseline that is on its way goes with the current recording's load.
func (s *Shell) abandon(slot protocol.Slot, why error) {
	s.backend.Cancel(protocol.Baseline)
	s.finish(protocol.Baseline, protocol.Recording{}, why)
	if l := s.loads[slot]; l != nil && slot == protocol.Current {
		s.backend.Cancel(slot)
		if !l.replaces && !l.read {
			s.clear()
		}
		s.finish(slot, protocol.Recording{}, why)
	}
}

// clear drops all that the page holds of the open recordings.
func (s *Shell) clear() {
	s.App.SetRecording(nil, false)
	s.shown, s.palette = shown{}, palette{}
	s.opened++
}

// fail ends a load, and says why: over the user's work, or else on the start screen.
func (s *Shell) fail(slot protocol.Slot, err error) {
	s.abandon(slot, err)
	if s.App.Recording == nil {
		s.refusal = err
	} else {
		s.App.Fail(err)
	}
}

func (s *Shell) crashed(err error) {
	s.arriving = nil
	s.clear()
	s.fail(protocol.Current, err)
}

func (s *Shell) cancelLoad(slot protocol.Slot) {
	l := s.loads[slot]
	if l == nil {
		return
	}
	s.abandon(slot, errCancelled)
	if s.App.Recording != nil {
		s.App.Notify("Opening " + l.name + " was cancelled.")
	}
}

func (s *Shell) closeBaseline() {
	s.abandon(protocol.Baseline, errCancelled)
	s.backend.Close(protocol.Baseline)
	s.App.SetBaseline(nil)
}

// closeRecording returns to the start screen.
func (s *Shell) closeRecording() {
	s.abandon(protocol.Current, errCancelled)
	s.backend.Close(protocol.Current)
	s.clear()
}

// Export has the workers write a file from the whole of an open recording.
func (s *Shell) Export(export protocol.Export, done func(protocol.Handle, error)) {
	l := s.loads[protocol.Current]
	switch {
	case l != nil && !l.read:
		done(nil, errNotReady)
	case s.App.Recording == nil:
		done(nil, errNoRecording)
	default:
		if export.Format == protocol.ReportFormat {
			export.Report = s.scriptedReport(export.Selection)
		}
		s.App.Write(export, done)
	}
}

// HoldsRecording reports whether leaving the page would lose a recording. Back is
// the page's undo, so one press too many is easy, and nothing can reopen the file.
func (s *Shell) HoldsRecording() bool {
	return s.App.Recording != nil || s.loads[protocol.Current] != nil
}
