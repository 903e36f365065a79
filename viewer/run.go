//go:build js && wasm

package viewer

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/browser"
)

// Run shows the page and returns. From then on, the browser's events drive it.
func Run(backend protocol.Backend) { browser.Start(backend, views()) }
