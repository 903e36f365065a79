package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// parser runs the program in stacksum, whose comment says why there are two rows.
func (b *bench) parser(r recording) ([]row, error) {
	program, err := b.build("stacksum", "./stacksum")
	if err != nil {
		return nil, err
	}
	merged, err := os.Create(filepath.Join(b.scratch, "merged.jfr"))
	if err != nil {
		return nil, err
	}
	merge := exec.Command(program, "merge", r.path)
	merge.Stdout, merge.Stderr = merged, os.Stderr
	if err := errors.Join(merge.Run(), merged.Close()); err != nil {
		return nil, err
	}

	var onOriginal, onMerged [2]contender
	for range b.runs {
		ours, err1 := runStacksum(program, "jfrscope", r.path, &onOriginal[0])
		theirs, err2 := runStacksum(program, "grafana", r.path, &onOriginal[1])
		oursMerged, err3 := runStacksum(program, "jfrscope", merged.Name(), &onMerged[0])
		theirsMerged, err4 := runStacksum(program, "grafana", merged.Name(), &onMerged[1])
		if err := errors.Join(err1, err2, err3, err4); err != nil {
			return nil, err
		}
		theirs.byMethod = ours.byMethod // it has lost stacks here
		if want := r.counts["jdk.ExecutionSample"]; ours.samples != want || ours != theirs || ours != oursMerged || ours != theirsMerged {
			return nil, fmt.Errorf("the totals differ: %v and %v; merged, %v and %v; the JDK counts %d samples", ours, theirs, oursMerged, theirsMerged, want)
		}
	}
	return []row{
		fasterThan("grafana/jfr-parser, checkpoints merged: equal totals", onMerged[0], onMerged[1], 2),
		fasterThan("grafana/jfr-parser, as recorded: it loses stacks", onOriginal[0], onOriginal[1], 2),
	}, nil
}

type totals struct {
	samples, bytes int64
	byMethod       string // a digest
}

func runStacksum(program, library, path string, c *contender) (t totals, err error) {
	command := exec.Command(program, library, path)
	command.Env = append(os.Environ(), "GOMAXPROCS=1")
	sum, err := execute(command)
	if err != nil {
		return t, err
	}
	var millis float64
	_, err = fmt.Sscan(string(sum.output), &millis, &t.samples, &t.bytes, &t.byMethod)
	c.add(millis, sum.resident)
	return t, err
}
