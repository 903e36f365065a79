// Package command is the jfrscope command: it serves the page, and gives the page's
// results with no browser, by driving an [analysis.Session]. docs/command.md is its manual.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jfrscope/jfrscope/internal/terminal"
)

// The exit statuses.
const (
	Succeeded = iota
	Failed
	WrongUsage
	FailOnMet
)

// A Program is what the command needs of its process.
type Program struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Version        string
	// Page returns the built page, and says on log if it must build it first.
	Page func(ctx context.Context, log io.Writer) ([]byte, error)
}

// An exitError ends the command with another status than Failed.
type exitError struct {
	error
	status int
}

func usageError(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), WrongUsage}
}

// An invocation is one run of the command.
type invocation struct {
	Program
	status  *terminal.Status
	started bool // the command line was accepted
	closers []io.Closer
	inputs
}

// Run carries out a command line, and returns the exit status.
func (p Program) Run(ctx context.Context, args []string) int {
	run := &invocation{Program: p, status: terminal.NewStatus(p.Stderr, terminal.ScreenOf(p.Stderr))}
	root := run.serveCommand()
	root.AddCommand(run.findingsCommand(), run.diffCommand(), run.viewCommand(), run.exportCommand(), run.reportCommand())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	root.SetArgs(respell(args))
	chosen, err := root.ExecuteContextC(ctx)
	run.status.Clear()
	for _, closer := range run.closers {
		_ = closer.Close()
	}
	if err == nil {
		return Succeeded
	}

	status := Failed
	if exit, ok := errors.AsType[exitError](err); ok {
		status = exit.status
	} else if !run.started {
		status = WrongUsage
	} else if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	run.say(err.Error())
	if status == WrongUsage {
		run.status.Say("See " + chosen.CommandPath() + " --help.")
	}
	return status
}

// action returns a RunE that turns a panic into a message.
func (run *invocation) action(do func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		run.started = true
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("this is a fault of jfrscope’s own (%v). Please report it, with these lines:\n%s", cause, debug.Stack())
			}
		}()
		return do(command.Context(), args)
	}
}

func (run *invocation) say(message string) { run.status.Say("jfrscope: " + message) }

// explainFlagError rewords what the library says in its own terms.
func explainFlagError(command *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=")
		if command.Flags().Lookup(name) != nil {
			return fmt.Errorf("write --%s, with two dashes", name)
		}
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if ok && (errors.Is(err, strconv.ErrSyntax) || errors.Is(err, strconv.ErrRange)) && strings.Contains(invalid.GetFlag().Value.Type(), "int") {
		return fmt.Errorf("--%s takes a count, and not %q", invalid.GetFlag().Name, invalid.GetValue())
	}
	return err
}

// oneDashFlags were released as Go's flag package spells them, which takes one dash or two.
var oneDashFlags = []string{"-addr", "-no-open", "-version", "-help"}

func respell(args []string) []string {
	respelt := append([]string{}, args...)
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return respelt
		case slices.Contains(oneDashFlags, name):
			respelt[i] = "-" + arg
		case name == "--o" || name == "--h":
			respelt[i] = arg[1:]
		}
	}
	return respelt
}

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func addChoice(command *cobra.Command, name, usage, otherwise string, allowed ...string) *choice {
	c := &choice{otherwise, allowed}
	command.Flags().Var(c, name, usage+": "+strings.Join(allowed, ", "))
	complete(command, name, allowed...)
	return c
}

func complete(command *cobra.Command, flag string, words ...string) {
	if err := command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // there is no such flag
	}
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "name" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("use one of " + strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
