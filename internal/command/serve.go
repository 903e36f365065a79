package command

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrscope/jfrscope/internal/spelling"
)

type serveFlags struct {
	address, output, config string
	baseline                *[]string
	source                  []string
	noOpen, version         bool
}

func (run *invocation) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "jfrscope [FILE...]",
		Long: "jfrscope says what is wrong in a JDK Flight Recorder recording.\n\n" +
			"Without a command, it serves its page on this machine and opens a browser there, with the files open.\n" +
			"The commands need no browser. A FILE is a recording, an archive of some, a folder, or - for standard input.\n\n" +
			"The exit status is 0, or 1 for an error, 2 for wrong usage, and 3 when --fail-on is met.",
		Example: "  jfrscope app.jfr\n  jfrscope findings app.jfr\n  jfrscope diff before.jfr after.jfr\n  jfrscope -o page.html",
		Args:    cobra.ArbitraryArgs,
	}
	var f serveFlags
	flags := command.Flags()
	flags.StringVar(&f.address, "addr", "",
		fmt.Sprintf("listen on `host:port`; an empty host means %s (default: port %d, or the next free one)", loopback, defaultPort))
	flags.StringVarP(&f.output, "output", "o", "", "write the page to `file` and exit; - is standard output")
	flags.BoolVar(&f.noOpen, "no-open", false, "do not open a browser")
	flags.BoolVar(&f.version, "version", false, "print the version and exit")
	flags.StringArrayVar(&f.source, "source", nil, "show lines from this `folder`, -sources.jar or src.zip; may be repeated")
	addConfig(command, &f.config)
	f.baseline = addBaseline(command)
	command.RunE = run.action(func(ctx context.Context, paths []string) error {
		switch {
		case f.version:
			_, err := fmt.Fprintln(run.Stdout, "jfrscope", run.Version)
			return err
		case len(paths) > 0 && misspelt(command, paths[0]) != "":
			return usageError("%q is neither a file nor a command: did you mean %q?", paths[0], misspelt(command, paths[0]))
		case len(paths) > 0 && f.output != "":
			return usageError("-o writes the page without a recording. For one with it, use: jfrscope report %s -o %s", paths[0], f.output)
		case len(paths) == 0 && (f.config != "" || len(*f.baseline) > 0 || len(f.source) > 0):
			return usageError("--config, --baseline and --source go with a recording: name one")
		case f.output != "":
			return run.writePage(ctx, f.output)
		}
		return run.serve(ctx, f, paths)
	})
	return command
}

// misspelt returns the command that a word was meant to be, unless it names a file or looks like one.
func misspelt(root *cobra.Command, word string) string {
	if _, err := os.Stat(word); err == nil || strings.ContainsAny(word, `./\`) {
		return ""
	}
	var names []string
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	return spelling.Nearest(word, names)
}

func (run *invocation) writePage(ctx context.Context, path string) error {
	page, err := run.Page(ctx, run.Stderr)
	if err != nil {
		return err
	}
	return run.write(path, func(out io.Writer) error {
		_, err := out.Write(page)
		return err
	})
}

func (run *invocation) serve(ctx context.Context, f serveFlags, paths []string) error {
	// The address and the files come first, so that a mistake is reported before a long build.
	listener, err := listen(f.address, len(paths) > 0)
	if err != nil {
		return err
	}
	defer listener.Close()
	var shared *sharedFiles
	if len(paths) > 0 {
		shared, err = run.share(ctx, f, paths)
		if err != nil {
			return err
		}
	}
	run.status.Clear()
	page, err := run.Page(ctx, run.Stderr)
	if err != nil {
		return err
	}
	handler, path := pageAlone(page), "/"
	if shared != nil {
		handler, path = shared.handler(page), shared.root()
	}
	url := "http://" + listener.Addr().String() + path
	fmt.Fprintf(run.Stdout, "jfrscope is at %s (Ctrl-C stops it)\n", url)
	if !f.noOpen {
		openBrowser(url)
	}
	return serveUntilDone(ctx, listener, handler)
}
