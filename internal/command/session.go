package command

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// common holds the flags of every command that reads recordings.
type common struct {
	selectionFlags
	config string
	output string
}

func addCommon(command *cobra.Command, takes analysis.Options) *common {
	c := &common{}
	c.selectionFlags.add(command, takes)
	addConfig(command, &c.config)
	command.Flags().StringVarP(&c.output, "output", "o", stdoutPath, "write the result to `file`; - is standard output")
	return c
}

func addConfig(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "config", "", "read the project `file` (default: "+project.FileName+" in the working folder, if it is there)")
}

// A subject is what a command is about: the open recordings, and the part that the flags select.
type subject struct {
	*analysis.Session
	recording, baseline *protocol.Recording // baseline may be nil
	selection           protocol.Selection
	project             project.Project
}

func (s *subject) clock() units.Clock {
	return units.Clock{Start: s.recording.Start, Length: s.recording.Span().To}
}

// open reads a recording, and its baseline if there are paths for one.
func (run *invocation) open(ctx context.Context, flags *common, paths, baseline []string) (*subject, error) {
	paths, err := run.orStdin(paths)
	if err != nil {
		return nil, err
	}
	settings, err := readProject(flags.config)
	if err != nil {
		return nil, err
	}
	s := &subject{Session: analysis.NewSession(), project: settings}
	s.UseScratch(run.scratch)
	s.SetProject(settings)
	if len(baseline) > 0 {
		s.baseline, err = run.read(ctx, s.Session, protocol.Baseline, baseline)
		if err != nil {
			return nil, err
		}
	}
	s.recording, err = run.read(ctx, s.Session, protocol.Current, paths)
	if err != nil {
		return nil, err
	}
	run.status.Show("Analysing " + s.recording.Name)
	s.selection, err = flags.resolve(ctx, s)
	return s, err
}

func (run *invocation) read(ctx context.Context, session *analysis.Session, slot protocol.Slot, paths []string) (*protocol.Recording, error) {
	files, name, err := run.files(ctx, paths)
	if err != nil {
		return nil, err
	}
	recording, err := session.Open(ctx, slot, files, store.Options{Name: name, Progress: func(progress protocol.Progress) {
		verb := "Read "
		if progress.Unpacking {
			verb = "Unpacked "
		}
		run.status.Show(verb + units.Bytes(progress.Done) + " of " + units.Bytes(progress.Total))
	}})
	for _, warning := range recording.Warnings {
		run.say(recording.Name + ": " + warning)
	}
	return &recording, err
}

// readProject reads the project file at path, or else the one in the working folder if there is one.
func readProject(path string) (project.Project, error) {
	name := cmp.Or(path, project.FileName)
	file, err := os.Open(name)
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		return project.Project{}, nil
	}
	if err != nil {
		return project.Project{}, cannotRead(name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, project.MaxSize+1))
	if err != nil {
		return project.Project{}, cannotRead(name, err)
	}
	return project.Parse(name, data)
}
