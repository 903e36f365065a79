package e2e

import (
	"bufio"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// visitAndOpen loads the page from address, and checks that it reads a recording.
func visitAndOpen(t *testing.T, address string) *browser.Page {
	t.Helper()
	page := browser.NewTab(t)
	page.Visit(address)
	page.WaitReady()
	opensWhole(t, page, fixture.Values25, fixture.Path(t, fixture.Values25))
	return page
}

func builtPage(t *testing.T) []byte {
	t.Helper()
	built, err := os.ReadFile(browser.PageFile())
	if err != nil {
		t.Fatal(err)
	}
	return built
}

// hostPage serves the page from a sub-path of a plain static host, which must be asked for nothing else.
func hostPage(t *testing.T) (address string) {
	t.Helper()
	built := builtPage(t)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/tools/java%20profiling/" {
			t.Errorf("the host was asked for %s", r.URL)
		}
		_, _ = w.Write(built)
	}))
	t.Cleanup(host.Close)
	return host.URL + "/tools/java%20profiling/"
}

func TestHostedCopyAndItsOfflineDownload(t *testing.T) {
	address, built := hostPage(t), builtPage(t)
	page := visitAndOpen(t, address)
	page.Visit(address)
	name, saved := page.Download(func() { page.Click("text=Download for offline use") })
	if !bytes.Equal(saved, built) {
		t.Errorf("the offline copy has %d bytes that are not the page's %d", len(saved), len(built))
	}
	visitAndOpen(t, browser.FileURL(browser.File(t, name, saved)))
}

func TestPageThatCannotRunSaysWhy(t *testing.T) {
	built := builtPage(t)
	t.Run("old browser", func(t *testing.T) {
		page := browser.NewTab(t)
		page.BeforeLoad("delete window.DecompressionStream")
		page.Visit(browser.FileURL(browser.PageFile()))
		page.WaitText("#startup", "a newer browser")
	})
	t.Run("download cut short", func(t *testing.T) {
		page := browser.NewTab(t)
		page.Visit(browser.FileURL(browser.File(t, "half.html", built[:len(built)/2])))
		page.WaitText("#startup", "may be incomplete")
	})
}

// scripts/check-install makes the binaries, and runs this test.
func TestInstalled(t *testing.T) {
	root := os.Getenv("INSTALLED")
	if root == "" {
		t.Skip("run scripts/check-install")
	}
	for _, way := range []string{"archive", "installed"} {
		t.Run(way, func(t *testing.T) {
			// Without Go on the path, the installed binary must use the page that its first run kept.
			command := exec.CommandContext(t.Context(), filepath.Join(root, way, "jfrscope"), "-addr", ":0", "-no-open")
			command.Dir, command.Stderr = t.TempDir(), t.Output()
			command.Env = []string{"XDG_CACHE_HOME=" + filepath.Join(root, "cache"), "HOME=" + filepath.Join(root, "home")}
			stdout, err := command.StdoutPipe()
			if err == nil {
				err = command.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = command.Wait() })
			line, _ := bufio.NewReader(stdout).ReadString('\n')
			address := regexp.MustCompile(`http://\S+`).FindString(line)
			if !strings.HasPrefix(address, "http://127.0.0.1:") {
				t.Fatalf("printed %q", line)
			}
			visitAndOpen(t, address).WaitUntil("document.querySelector('meta[name=jfrscope-version]').content === 'v0.0.1'")
		})
	}
}
