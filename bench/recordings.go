package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/fixture"
)

// workloads holds the JVM's arguments for each recording. Small TLABs make many allocation events.
var workloads = map[string]string{
	// Mostly constant pools: many deep, distinct stacks.
	"bench-stacks": "-XX:FlightRecorderOptions=stackdepth=256 -XX:TLABSize=128k Compile 60 src",
	// Mostly events: millions of small ones on few stacks.
	"bench-events": "-XX:TLABSize=2k Shop 45",
}

// repeated says how often a recording holds bench-events, given the size of that.
var repeated = map[string]func(size int64) int64{
	"bench-events-10x": func(int64) int64 { return 10 },
	"bench-5gb":        func(size int64) int64 { return (5e9 + size - 1) / size },
}

// overrides differ from the JDK's "profile" settings.
const overrides = `<?xml version="1.0" encoding="UTF-8"?>
<configuration version="2.0">
<event name="jdk.SystemProcess"><setting name="enabled">false</setting></event>
<event name="jdk.ExecutionSample"><setting name="period">1ms</setting></event>
<event name="jdk.NativeMethodSample"><setting name="period">1ms</setting></event>
<event name="jdk.ObjectAllocationSample"><setting name="enabled">false</setting></event>
<event name="jdk.ObjectAllocationInNewTLAB"><setting name="enabled">true</setting></event>
<event name="jdk.ObjectAllocationOutsideTLAB"><setting name="enabled">true</setting></event>
</configuration>
`

type recording struct {
	name, path string
	size       int64
	counts     map[string]int64 // of each event type, by the JDK
}

func (r recording) String() string {
	if r.size == 0 {
		return r.name
	}
	return fmt.Sprintf("%s, %.0f MB", r.name, float64(r.size)/megabyte)
}

func (r recording) events() (total int64) {
	for _, count := range r.counts {
		total += count
	}
	return total
}

// recording returns a recording, and first makes it if it is missing.
func (b *bench) recording(name string) (r recording, err error) {
	r, known := b.known[name]
	if known || name == "" {
		return r, nil
	}
	r = recording{name: name, path: filepath.Join(b.recordings, name+".jfr")}
	if repeated[name] != nil {
		err = b.ensureRepeated(&r)
	} else {
		err = b.ensureRecorded(&r)
	}
	if err == nil {
		b.known[name] = r
	}
	return r, err
}

func (b *bench) ensureRecorded(r *recording) error {
	err := r.ensure(func(dir string) error {
		shapeAndCount, isShape := strings.CutPrefix(r.name, "shape-")
		shape, count, _ := strings.Cut(shapeAndCount, "-")
		switch {
		case !isShape:
			return record(dir, workloads[r.name])
		case shape == "week":
			return b.makeWeek(dir, count)
		default:
			return recordShape(dir, shape, count)
		}
	})
	if err != nil {
		return err
	}
	summary, err := jdk("", "jfr", "summary", r.path)
	r.counts = countsIn(string(summary.output))
	return err
}

func (b *bench) ensureRepeated(r *recording) error {
	source, err := b.recording("bench-events")
	if err != nil {
		return err
	}
	rounds := repeated[r.name](source.size)
	if err := r.ensure(func(dir string) error { return repeat(filepath.Join(dir, madeFile), source.path, rounds) }); err != nil {
		return err
	}
	if r.size != rounds*source.size {
		return fmt.Errorf("%s was not made from %s: delete it", r.path, source.path)
	}
	r.counts = map[string]int64{}
	for name, count := range source.counts {
		r.counts[name] = count * rounds
	}
	return nil
}

const madeFile = "made.jfr"

// ensure has produce leave madeFile in a scratch directory, so that an interrupted run leaves no half recording.
func (r *recording) ensure(produce func(dir string) error) error {
	if _, err := os.Stat(r.path); errors.Is(err, os.ErrNotExist) {
		log.Println("Making", r.path)
		dir := r.path + ".partial"
		defer os.RemoveAll(dir)
		if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
			return err
		}
		if err := produce(dir); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(dir, madeFile), r.path); err != nil {
			return err
		}
	}
	info, err := os.Stat(r.path)
	if err == nil {
		r.size = info.Size()
	}
	return err
}

func record(dir, workload string) error {
	err := errors.Join(
		os.CopyFS(filepath.Join(dir, "src"), os.DirFS("../testdata/workloads")),
		os.WriteFile(filepath.Join(dir, "overrides.jfc"), []byte(overrides), 0o644))
	if err != nil {
		return err
	}
	if _, err := jdk(dir, "javac", "-d", "classes", "src/Shop.java", "src/Compile.java"); err != nil {
		return err
	}
	_, err = jdk(dir, "java", strings.Fields("-Xmx768m -cp classes -XX:+UseG1GC -XX:-ResizeTLAB "+
		"-XX:StartFlightRecording=filename="+madeFile+",settings=profile,settings=overrides.jfc,maxsize=0 "+workload)...)
	return err
}

func recordShape(dir, shape, count string) error {
	program, err := filepath.Abs("Shapes.java")
	if err != nil {
		return err
	}
	depth := "64"
	if shape == "deep" {
		depth = "2048"
	}
	_, err = jdk(dir, "java", "-Xmx2g", "-Xss64m", "-XX:FlightRecorderOptions:stackdepth="+depth, program, shape, count, madeFile)
	return err
}

func (b *bench) makeWeek(dir, count string) error {
	chunks, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	source, err := b.recording("shape-renamed-30")
	if err != nil {
		return err
	}
	return spread(filepath.Join(dir, madeFile), source.path, chunks)
}

// countsIn reads the text of `jfr summary`, without the types that have no events.
func countsIn(summary string) map[string]int64 {
	counts := fixture.ParseSummary(summary)
	maps.DeleteFunc(counts, func(_ string, count int64) bool { return count == 0 })
	return counts
}
