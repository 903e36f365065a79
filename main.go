// Jfrscope says what is wrong in a JDK Flight Recorder recording: in a browser tab, or as text,
// Markdown and data files with no browser. "jfrscope --help" lists its commands.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/jfrscope/jfrscope/internal/collector"
	"github.com/jfrscope/jfrscope/internal/command"
)

func main() {
	if os.Getenv("GOGC") == "" {
		collector.Tune(collector.Policy{Least: 128 << 20, Garbage: 64 << 20})
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Work ends by itself when it is interrupted, but a read from a pipe does not.
	context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		fmt.Fprintln(os.Stderr, "jfrscope: interrupted")
		os.Exit(command.Failed)
	})
	program := command.Program{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version(), Page: loadPage}
	os.Exit(program.Run(ctx, os.Args[1:]))
}
