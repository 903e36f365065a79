//go:build js && wasm

// Wasm is the program inside the page. The loader runs it once as the page and
// once in each worker, and names the role in its first argument.
package main

import (
	"os"

	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

func main() {
	host := must(safejs.Global().Get("jfrscopeHost"))
	if os.Args[1] == "worker" {
		runWorker(host)
	} else {
		runPage(host)
	}
	select {}
}

// must is for calls into our own glue, where a failure is a bug.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func callback(f func(args []safejs.Value)) safejs.Func {
	return must(safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		f(args)
		return nil
	}))
}

// receiver returns a callback that takes a message as bytes and an array of Blobs.
func receiver(receive func(wire.Message)) safejs.Func {
	return callback(func(args []safejs.Value) {
		data := make([]byte, must(args[0].Length()))
		must(safejs.CopyBytesToGo(data, args[0]))
		blobs := make([]protocol.Handle, must(args[1].Length()))
		for i := range blobs {
			blobs[i] = must(args[1].Index(i))
		}
		receive(must(wire.Decode(data, blobs)))
	})
}

// arrayOf returns handles in the form that becomes a JavaScript array.
func arrayOf(handles []protocol.Handle) []any {
	array := make([]any, len(handles))
	for i, handle := range handles {
		array[i] = handle
	}
	return array
}
