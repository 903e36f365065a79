package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/jfrscope/jfrscope/site"
)

const modulePath = "github.com/jfrscope/jfrscope"

// A release archive's binary has both: see "make dist".
var (
	embeddedPage   []byte
	releaseVersion string
)

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if installed := installedVersion(); installed != "" {
		return installed
	}
	return "dev"
}

// installedVersion is the version that "go install …@version" fetched. Only
// such a build has a checksum for its own module.
func installedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return info.Main.Version
	}
	return ""
}

// loadPage returns the page, and says on log if it has to build it.
func loadPage(ctx context.Context, log io.Writer) ([]byte, error) {
	if embeddedPage != nil {
		return embeddedPage, nil
	}
	if installed := installedVersion(); installed != "" {
		return cached(installed, log, func() ([]byte, error) { return buildInstalled(ctx, installed) })
	}
	source, err := findCheckout()
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(log, "Building the page from %s…\n", source)
	return site.Build(ctx, site.Options{Source: source, Version: version()})
}

// findCheckout looks where this binary was compiled, then from the current directory up.
func findCheckout() (string, error) {
	isCheckout := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "site", "js", "loader.js"))
		return err == nil
	}
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) && isCheckout(filepath.Dir(file)) {
		return filepath.Dir(file), nil
	}
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isCheckout(dir) {
			return dir, nil
		}
	}
	return "", errors.New("this binary builds the page from its checkout, and cannot find it: run it there, or install with go install " + modulePath + "@latest")
}

func buildInstalled(ctx context.Context, version string) ([]byte, error) {
	// The module cache may have been cleaned since the install.
	if _, err := site.Go(ctx, os.TempDir(), "mod", "download", modulePath+"@"+version); err != nil {
		return nil, err
	}
	source, err := site.Go(ctx, os.TempDir(), "list", "-m", "-f", "{{.Dir}}", modulePath+"@"+version)
	if err != nil {
		return nil, err
	}
	return site.Build(ctx, site.Options{Source: source, Version: version})
}

// cached keeps the page of each version in the user's cache directory. Without
// a usable one, it builds on every run.
func cached(version string, log io.Writer, build func() ([]byte, error)) ([]byte, error) {
	cacheDir, cacheErr := os.UserCacheDir()
	file := filepath.Join(cacheDir, "jfrscope", "page-"+version+".html")
	if cacheErr == nil {
		if page, err := os.ReadFile(file); err == nil {
			return page, nil
		}
	}
	fmt.Fprintf(log, "First run of jfrscope %s: building the page from the Go module cache. This takes about a minute…\n", version)
	page, err := build()
	if err != nil {
		return nil, err
	}
	if cacheErr == nil {
		cacheErr = writeWhole(file, page)
	}
	if cacheErr != nil {
		fmt.Fprintf(log, "Could not keep the page for the next run: %v\n", cacheErr)
	} else {
		fmt.Fprintf(log, "Kept it in %s\n", file)
	}
	return page, nil
}

// writeWhole never leaves part of data under the name file.
func writeWhole(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	partial := fmt.Sprintf("%s.%d.partial", file, os.Getpid())
	defer os.Remove(partial)
	if err := os.WriteFile(partial, data, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, file)
}
