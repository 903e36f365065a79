package command

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/terminal"
)

const stdoutPath = "-"

// write has fill write the result. A file gets all of it, or stays as it was.
func (run *invocation) write(path string, fill func(io.Writer) error) error {
	if path == stdoutPath {
		return fill(run.Stdout)
	}
	existing, err := os.Stat(path)
	switch {
	case err != nil:
	case slices.ContainsFunc(run.opened, func(input os.FileInfo) bool { return os.SameFile(input, existing) }):
		return usageError("-o %s would overwrite the recording that is being read: choose another name", path)
	case !existing.Mode().IsRegular(): // a device or a pipe
		return writeFile(path, path, os.O_WRONLY, 0, fill)
	}
	target, permissions := path, os.FileMode(0o666)
	if resolved, err := filepath.EvalSymlinks(path); err == nil && existing != nil {
		target, permissions = resolved, existing.Mode().Perm()
	}
	partial := fmt.Sprintf("%s.%d.partial", target, os.Getpid())
	defer os.Remove(partial)
	if err := writeFile(path, partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions, fill); err != nil {
		return err
	}
	return os.Rename(partial, target)
}

func writeFile(name, path string, flags int, permissions os.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, permissions)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, cause(err))
	}
	defer file.Close()
	if err := fill(file); err != nil {
		return err
	}
	return file.Close()
}

// print writes a document as text or as Markdown.
func (run *invocation) print(path, format string, d document.Document) error {
	run.status.Clear()
	return run.write(path, func(out io.Writer) error {
		text := d.Markdown()
		if format == "text" {
			text = terminal.Text(d, terminal.ScreenOf(out))
		}
		_, err := io.WriteString(out, text)
		return err
	})
}

// export writes one of the page's exports. A file or a pipe gets the recording's
// text exactly, but a terminal gets no control character.
func (run *invocation) export(ctx context.Context, s *subject, path string, export protocol.Export) error {
	return run.write(path, func(out io.Writer) error {
		if !terminal.ScreenOf(out).IsTerminal {
			return s.Export(ctx, export, out)
		}
		visible := terminal.Visible(afterStatus{run.status, out})
		defer visible.Close()
		return s.Export(ctx, export, visible)
	})
}

// afterStatus clears the status line before it writes to the same terminal.
type afterStatus struct {
	status *terminal.Status
	out    io.Writer
}

func (w afterStatus) Write(p []byte) (int, error) {
	w.status.Clear()
	return w.out.Write(p)
}

// refuseTerminal is for a result that is not text.
func (run *invocation) refuseTerminal(path, what string) error {
	if path == stdoutPath && terminal.ScreenOf(run.Stdout).IsTerminal {
		return usageError("%s is not for a terminal: name a file with -o, or redirect the output", what)
	}
	return nil
}
