package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour turns on escape sequences, which a Windows console prints as text unless asked.
func enableColour(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
