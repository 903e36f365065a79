package main

import "github.com/hack-pad/safejs"

// chosenFile reads through the function readChosen of limit.js.
type chosenFile struct{}

func (chosenFile) ReadAt(p []byte, offset int64) (int, error) {
	bytes, err := safejs.Global().Call("readChosen", offset, len(p))
	if err != nil {
		return 0, err
	}
	return safejs.CopyBytesToGo(p, bytes)
}

// main posts the milliseconds and the number of events.
func main() {
	size := must(must(safejs.Global().Get("chosenSize")).Float())
	millis, events, err := timedWalk(chosenFile{}, int64(size))
	must(safejs.Global().Call("postMessage", must([]any{millis, events}, err)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
