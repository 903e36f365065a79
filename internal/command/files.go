package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/terminal"
)

const (
	stdinPath = "-"
	// A folder with more files than this was named by mistake.
	mostFiles = 20_000
	// So much of what is unpacked or piped in stays in memory. The rest goes to temporary files.
	scratchMemory = 64 << 20
)

// inputs is what an invocation has read.
type inputs struct {
	opened    []fs.FileInfo
	readStdin bool
	inMemory  int64
}

// orStdin returns the paths of the recording: those given, or else standard input if something is piped in.
func (run *invocation) orStdin(paths []string) ([]string, error) {
	if len(paths) > 0 {
		return paths, nil
	}
	if !terminal.IsTerminal(run.Stdin) {
		first := make([]byte, 1)
		if _, err := io.ReadFull(run.Stdin, first); err == nil {
			run.Stdin = io.MultiReader(bytes.NewReader(first), run.Stdin)
			return []string{stdinPath}, nil
		}
	}
	return nil, usageError("name a recording, or pipe one in")
}

// files opens what paths name: files, folders, pipes and standard input. The name is that of a single folder.
func (run *invocation) files(ctx context.Context, paths []string) (files []store.File, name string, err error) {
	for _, path := range paths {
		members := []string{path}
		if info, err := os.Stat(path); path != stdinPath && err == nil && info.IsDir() {
			members, err = filesIn(path)
			if err != nil {
				return nil, "", err
			}
			if absolute, err := filepath.Abs(path); err == nil && len(paths) == 1 {
				name = filepath.Base(absolute)
			}
		}
		for _, member := range members {
			file, err := run.file(ctx, member)
			if err != nil {
				return nil, "", err
			}
			files = append(files, file)
		}
	}
	return files, name, nil
}

func filesIn(folder string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil:
			return cannotRead(path, err)
		case len(paths) > mostFiles:
			return fmt.Errorf("the folder %s holds more than 20,000 files: name just the folder that has the recordings", folder)
		}
		if info, err := os.Stat(path); !hidden && err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
		return nil
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("the folder %s holds no files: name a .jfr file, or a folder that has some", folder)
	}
	return paths, err
}

func cannotRead(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, cause(err))
}

// cause leaves out the system call and the path, which a message says in its own words.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func (run *invocation) file(ctx context.Context, path string) (store.File, error) {
	if path == stdinPath {
		if run.readStdin {
			return store.File{}, usageError("standard input can be read only once")
		}
		run.readStdin = true
		run.status.Show("Reading standard input")
		return run.scratch(ctx, "standard input", run.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return store.File{}, cannotRead(path, err)
	}
	run.closers = append(run.closers, file)
	info, err := file.Stat()
	if err != nil {
		return store.File{}, cannotRead(path, err)
	}
	if !info.Mode().IsRegular() {
		return run.scratch(ctx, info.Name(), file)
	}
	run.opened = append(run.opened, info)
	return store.File{Name: info.Name(), Size: info.Size(), Data: file}, nil
}

// scratch keeps a stream so that it can be read at any place.
func (run *invocation) scratch(_ context.Context, name string, stream io.Reader) (store.File, error) {
	var head bytes.Buffer
	_, err := io.CopyN(&head, stream, scratchMemory-run.inMemory+1)
	if errors.Is(err, io.EOF) {
		run.inMemory += int64(head.Len())
		return store.File{Name: name, Size: int64(head.Len()), Data: bytes.NewReader(head.Bytes())}, nil
	}
	if err != nil {
		return store.File{}, err
	}

	file, err := os.CreateTemp("", "jfrscope-*.jfr")
	if err != nil {
		return store.File{}, fmt.Errorf("%s needs a temporary file: %w. Set TMPDIR to a folder that can be written to", name, err)
	}
	// Without a name, the copy is gone however the process ends. Windows removes only what is closed.
	_ = os.Remove(file.Name())
	run.closers = append(run.closers, temporary{file})
	size, err := io.Copy(file, io.MultiReader(&head, stream))
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == file.Name() {
		err = fmt.Errorf("cannot keep %s in %s: %w. Set TMPDIR to a folder with more room", name, os.TempDir(), cause(err))
	}
	return store.File{Name: name, Size: size, Data: file}, err
}

type temporary struct{ *os.File }

func (t temporary) Close() error {
	defer os.Remove(t.Name())
	return t.File.Close()
}
