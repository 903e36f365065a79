package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// WebKit is a window of WebKitGTK, which has Safari's engine. It is driven by the few WebDriver commands that the tests need.
type WebKit struct {
	t       testing.TB
	session string // its address
}

// StartWebKit opens a window on a virtual screen, which closes when the test ends.
func StartWebKit(t testing.TB) *WebKit {
	t.Helper()
	for _, tool := range []string{"WebKitWebDriver", "xvfb-run"} {
		if _, err := exec.LookPath(tool); err != nil {
			Missing(t, "needs WebKitWebDriver and xvfb-run: Debian's webkit2gtk-driver and xvfb")
		}
	}
	port := freePort(t)
	// The driver ends when its input does, so that xvfb-run can clear up after it.
	driver := exec.Command("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x1000x24",
		"sh", "-c", "WebKitWebDriver --host=127.0.0.1 --port="+port+" & read -r _; kill $!")
	driver.Env = append(driver.Environ(), "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1")
	input, err := driver.StdinPipe()
	if err == nil {
		err = driver.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		_ = driver.Wait()
	})

	w := &WebKit{t: t, session: "http://127.0.0.1:" + port}
	w.eventually(func() error { return w.try(http.MethodGet, "/status", nil, nil) })
	var started struct{ SessionID string }
	timeouts := Options{"implicit": patience.Milliseconds(), "script": patience.Milliseconds()}
	w.do("/session", Options{"capabilities": Options{"alwaysMatch": Options{"timeouts": timeouts}}}, &started)
	w.session += "/session/" + started.SessionID
	t.Cleanup(func() { _ = w.try(http.MethodDelete, "", nil, nil) })
	w.do("/window/rect", Options{"width": 1440, "height": 1000}, nil)
	return w
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func (w *WebKit) try(method, path string, parameters Options, result any) error {
	var body []byte
	if parameters != nil {
		body, _ = json.Marshal(parameters)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, w.session+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	err = json.NewDecoder(response.Body).Decode(&reply)
	switch {
	case err == nil && response.StatusCode != http.StatusOK:
		return fmt.Errorf("WebKit refused %s %v: %s", path, parameters, reply.Value)
	case err == nil && result != nil:
		return json.Unmarshal(reply.Value, result)
	}
	return err
}

func (w *WebKit) do(path string, parameters Options, result any) {
	w.t.Helper()
	if err := w.try(http.MethodPost, path, parameters, result); err != nil {
		w.t.Fatal(err)
	}
}

func (w *WebKit) eventually(check func() error) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatal(err)
		}
	}
}

// Visit loads an address.
func (w *WebKit) Visit(address string) {
	w.t.Helper()
	w.do("/url", Options{"url": address}, nil)
}

// element waits for the first match of a CSS selector, and returns its path.
func (w *WebKit) element(selector string) string {
	w.t.Helper()
	const idKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the WebDriver standard
	var found map[string]string
	w.do("/element", Options{"using": "css selector", "value": selector}, &found)
	return "/element/" + found[idKey]
}

// Choose gives a file to a file input.
func (w *WebKit) Choose(selector, path string) {
	w.t.Helper()
	w.do(w.element(selector)+"/value", Options{"text": path}, nil)
}

// Click clicks the middle of an element with the mouse, and waits until the page has settled.
func (w *WebKit) Click(selector string) {
	w.t.Helper()
	w.do(w.element(selector)+"/click", Options{}, nil)
	w.Settle()
}

// Settle waits until every question has its answer, and that is painted.
func (w *WebKit) Settle() {
	w.t.Helper()
	w.Eval(`new Promise(painted => requestAnimationFrame(() => setTimeout(() => painted(''))))`)
	w.element(".frame[data-idle=true]")
}

// Text waits for an element, and returns its text.
func (w *WebKit) Text(selector string) string {
	w.t.Helper()
	w.element(selector)
	return w.Eval("document.querySelector(" + strconv.Quote(selector) + ").textContent")
}

// Eval returns the string that a JavaScript expression gives, or promises.
func (w *WebKit) Eval(expression string) (text string) {
	w.t.Helper()
	w.do("/execute/sync", Options{"script": "return " + expression, "args": []any{}}, &text)
	return text
}
