//go:build js && wasm

package main

import (
	"github.com/hack-pad/safejs"
)

func runWorker(host safejs.Value) {
	must(host.Call("listen", callback(func([]safejs.Value) {}), callback(func([]safejs.Value) {})))
}
