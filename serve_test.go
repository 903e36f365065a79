package main

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const testPage = "<!doctype html><title>the page</title>"

func embedTestPage(t *testing.T) {
	t.Helper()
	embeddedPage = []byte(testPage)
	t.Cleanup(func() { embeddedPage = nil })
}

func TestFlags(t *testing.T) {
	embedTestPage(t)
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"-h", 0, "-no-open", ""},
		{"-version", 0, "jfrscope dev\n", ""},
		{"-o -", 0, testPage, ""},
		{"-port 80", 2, "", "not defined: -port; see jfrscope -h"},
		{"app.jfr", 2, "", "drop app.jfr on the page"},
		{"-addr 8080", 1, "", "is not host:port"},
		{"-o no/such/folder.html", 1, "", "no/such/folder.html"},
	} {
		var stdout, stderr strings.Builder
		status := run(t.Context(), strings.Fields(c.args), &stdout, &stderr)
		if status != c.status || !strings.Contains(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("jfrscope %s: status %d, stdout %q, stderr %q; want %d, %q, %q", c.args, status, &stdout, &stderr, c.status, c.stdout, c.stderr)
		}
	}
}

func TestWritesThePage(t *testing.T) {
	embedTestPage(t)
	file := filepath.Join(t.TempDir(), "page.html")
	run(t.Context(), []string{"-o", file}, io.Discard, t.Output())
	if page, err := os.ReadFile(file); string(page) != testPage {
		t.Errorf("wrote %q, %v", page, err)
	}
}

func TestServesThePageAndNothingElse(t *testing.T) {
	embedTestPage(t)
	printed, stdout := io.Pipe()
	status := make(chan int)
	go func() {
		code := run(t.Context(), []string{"-addr", ":0", "-no-open"}, stdout, io.Discard)
		stdout.Close()
		status <- code
	}()
	t.Cleanup(func() {
		if code := <-status; code != 0 {
			t.Errorf("exit status %d after an interrupt", code)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	if url == "" {
		t.Fatalf("printed no loopback URL: %q", line)
	}

	for _, c := range []struct {
		method, path string
		status       int
	}{
		{"GET", "", 200}, {"GET", "index.html", 200}, {"GET", "serve.go", 404}, {"GET", "site/", 404}, {"POST", "", 405},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, url+c.path, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != c.status || (string(body) == testPage) != (c.status == 200) {
			t.Errorf("%s /%s: %d %q, want status %d", c.method, c.path, response.StatusCode, body, c.status)
		}
	}
}

func TestBusyPort(t *testing.T) {
	busy, err := listen(":0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	port := busy.Addr().(*net.TCPAddr).Port

	if chosen, err := listen(busy.Addr().String()); err == nil {
		t.Errorf("-addr named a busy port, and got %s", chosen.Addr())
	}
	next, err := listenFrom(port)
	if err != nil {
		t.Fatal(err)
	}
	defer next.Close()
	if got := next.Addr().(*net.TCPAddr); got.Port <= port || !got.IP.IsLoopback() {
		t.Errorf("port %d is busy, and got %s", port, got)
	}
}

func TestEachVersionIsBuiltOnce(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, c := range []struct {
		version, built, want string
		announced            bool
	}{
		{"v1.0.0", "", "", true}, // a failed build is not kept
		{"v1.0.0", "first", "first", true},
		{"v1.0.0", "again", "first", false},
		{"v1.1.0", "newer", "newer", true},
	} {
		var log strings.Builder
		page, _ := cached(c.version, &log, func() ([]byte, error) {
			if c.built == "" {
				return nil, errors.New("no compiler")
			}
			return []byte(c.built), nil
		})
		if string(page) != c.want || strings.Contains(log.String(), "building the page") != c.announced {
			t.Errorf("%+v: got %q, and the log says %q", c, page, &log)
		}
	}
}
