package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A program is what the Go toolchain gives to the page.
type program struct {
	wasm     []byte
	runtime  string // wasm_exec.js, which must come from the same toolchain
	licences string
}

// coldPackages have no loop over events or bytes. Built without inlining, they
// take about a fifth less of the page.
var coldPackages = []string{
	"./viewer/...", "./wasm/...", "./parser/unpack",
	"./internal/analysis", "./internal/analysis/findings/...", "./internal/analysis/tables/...", "./internal/analysis/javaheap",
	"./internal/analysis/regressions", "./internal/analysis/reportfile", "./internal/analysis/flamesvg",
	"./internal/analysis/requests", "./internal/analysis/classlines", "./internal/analysis/mistakes", "./internal/analysis/libraries",
	"./internal/analysis/threaddump", "./internal/legacy", "./internal/jfrwrite",
	"./internal/units", "./internal/findingtext", "./internal/document", "./internal/rerecord",
	"./internal/project", "./internal/jsonfile", "./internal/report", "./internal/source", "./internal/spelling",
	"fmt", "regexp/syntax", "os", "syscall", "log", "context", "crypto/...", "math/big", "internal/bisect", "internal/godebug",
	"encoding/json", "archive/...", "compress/flate", "net/url", "net/netip", "io/fs", "path/...", "time", "internal/poll",
	"github.com/klauspost/compress/zip", "golang.org/x/text/...",
}

func compile(ctx context.Context, source string) (program, error) {
	scratch, err := os.MkdirTemp("", "jfrscope-")
	if err != nil {
		return program{}, err
	}
	defer os.RemoveAll(scratch)

	output := filepath.Join(scratch, "jfrscope.wasm")
	build := []string{"build", "-ldflags=-s -w -buildid=", "-o", output}
	for _, pattern := range coldPackages {
		build = append(build, "-gcflags="+pattern+"=-l")
	}
	if _, err := Go(ctx, source, append(build, "./wasm")...); err != nil {
		return program{}, err
	}
	wasm, err := os.ReadFile(output)
	if err != nil {
		return program{}, err
	}
	goRoot, err := Go(ctx, source, "env", "GOROOT")
	if err != nil {
		return program{}, err
	}
	runtime, err := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return program{}, err
	}
	notices, err := licences(ctx, source, goRoot)
	return program{wasm: wasm, runtime: string(runtime), licences: notices}, err
}

// Go runs the go command in dir and returns what it prints. It targets the
// browser, and ignores the user's settings that would change the page's bytes.
func Go(ctx context.Context, dir string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = dir
	command.Env = append(command.Environ(),
		"GOOS=js", "GOARCH=wasm", "GOWASM=", "GOEXPERIMENT=", "GOWORK=off", "CGO_ENABLED=0",
		"GOFLAGS=-trimpath -buildvcs=false")
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("building the page needs the go command, which is not on PATH: install Go, or use a release archive, which has the page built in")
	}
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(complaints.Bytes()))
	}
	return strings.TrimSpace(string(output)), nil
}
