package command

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	loopback    = "127.0.0.1"
	defaultPort = 7437
	portsToTry  = 20
)

// listen binds address, or without one the first free port from defaultPort.
func listen(address string, loopbackOnly bool) (net.Listener, error) {
	if address == "" {
		return listenFrom(defaultPort)
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("-addr %s is not host:port, as in %s:8080 or :8080", address, loopback)
	}
	host = cmp.Or(host, loopback)
	if loopbackOnly && !isLoopback(host) {
		return nil, usageError("-addr %s would offer the recording to other machines. Listen on %s, and reach it through ssh -L", address, loopback)
	}
	if loopbackOnly && net.ParseIP(host) == nil {
		host = loopback // whatever the name resolves to
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func listenFrom(first int) (listener net.Listener, err error) {
	for port := first; port < first+portsToTry; port++ {
		listener, err = net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
		if err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("no free port from %d on; choose one with -addr: %w", first, err)
}

// pageAlone serves page, and nothing else.
func pageAlone(page []byte) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", pageHandler(page))
	routes.Handle("GET /index.html", pageHandler(page))
	return routes
}

func pageHandler(page []byte) http.HandlerFunc {
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256(page))
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Type", "text/html; charset=utf-8")
		header.Set("Cache-Control", cmp.Or(header.Get("Cache-Control"), "no-cache"))
		header.Set("ETag", tag)
		header.Set("X-Content-Type-Options", "nosniff")
		// The one directive that the page cannot set for itself.
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(page))
	}
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// openBrowser shows url if there is a browser. If not, the printed URL will do.
func openBrowser(url string) {
	var command *exec.Cmd
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		command = exec.Command(browser, url)
	case runtime.GOOS == "darwin":
		command = exec.Command("open", url)
	case runtime.GOOS == "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		command = exec.Command("xdg-open", url)
	default:
		return
	}
	go func() { _ = command.Run() }()
}
