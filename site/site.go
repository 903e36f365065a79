// Package site packs the wasm, scripts, styles and example into one HTML page.
//
// It is internal to the jfrscope command: its API may change at any time.
package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Options say what to build.
type Options struct {
	Source  string // the root of the jfrscope module
	Version string // shown in the page
	Quick   bool   // compress fast, for a larger page
}

// Build compiles the wasm with the go command and returns the page. The same
// source, options and Go version always give the same bytes.
func Build(ctx context.Context, options Options) ([]byte, error) {
	program, err := compile(ctx, options.Source)
	if err != nil {
		return nil, err
	}
	return pack(os.DirFS(filepath.Join(options.Source, "site")), program, options)
}

// pack fills in each {{name}} of index.html.
func pack(site fs.FS, program program, options Options) ([]byte, error) {
	optimized, err := optimize(program.wasm)
	if err != nil {
		return nil, err
	}
	wasm, err := compress(packModule(optimized), options.Quick)
	if err != nil {
		return nil, err
	}
	files := assets{site: site}
	shell := strings.TrimSpace(files.text("index.html"))
	parts := map[string]string{
		"version":  html.EscapeString(options.Version),
		"icon":     base64.StdEncoding.EncodeToString([]byte(files.text("icon.svg"))),
		"style":    files.text("startup.css") + files.text("css/*.css"),
		"runtime":  unixLines(program.runtime),
		"player":   files.text("js/player.js"),
		"loader":   files.text("js/spawn.js") + files.text("js/unpack.js") + files.text("js/loader.js"),
		"worker":   files.text("js/spawn.js") + files.text("js/worker.js"),
		"wasm":     base64.StdEncoding.EncodeToString(wasm),
		"example":  base64.StdEncoding.EncodeToString(files.read("example.jfr.gz")),
		"licences": unixLines(program.licences),
	}
	if files.err != nil {
		return nil, files.err
	}
	parts["policy"] = policy(parts["style"], parts["runtime"], parts["player"], parts["loader"])

	var replacements []string
	for name, text := range parts {
		for _, markup := range []string{"</script", "</style", "<!--"} {
			if strings.Contains(strings.ToLower(text), markup) {
				return nil, fmt.Errorf("cannot inline the page's %s: it contains %q", name, markup)
			}
		}
		replacements = append(replacements, "{{"+name+"}}", text)
	}
	return []byte(strings.NewReplacer(replacements...).Replace(shell)), nil
}

// policy allows exactly the given style and scripts, and no request.
func policy(style string, scripts ...string) string {
	var hashes []string
	for _, script := range scripts {
		hashes = append(hashes, hash(script))
	}
	return strings.Join([]string{
		"default-src 'none'",
		"script-src " + strings.Join(hashes, " ") + " 'wasm-unsafe-eval'",
		"worker-src blob:",
		"style-src " + hash(style),
		"img-src data: blob:",
		"base-uri 'none'",
		"form-action 'none'",
	}, "; ")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func compress(data []byte, quick bool) ([]byte, error) {
	level := gzip.BestCompression
	if quick {
		level = gzip.BestSpeed
	}
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, level)
	if err != nil {
		return nil, err
	}
	if _, err := writer.Write(data); err != nil {
		return nil, err
	}
	err = writer.Close()
	return packed.Bytes(), err
}

// unixLines does what a browser does to inline text before it checks the hash.
func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// assets reads the site's files and keeps the first error.
type assets struct {
	site fs.FS
	err  error
}

// read returns a file, or all that match a pattern with a star, joined in name order.
func (a *assets) read(pattern string) (joined []byte) {
	names, err := []string{pattern}, error(nil)
	if strings.Contains(pattern, "*") {
		names, err = fs.Glob(a.site, pattern)
	}
	for i := 0; err == nil && i < len(names); i++ {
		var data []byte
		data, err = fs.ReadFile(a.site, names[i])
		joined = append(joined, data...)
	}
	if a.err == nil {
		a.err = err
	}
	return joined
}

func (a *assets) text(pattern string) string { return unixLines(string(a.read(pattern))) }
