//go:build js && wasm

package browser

import (
	"encoding/base64"
	"errors"
	"runtime"
	"strings"

	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/collector"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

const themeKey = "jfrscope-theme"

// host implements shell.Host.
type host struct {
	shell            *shell.Shell
	document, player value
	dom              dom
	prefersDark      value
	active           value // the options of a listener that may prevent the default
	listeners        [len(ui.EventNames)]safejs.Func
	drawFrame        safejs.Func
	ops              value // a Uint8Array that carries display lists
	opsSize          int
	drewRecording    bool
	pageSize         int64 // zero until it is needed
}

// Start shows the page in #app and defines window.jfrscope.
func Start(backend protocol.Backend, views []app.Entry) {
	collector.Tune(collector.Policy{Least: 12 << 20, Garbage: 8 << 20}) // the heap is small and each frame makes garbage, so the default would collect every few frames
	h := &host{
		document: window.get("document"), player: window.get("jfrscopePlayer"),
		prefersDark: window.call("matchMedia", "(prefers-color-scheme: dark)"), active: construct("Object"), dom: newDOM(),
	}
	h.active.set("passive", false)
	h.drawFrame = listener(func(value) { h.draw() })
	// The browser compiles each function on its first call, which is too much for one task.
	h.After(0, func() {
		h.shell = shell.New(h, backend, views)
		h.listen()
		h.acceptDrops()
		h.shell.App.Prepare()
		h.defineScripting()
		h.preload()
		h.openReport()
	})
}

func (h *host) draw() {
	h.shell.App.Frame()
	holds := h.shell.HoldsRecording()
	if h.drewRecording && !holds {
		runtime.GC() // the browser keeps a closed recording's elements until Go has collected its references to them
	}
	h.drewRecording = holds
}

func (h *host) byID(id string) value { return h.document.call("getElementById", id) }

func (h *host) Root() ui.Element { return &element{value: h.byID("app"), host: h} }

func (h *host) RequestFrame() {
	if h.document.get("hidden").truth() { // a hidden tab gets no frames, but its scripts still wait for them
		window.call("setTimeout", h.drawFrame)
	} else {
		window.call("requestAnimationFrame", h.drawFrame)
	}
}

func (h *host) After(milliseconds int, run func()) {
	window.call("setTimeout", once(func(value) { run() }), milliseconds)
}

func (h *host) Now() protocol.Nanos {
	return protocol.Nanos(window.get("performance").call("now").number() * 1e6)
}

func (h *host) Scale() float64 { return window.get("devicePixelRatio").number() }

func (h *host) CharWidth(font paint.Font, char rune) float64 {
	return h.player.call("measure", font.CSS(), string(char)).number()
}

func (h *host) ResolveCSS(property, css string) string {
	return h.player.call("resolve", property, css).text()
}

func (h *host) UTCOffset(at int64) protocol.Nanos {
	return protocol.Nanos(construct("Date", at/1e6).call("getTimezoneOffset").number() * -60e9)
}

func (h *host) SetHistory(index int, fragment string, replace bool) {
	address, _, _ := strings.Cut(window.get("location").get("href").text(), "#")
	if fragment != "" {
		address += "#" + fragment
	}
	method := "pushState"
	if replace {
		method = "replaceState"
	}
	window.get("history").call(method, index, "", address)
	_ = takeFailure() // browsers limit how often history changes; the page works without the step
}

func (h *host) Copy(text string, done func(error)) {
	report := func(_ value, ok bool) {
		if ok {
			done(nil)
		} else {
			done(errors.New("The browser did not allow copying. Allow this page to use the clipboard, and try again."))
		}
	}
	if clipboard := window.get("navigator").get("clipboard"); !clipboard.absent() {
		succeed, fail := either(report)
		clipboard.call("writeText", text).call("then", succeed, fail)
		return
	}
	// A page served over plain HTTP has only the old way.
	fill := listener(func(event value) {
		event.get("clipboardData").call("setData", "text/plain", text)
		event.call("preventDefault")
	})
	defer fill.Release()
	h.document.call("addEventListener", "copy", fill)
	copied := h.document.call("execCommand", "copy")
	h.document.call("removeEventListener", "copy", fill)
	report(copied, copied.truth())
}

func (h *host) Blob(data []byte, mediaType string) protocol.Handle {
	return construct("Blob", []any{bytesOf(data).js}, map[string]any{"type": mediaType}).js
}

func (h *host) PNG(picture *paint.List, done func(protocol.Handle, error)) {
	canvas := &element{value: h.document.call("createElement", "canvas"), host: h}
	canvas.Paint(picture)
	canvas.call("toBlob", once(func(blob value) {
		if blob.absent() {
			done(nil, errors.New("The picture is too large for this browser to write as PNG. Export it as SVG."))
		} else {
			done(blob.js, nil)
		}
	}))
}

func (h *host) Download(name string, blob protocol.Handle) {
	urls, link := window.get("URL"), h.document.call("createElement", "a")
	address := urls.call("createObjectURL", blob)
	link.set("href", address)
	link.set("download", name)
	link.call("click")
	h.After(60_000, func() { urls.call("revokeObjectURL", address) })
}

func (h *host) Fault(message string) { logFault(message) }

func (h *host) SetTheme(theme shell.Theme) {
	if theme == shell.SystemTheme {
		theme = shell.LightTheme
		if h.prefersDark.get("matches").truth() {
			theme = shell.DarkTheme
		}
	}
	h.document.get("documentElement").call("setAttribute", "data-theme", string(theme))
	h.player.call("forgetColors")
}

// storage calls a method of localStorage. Where the user forbids storage, even
// reading the property throws, and only Reflect.get lets that be caught.
func storage(method string, args ...any) string {
	result := window.get("Reflect").call("get", window, "localStorage").call(method, args...).text()
	_ = takeFailure() // the theme is then simply not remembered
	return result
}

func (h *host) StoredTheme() shell.Theme { return shell.Theme(storage("getItem", themeKey)) }

func (h *host) StoreTheme(theme shell.Theme) {
	if theme == shell.SystemTheme {
		storage("removeItem", themeKey)
	} else {
		storage("setItem", themeKey, string(theme))
	}
}

func (h *host) UsesCommandKey() bool {
	platform := window.get("navigator").get("platform").text()
	return strings.HasPrefix(platform, "Mac") || strings.HasPrefix(platform, "iP")
}

func (h *host) Version() string {
	return h.document.call("querySelector", `meta[name="jfrscope-version"]`).get("content").text()
}

func (h *host) Licences() string { return h.byID("licences").get("textContent").text() }

func (h *host) Example(name string) protocol.File {
	data, err := base64.StdEncoding.DecodeString(h.byID("example").get("textContent").text())
	note(err)
	return protocol.File{Name: name, Handle: construct("File", []any{bytesOf(data).js}, name).js}
}

func (h *host) OfflineCopy() protocol.Handle {
	return window.get("jfrscopeHost").call("offlineCopy").js
}
