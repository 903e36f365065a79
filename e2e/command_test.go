package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// An installation is a binary in an empty folder, with no Go on its path.
type installation struct {
	t            *testing.T
	root, binary string
	folder       string
}

func (i installation) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(i.t.Context(), i.binary, args...)
	command.Dir, command.Stderr = i.folder, i.t.Output()
	command.Env = []string{"XDG_CACHE_HOME=" + filepath.Join(i.root, "cache"), "HOME=" + filepath.Join(i.root, "home")}
	return command
}

// serve returns the address that the command prints.
func (i installation) serve(files ...string) string {
	i.t.Helper()
	command := i.command(append(files, "-addr", ":0", "-no-open")...)
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		i.t.Fatal(err)
	}
	i.t.Cleanup(func() { _ = command.Wait() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:\S+`).FindString(line)
	if address == "" {
		i.t.Fatalf("printed %q", line)
	}
	return address
}

// scripts/check-install makes the binaries, and runs this test. The one from
// "go install" must use the page that its first run kept.
func TestInstalled(t *testing.T) {
	root := os.Getenv("INSTALLED")
	if root == "" {
		t.Skip("run scripts/check-install")
	}
	shop, regressed := fixture.Path(t, fixture.Shop25), fixture.Path(t, fixture.ShopRegressed)
	for _, way := range []string{"archive", "installed"} {
		t.Run(way, func(t *testing.T) {
			jfrscope := installation{t, root, filepath.Join(root, way, "jfrscope"), t.TempDir()}
			for want, args := range map[string][]string{
				"v0.0.1":          {"-version"},
				"Shop$Ledger":     {"findings", shop},
				"validateAddress": {"diff", shop, regressed},
				"Shop.spin":       {"view", "hot-methods", shop},
				"<svg":            {"export", shop, "--format", "svg"},
				"PAR1":            {"export", shop, "--format", "parquet"},
				"complete":        {"completion", "bash"},
				"":                {"report", shop, "-o", "report.html", "--note", "From the command"},
			} {
				if output, err := jfrscope.command(args...).Output(); err != nil || !strings.Contains(string(output), want) {
					t.Errorf("%q: %v, without %q in %.300s", args, err, want, output)
				}
			}
			visitAndOpen(t, jfrscope.serve()).WaitUntil("document.querySelector('meta[name=jfrscope-version]').content === 'v0.0.1'")

			reader := browser.NewTab(t)
			reader.Visit(browser.FileURL(filepath.Join(jfrscope.folder, "report.html")))
			reader.WaitText(".pin-note", "From the command")
			shopStacksAsJDK(t, browser.Eval[string](reader, exportCPU))

			served, address := browser.NewTab(t), jfrscope.serve(shop)
			served.ExpectProblems() // its reads are requests
			served.Visit(address)
			served.WaitFor("nav a")
			served.Settle()
			shopStacksAsJDK(t, browser.Eval[string](served, exportCPU))
			for problem := range strings.Lines(served.Problems()) {
				if !strings.Contains(problem, "network request: "+address+"files/0") {
					t.Error(problem)
				}
			}
		})
	}
}
