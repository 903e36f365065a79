package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
)

//go:embed limit.js
var limitScript string

// limit runs the program in recordwalk, which no reader can beat.
func (b *bench) limit(r recording) ([]row, error) {
	program, err := b.build("recordwalk", "./recordwalk")
	if err != nil {
		return nil, err
	}
	var native, inWasm samples
	for range b.runs {
		var result walkResult
		walked, err := execute(exec.Command(program, r.path))
		if err == nil {
			_, err = fmt.Sscan(string(walked.output), &result[0], &result[1])
		}
		if err != nil {
			return nil, err
		}
		inWorker, err := b.walkInWorker(r)
		if err != nil {
			return nil, err
		}
		if int64(result[1]) != r.events() || inWorker[1] != result[1] {
			return nil, fmt.Errorf("the walks count %.0f and %.0f events, and the JDK %d", result[1], inWorker[1], r.events())
		}
		native, inWasm = append(native, result[0]), append(inWasm, inWorker[0])
	}
	return []row{
		{what: "Warm wasm, in one worker", ours: inWasm.millis() + "; " + rates(r.size, inWasm).megabytesPerSecond()},
		{what: "Natively, on one core", ours: native.millis() + "; " + rates(r.size, native).megabytesPerSecond()},
	}, nil
}

// A walkResult is milliseconds, and a number of events.
type walkResult [2]float64

func (b *bench) walkInWorker(r recording) (walkResult, error) {
	wasm, err := b.build("recordwalk.wasm", "./recordwalk", "GOOS=js", "GOARCH=wasm")
	if err != nil {
		return walkResult{}, err
	}
	goRoot, err := execute(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return walkResult{}, err
	}
	goRuntime, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(goRoot.output)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return walkResult{}, err
	}
	page := filepath.Join(b.scratch, "walk.html")
	if err := os.WriteFile(page, []byte("<input type=file multiple><script>"+limitScript+"</script>"), 0o600); err != nil {
		return walkResult{}, err
	}
	t := newTab()
	defer t.close()
	act(t, chromedp.Navigate(fileURL(page)))
	t.choose("input", wasm, r.path)
	result := eval[walkResult](t, "walkInWorker(%s)", string(goRuntime))
	return result, t.err
}
