// Command bench measures jfrscope beside its peers, and prints Markdown.
// docs/performance.md describes the method. It runs on Linux.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A group is the rows that come from the same runs.
type group struct {
	name, title string
	recordings  []string // it is run for each; an empty name stands for none
	measure     func(*bench, recording) ([]row, error)
}

var both = []string{"bench-stacks", "bench-events"}

var groups = []group{
	{"open", "From the file to the painted flame graph", both, (*bench).open},
	{"parser", "The parser, natively on one core", both, (*bench).parser},
	{"answers", "From the input to the painted answer", both, (*bench).answers},
	{"frames", "Script time of the slowest frame", both, (*bench).frames},
	{"memory", "Peak wasm memory of the page and all workers", both, (*bench).memory},
	{"10x", "Ten times the recording", []string{"bench-events-10x"}, (*bench).tenfold},
	{"5gb", "More than wasm can address", []string{"bench-5gb"}, (*bench).huge},
	{"reopen", "Opening and closing", []string{"bench-events"}, (*bench).reopen},
	{"page", "The page", []string{""}, (*bench).pageStart},
}

type bench struct {
	runs       int
	page       string // the built page
	cache      string
	recordings string // their directory
	peers      bool
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	if runtime.GOOS != "linux" {
		return errors.New("the benchmark needs Linux, where it reads each process's memory")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	b := &bench{cache: filepath.Join(cache, "jfrscope-bench")}
	rows := flag.String("rows", strings.Join(names, ","), "the `groups` of rows to measure")
	only := flag.String("only", "", "of bench-stacks and bench-events, use only this `recording`")
	flag.IntVar(&b.runs, "runs", 5, "how often each contender runs")
	flag.BoolVar(&b.peers, "peers", true, "run speedscope and jfr view too")
	flag.StringVar(&b.page, "page", "../dist/index.html", "the built page's `file`")
	flag.StringVar(&b.recordings, "recordings", b.cache, "the `directory` that holds the recordings; missing ones are made there")
	flag.Parse()

	chosen := strings.Split(*rows, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no group of rows is named %q: choose among %s", name, strings.Join(names, ", "))
		}
	}
	if b.runs < 1 || flag.NArg() > 0 || *only != "" && !slices.Contains(both, *only) {
		flag.Usage()
		return errors.New("the arguments do not fit")
	}
	b.page, err = filepath.Abs(b.page)
	if err != nil {
		return err
	}
	b.recordings, err = filepath.Abs(b.recordings)
	if err != nil {
		return err
	}
	if err := b.printMachine(); err != nil {
		return err
	}
	var failures []error
	for _, g := range groups {
		if *only != "" && slices.Equal(g.recordings, both) {
			g.recordings = []string{*only}
		}
		if slices.Contains(chosen, g.name) {
			failures = append(failures, b.printGroup(g))
		}
	}
	return errors.Join(failures...)
}

// printGroup fails if a row cannot be measured. A missed target is only a result.
func (b *bench) printGroup(g group) error {
	var all []row
	var failures []error
	for _, name := range g.recordings {
		log.Println("Measuring", g.name, name)
		var rows []row
		file, err := b.recording(name)
		if err == nil {
			rows, err = g.measure(b, file)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s %s: %w", g.name, name, err))
			rows = append(rows, row{what: "Not measured: " + err.Error(), target: "a figure"})
		}
		for _, r := range rows {
			r.recording = file.String()
			all = append(all, r)
		}
	}
	fmt.Printf("\n### %s\n\n%s", g.title, table(all))
	return errors.Join(failures...)
}
