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
	"time"
)

// A group is the rows that come from the same runs.
type group struct {
	name, title string
	recordings  []string // it is run for each; an empty name stands for none
	measure     func(*bench, recording) ([]row, error)
}

var both = []string{"bench-stacks", "bench-events"}

var groups = []group{
	{"open", "From the file to the flame graph, and to the complete Overview", both, (*bench).open},
	{"speedscope", "From the file to the flame graph, beside speedscope", both, (*bench).speedscope},
	{"limit", "The limit: only reading the file and stepping over its records", both, (*bench).limit},
	{"command", "The command", both, (*bench).command},
	{"parser", "The parser, natively on one core", both, (*bench).parser},
	{"answers", "From the input to the painted answer", both, (*bench).answers},
	{"frames", "Script time of the slowest frame", both, (*bench).frames},
	{"memory", "Peak wasm memory of the page and all workers", both, (*bench).memory},
	{"shapes", "Production's shapes, at ten times the size", largeShapes(), (*bench).shape},
	{"10x", "Ten times the recording", []string{"bench-events-10x"}, (*bench).tenfold},
	{"reopen", "Opening and closing", []string{"bench-events"}, (*bench).reopen},
	{"page", "The page", []string{""}, (*bench).pageStart},
	{"5gb", "More than wasm can address", []string{"bench-5gb"}, (*bench).huge},
	{"5gb-command", "The command, on the same", []string{"bench-5gb"}, (*bench).hugeCommand},
}

// chosenGroups reads a list of names. One after a minus is left out, of all groups unless others are named.
func chosenGroups(list string) ([]group, error) {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	var named, leftOut []string
	for item := range strings.SplitSeq(list, ",") {
		name, isLeftOut := strings.CutPrefix(item, "-")
		switch {
		case item == "all":
			named = append(named, names...)
		case !slices.Contains(names, name):
			return nil, fmt.Errorf("no group of rows is named %q: choose among %s", name, strings.Join(names, ", "))
		case isLeftOut:
			leftOut = append(leftOut, name)
		default:
			named = append(named, name)
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(g group) bool {
		return named != nil && !slices.Contains(named, g.name) || slices.Contains(leftOut, g.name)
	}), nil
}

// narrowed keeps, of each group that has several recordings, those whose name has a word.
func narrowed(chosen []group, word string) ([]group, error) {
	found := word == ""
	for i, g := range chosen {
		kept := slices.DeleteFunc(slices.Clone(g.recordings), func(name string) bool { return !strings.Contains(name, word) })
		found = found || len(kept) > 0
		if len(g.recordings) > 1 {
			chosen[i].recordings = kept
		}
	}
	if !found {
		return nil, fmt.Errorf("none of these groups has a recording with %q in its name", word)
	}
	return chosen, nil
}

type bench struct {
	runs       int
	page       string // the built page
	cache      string
	recordings string // their directory
	peers      bool
	scratch    string // a directory that lasts for one invocation
	known      map[string]recording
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
	b := &bench{cache: filepath.Join(cache, "jfrscope-bench"), known: map[string]recording{}}
	rows := flag.String("rows", "all", "the `groups` of rows to measure, or with a minus to leave out: see docs/performance.md")
	only := flag.String("only", "", "in groups with several recordings, use only those that have this `word` in their name")
	flag.IntVar(&b.runs, "runs", 5, "how often each contender runs")
	flag.BoolVar(&b.peers, "peers", true, "run speedscope and jfr view too")
	flag.StringVar(&b.page, "page", "../dist/index.html", "the built page's `file`")
	flag.StringVar(&b.recordings, "recordings", b.cache, "the `directory` that holds the recordings; missing ones are made there")
	flag.Parse()

	chosen, err := chosenGroups(*rows)
	if err == nil {
		chosen, err = narrowed(chosen, *only)
	}
	if err != nil {
		return err
	}
	if b.runs < 1 || flag.NArg() > 0 {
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
	b.scratch, err = os.MkdirTemp("", "jfrscope-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.printMachine(); err != nil {
		return err
	}
	var failures []error
	for _, g := range chosen {
		if len(g.recordings) > 0 && (b.peers || g.name != "speedscope") {
			failures = append(failures, b.printGroup(g))
		}
	}
	return errors.Join(failures...)
}

// printGroup fails if a row cannot be measured. A missed target is only a result.
func (b *bench) printGroup(g group) error {
	began := time.Now()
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
	log.Printf("The group %s took %.0f s", g.name, time.Since(began).Seconds())
	return errors.Join(failures...)
}
