// Jfrscope serves its one page on loopback, or writes it to a file. The page
// opens JDK Flight Recorder recordings in the browser; this command never sees them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const usage = `jfrscope opens JDK Flight Recorder recordings in a browser tab.
It serves one page; a recording that you drop on it stays in the browser.

Usage:
  jfrscope [-addr host:port] [-no-open]   serve the page
  jfrscope -o page.html                   write the page to a file

Flags:
`

type settings struct {
	address     string
	output      string
	noOpen      bool
	showVersion bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// run is the whole command, and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var s settings
	flags := flag.NewFlagSet("jfrscope", flag.ContinueOnError)
	flags.StringVar(&s.address, "addr", "", fmt.Sprintf("listen on `host:port`; an empty host means %s (default: port %d, or the next free one)", loopback, defaultPort))
	flags.StringVar(&s.output, "o", "", "write the page to `file` and exit; - means standard output")
	flags.BoolVar(&s.noOpen, "no-open", false, "do not open a browser")
	flags.BoolVar(&s.showVersion, "version", false, "print the version and exit")
	flags.SetOutput(io.Discard)

	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "jfrscope: %v; see jfrscope -h\n", err)
		return 2
	case flags.NArg() > 0:
		fmt.Fprintf(stderr, "jfrscope takes no file: run it without arguments, then drop %s on the page\n", flags.Arg(0))
		return 2
	}
	if err := s.carryOut(ctx, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "jfrscope:", err)
		return 1
	}
	return 0
}

func (s settings) carryOut(ctx context.Context, stdout, stderr io.Writer) error {
	if s.showVersion {
		_, err := fmt.Fprintln(stdout, "jfrscope", version())
		return err
	}
	if s.output != "" {
		return s.write(ctx, stdout, stderr)
	}

	// Listen first, so that a bad address is reported before a long build.
	listener, err := listen(s.address)
	if err != nil {
		return err
	}
	defer listener.Close()
	page, err := loadPage(ctx, stderr)
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "/"
	fmt.Fprintf(stdout, "jfrscope is at %s (Ctrl-C stops it)\n", url)
	if !s.noOpen {
		openBrowser(url)
	}
	return servePage(ctx, listener, page)
}

func (s settings) write(ctx context.Context, stdout, stderr io.Writer) error {
	page, err := loadPage(ctx, stderr)
	if err != nil {
		return err
	}
	if s.output == "-" {
		_, err = stdout.Write(page)
		return err
	}
	return os.WriteFile(s.output, page, 0o644)
}
