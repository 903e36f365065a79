//go:build js && wasm

package main

import (
	"runtime"
	"unsafe"

	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/collector"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/wasm/internal/server"
	"github.com/jfrscope/jfrscope/wasm/internal/wire"
)

func runWorker(js safejs.Value) {
	// Wasm memory never shrinks. A recording of some 40 MB still opens without a collection.
	collector.Tune(collector.Policy{Least: 48 << 20, Garbage: 8 << 20})
	host := workerHost{js: js, promise: must(safejs.Global().Get("Promise")), turns: make(chan struct{})}
	jobs := server.New(host, analysis.NewSession())
	if example := must(js.Get("rehearsal")); !example.IsUndefined() {
		packed := make([]byte, must(example.Length()))
		must(safejs.CopyBytesToGo(packed, example))
		jobs.Rehearse(analysis.NewSession(), packed)
	}
	jobs.UseCores(starter{js}, must(must(js.Get("cores")).Int()))
	must(js.Call("listen", receiver(jobs.Receive), callback(func([]safejs.Value) { host.turns <- struct{}{} })))
}

// workerHost wraps the WorkerHost of site/js/worker.js.
type workerHost struct {
	js, promise safejs.Value
	turns       chan struct{}
}

func (h workerHost) Yield() {
	must(h.js.Call("requestTurn"))
	<-h.turns
}

// callOn calls method with the address and length of p, then args. It waits for a result that is promised.
func (h workerHost) callOn(p []byte, method string, args ...any) safejs.Value {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	start := unsafe.SliceData(p)
	pinner.Pin(start)
	result := must(h.js.Call(method, append([]any{uintptr(unsafe.Pointer(start)), len(p)}, args...)...))
	if !must(result.InstanceOf(h.promise)) {
		return result
	}
	settled := make(chan safejs.Value, 1)
	resolve := callback(func(args []safejs.Value) { settled <- args[0] })
	defer resolve.Release()
	must(result.Call("then", resolve))
	return <-settled
}

func (h workerHost) Post(message wire.Message) {
	h.callOn(message.Encode(), "post", arrayOf(message.Blobs))
}

func (h workerHost) Read(blob protocol.Handle, p []byte, offset int64) bool {
	return must(h.callOn(p, "read", blob, offset).Bool())
}

func (h workerHost) Store(p []byte) (protocol.Handle, bool) {
	blob := h.callOn(p, "store")
	return blob, !blob.IsNull()
}

func (h workerHost) Join(parts []protocol.Handle) protocol.Handle {
	return must(h.js.Call("join", arrayOf(parts)))
}

func (workerHost) Size(blob protocol.Handle) int64 {
	return int64(must(must(blob.(safejs.Value).Get("size")).Float()))
}

func (workerHost) LogError(text string) {
	must(must(safejs.Global().Get("console")).Call("error", text))
}
