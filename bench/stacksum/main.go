// Command stacksum does the same work with either of two libraries:
//
//	stacksum jfrscope|grafana FILE
//
// Chunk by chunk, it sums CPU samples and allocated bytes per stack. Then it walks each
// stack that has any, and adds them to the method of every frame, by its name.
// It prints the milliseconds that this took, the CPU samples, the bytes, and a digest
// of the totals by method.
//
// Of a chunk's checkpoints, grafana/jfr-parser 0.9 decodes all but keeps only one for each
// type, so it loses stacks of a JVM's recording. This prints a copy that it reads in full:
//
//	stacksum merge FILE
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"time"
)

type weight struct{ samples, bytes int64 }

func (w *weight) add(other weight) {
	w.samples += other.samples
	w.bytes += other.bytes
}

type totals struct {
	all      weight
	byMethod map[string]*weight
}

func (t *totals) method(class, name string) *weight {
	full := class + "." + name
	if t.byMethod[full] == nil {
		t.byMethod[full] = &weight{}
	}
	return t.byMethod[full]
}

func (t *totals) digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(t.byMethod)) {
		fmt.Fprintln(hash, name, *t.byMethod[name])
	}
	return fmt.Sprintf("methods=%d,digest=%.8x", len(t.byMethod), hash.Sum(nil))
}

var libraries = map[string]func(*os.File, *totals) error{"jfrscope": sumWithParser, "grafana": sumWithGrafana}

func sum(library, path string) (*totals, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t := &totals{byMethod: map[string]*weight{}}
	return t, libraries[library](file, t)
}

func main() {
	log.SetFlags(0)
	if len(os.Args) == 3 && os.Args[1] == "merge" {
		if err := mergeCheckpoints(os.Args[2], os.Stdout); err != nil {
			log.Fatal(err)
		}
		return
	}
	if len(os.Args) != 3 || libraries[os.Args[1]] == nil {
		log.Fatal("usage: stacksum jfrscope|grafana|merge FILE")
	}
	start := time.Now()
	t, err := sum(os.Args[1], os.Args[2])
	millis := time.Since(start).Seconds() * 1000
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %d %d %s\n", millis, t.all.samples, t.all.bytes, t.digest())
}
