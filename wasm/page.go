//go:build js && wasm

package main

import (
	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/viewer"
	"github.com/jfrscope/jfrscope/wasm/internal/client"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

func runPage(host safejs.Value) { viewer.Run(client.New(starter{host})) }

// starter wraps the startWorker of site/js/spawn.js, which the hosts of both roles have.
type starter struct{ js safejs.Value }

func (h starter) StartWorker(receive func(wire.Message), crashed func(string)) client.Port {
	port := workerPort{
		receive: receiver(receive),
		crashed: callback(func(args []safejs.Value) { crashed(must(args[0].String())) }),
	}
	port.js = must(h.js.Call("startWorker", port.receive, port.crashed))
	return port
}

func (starter) Later(f func()) {
	var once safejs.Func
	once = callback(func([]safejs.Value) {
		once.Release()
		f()
	})
	must(safejs.Global().Call("queueMicrotask", once))
}

type workerPort struct {
	js               safejs.Value
	receive, crashed safejs.Func
}

func (p workerPort) Post(message wire.Message) {
	data := message.Encode()
	bytes := must(must(safejs.Global().Get("Uint8Array")).New(len(data)))
	must(safejs.CopyBytesToJS(bytes, data))
	must(p.js.Call("post", bytes, arrayOf(message.Blobs)))
}

func (p workerPort) Terminate() {
	must(p.js.Call("terminate"))
	p.receive.Release()
	p.crashed.Release()
}
