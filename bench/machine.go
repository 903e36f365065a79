package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
)

func (b *bench) printMachine() error {
	t := newTab()
	defer t.close()
	t.start(b.page)
	chromium := callBrowser(t, browser.GetVersion, cdp.Empty{}).Product
	version := eval[string](t, `document.querySelector('meta[name=jfrscope-version]').content`)
	if t.err != nil {
		return t.err
	}
	processor, memory := procField("/proc/cpuinfo", "model name"), procBytes("/proc/meminfo", "MemTotal")
	fmt.Printf("jfrscope %s on %s, %d cores, %.0f GB, %s/%s; %s, %s.\n", version, processor, runtime.NumCPU(), memory/1e9,
		runtime.GOOS, runtime.GOARCH, chromium, runtime.Version())
	fmt.Printf("Runs: %d. A figure is their median, with the lowest and the highest in brackets.\n", b.runs)
	return nil
}

// procField returns a value from a file in /proc, or nothing.
func procField(path, name string) string {
	text, _ := os.ReadFile(path)
	if found := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*)$`).FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return ""
}

func procBytes(path, name string) float64 {
	kibibytes, _ := strconv.ParseFloat(strings.TrimSuffix(procField(path, name), " kB"), 64)
	return kibibytes * 1024
}

// An execution is a program's one run.
type execution struct {
	output           []byte
	millis, resident float64
}

func execute(command *exec.Cmd) (execution, error) {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		return execution{}, fmt.Errorf("%s: %w: %.500s%.500s", filepath.Base(command.Path), err, &complaint, output)
	}
	kibibytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return execution{output, time.Since(start).Seconds() * 1000, float64(kibibytes) * 1024}, nil
}

// build compiles a package once, and returns the path of the program.
func (b *bench) build(name, pkg string, environment ...string) (string, error) {
	program := filepath.Join(b.scratch, name)
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	command := exec.Command("go", "build", "-o", program, pkg)
	command.Env = append(os.Environ(), environment...)
	if !strings.HasPrefix(pkg, ".") {
		command.Dir = ".." // the product's own module
	}
	_, err := execute(command)
	return program, err
}

var jdkPrograms = sync.OnceValues(func() (string, error) {
	home := os.Getenv("JDK25")
	dir, _ := filepath.Abs(filepath.Join(home, "bin"))
	if version, _ := execute(exec.Command(filepath.Join(dir, "jfr"), "--version")); !bytes.HasPrefix(version.output, []byte("25")) {
		return "", fmt.Errorf("set JDK25 to the home of JDK 25, not %q", home)
	}
	return dir, nil
})

// jdk runs a program of JDK 25 in dir, with an environment that holds nothing private.
func jdk(dir, program string, args ...string) (execution, error) {
	programs, err := jdkPrograms()
	if err != nil {
		return execution{}, err
	}
	command := exec.Command(filepath.Join(programs, program), args...)
	command.Dir, command.Env = dir, []string{"LANG=C.UTF-8"}
	return execute(command)
}
