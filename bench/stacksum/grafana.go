package main

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	grafana "github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types"
)

// sumWithGrafana hands the library a chunk at a time, in one buffer. Given a whole file,
// it drops a chunk's stacks before the caller learns that the chunk has ended.
func sumWithGrafana(file *os.File, t *totals) error {
	var chunk []byte
	for offset := int64(0); ; offset += int64(len(chunk)) {
		var header [16]byte
		if _, err := file.ReadAt(header[:], offset); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size := int(binary.BigEndian.Uint64(header[8:]))
		chunk = slices.Grow(chunk[:0], size)[:size]
		if _, err := file.ReadAt(chunk, offset); err != nil {
			return err
		}
		if err := sumGrafanaChunk(grafana.NewParser(chunk, grafana.Options{}), t); err != nil {
			return err
		}
	}
}

func sumGrafanaChunk(p *grafana.Parser, t *totals) error {
	var byStack []weight
	add := func(stack types.StackTraceRef, w weight) {
		if byStack == nil {
			byStack = make([]weight, len(p.Stacktrace.StackTrace))
		}
		t.all.add(w)
		if i, known := p.Stacktrace.IDMap[stack]; known {
			byStack[i].add(w)
		}
	}
	for {
		eventType, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch eventType {
		case p.TypeMap.T_EXECUTION_SAMPLE:
			add(p.ExecutionSample.StackTrace, weight{samples: 1})
		case p.TypeMap.T_ALLOC_IN_NEW_TLAB:
			add(p.ObjectAllocationInNewTLAB.StackTrace, weight{bytes: int64(p.ObjectAllocationInNewTLAB.TlabSize)})
		case p.TypeMap.T_ALLOC_OUTSIDE_TLAB:
			add(p.ObjectAllocationOutsideTLAB.StackTrace, weight{bytes: int64(p.ObjectAllocationOutsideTLAB.AllocationSize)})
		}
	}

	byMethod := map[types.MethodRef]*weight{}
	for i, w := range byStack {
		if w == (weight{}) {
			continue
		}
		for _, frame := range p.Stacktrace.StackTrace[i].Frames {
			total := byMethod[frame.Method]
			if total == nil {
				method := p.GetMethod(frame.Method)
				if method == nil {
					continue
				}
				var className string
				if class := p.GetClass(method.Type); class != nil {
					className = p.GetSymbolString(class.Name)
				}
				total = t.method(className, p.GetSymbolString(method.Name))
				byMethod[frame.Method] = total
			}
			total.add(w)
		}
	}
	return nil
}
