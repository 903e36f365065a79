// Package terminal writes documents as plain text that fits a terminal, and shows the state of long work there.
package terminal

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
)

// A Screen describes where text goes.
type Screen struct {
	IsTerminal bool
	Width      int // in columns; zero for a file or a pipe, where no table is cut
	Colour     bool
}

// ScreenOf describes out. It heeds the usual variables: COLUMNS, NO_COLOR and TERM.
func ScreenOf(out io.Writer) (screen Screen) {
	file, isFile := out.(*os.File)
	if isFile && term.IsTerminal(int(file.Fd())) {
		screen.IsTerminal = true
		screen.Width, _, _ = term.GetSize(int(file.Fd()))
		screen.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(file)
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		screen.Width = columns
	}
	return screen
}

// IsTerminal reports whether a person types into in.
func IsTerminal(in io.Reader) bool {
	file, isFile := in.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
