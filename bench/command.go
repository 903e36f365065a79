package main

import (
	"bytes"
	"fmt"
	"os/exec"
)

// jfrscope runs the command, and fails unless it prints a word.
func (b *bench) jfrscope(word string, args ...string) (execution, error) {
	program, err := b.build("jfrscope", "github.com/jfrscope/jfrscope")
	if err != nil {
		return execution{}, err
	}
	command := exec.Command(program, args...)
	command.Dir = b.scratch // which has no project file
	done, err := execute(command)
	if err == nil && !bytes.Contains(done.output, []byte(word)) {
		err = fmt.Errorf("jfrscope %s does not print %q: %.200s", args[0], word, done.output)
	}
	return done, err
}

func (b *bench) command(r recording) ([]row, error) {
	var view, findings, jfrView contender
	for range b.runs {
		viewed, err := b.jfrscope("%", "view", "hot-methods", r.path)
		if err != nil {
			return nil, err
		}
		judged, err := b.jfrscope("Findings in", "findings", r.path)
		if err != nil {
			return nil, err
		}
		view.add(viewed.millis, viewed.resident)
		findings.add(judged.millis, judged.resident)
		if err := b.runJFRView(r, &jfrView); err != nil {
			return nil, err
		}
	}
	return []row{
		against("`jfrscope view hot-methods`", "`jfr view hot-methods`", view, jfrView, 8),
		{what: "`jfrscope findings`", ours: findings.millis.millis(), memory: findings.bytes.megabytes()},
	}, nil
}

// hugeCommand runs once, as huge does.
func (b *bench) hugeCommand(r recording) ([]row, error) {
	judged, err := b.jfrscope("Findings in", "findings", r.path)
	if err != nil {
		return nil, err
	}
	const gigabyte = 1000 * megabyte
	return []row{
		withinSeconds("`jfrscope findings`", judged.millis, 15),
		{what: "Its peak memory", ours: samples{judged.resident}.megabytes(), target: "1000 MB", holds: judged.resident < gigabyte},
	}, nil
}
