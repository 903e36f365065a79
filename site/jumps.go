package site

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Browsers do not optimise away the switch that Go sends each jump through (basicblocks.go). Every basic
// block then seems to follow every other, which makes a function slow to compile and to run. So a
// jump forwards leaves a wasm block that ends at its target, and a jump backwards repeats a wasm
// loop. Only a goroutine that resumes still takes a switch: one for each loop around its call.
// docs/hosting.md has the figures.

// directJumps rewrites a code section, or returns nil if it cannot be read or has no function to rewrite.
func directJumps(section []byte) []byte {
	r := wasmReader{rest: section}
	functions, rewritten := r.number(), false
	out := binary.AppendUvarint(nil, functions)
	for ; functions > 0 && !r.failed; functions-- {
		body := r.bytes(r.number())
		f, ok := parseFunction(body)
		if !ok {
			return nil
		}
		if f != nil {
			body, rewritten = f.structured(), true
		}
		out = append(binary.AppendUvarint(out, uint64(len(body))), body...)
	}
	if r.failed || !rewritten {
		return nil
	}
	return out
}

// structured returns the function's body with direct jumps.
func (f *function) structured() []byte {
	whole := f.regions()
	w := functionWriter{function: f}
	w.sparesPC = f.usesPCAsScratch() && whole.isEnteredInLoop(f)
	if w.sparesPC {
		w.out = append(append(binary.AppendUvarint(nil, f.groups+1), f.locals...), 1, typeI32)
	} else {
		w.out = append(binary.AppendUvarint(nil, f.groups), f.locals...)
	}
	w.out = append(w.out, f.prelude...)
	if f.unwinds {
		w.out = append(w.out, opBlock, noResult)
	}
	w.writeRow(&whole)
	return append(w.out, f.ending(false)...)
}

// usesPCAsScratch reports whether the function keeps other values in pcLocal, as Go does for an indirect call.
func (f *function) usesPCAsScratch() bool {
	return slices.ContainsFunc(f.blocks, func(b basicBlock) bool { return slices.ContainsFunc(b.code, instruction.usesPCLocal) })
}

func (i instruction) usesPCLocal() bool {
	return i.code[0] >= opLocalGet && i.code[0] <= opLocalTee && bytes.Equal(i.code[1:], []byte{pcLocal})
}

func (r *region) isEnteredInLoop(f *function) bool {
	if r.isLoop {
		return slices.ContainsFunc(r.blocks, func(block int) bool { return f.blocks[block].isEntry })
	}
	return slices.ContainsFunc(r.inner, func(inner region) bool { return inner.isEnteredInLoop(f) })
}

type functionWriter struct {
	*function
	out      []byte
	labels   []label // outermost first, without the one that unwinds
	sparesPC bool    // a local of its own takes the scratch values, which a loop's switch would misread
}

// A label is an open wasm block that ends where a region begins, or the wasm loop that is the region.
type label struct {
	*region
	repeats bool
}

// labelOf returns the label that leads towards a basic block, counted from the innermost.
func (w *functionWriter) labelOf(block int) (depth uint64, to label) {
	for i, each := range slices.Backward(w.labels) {
		if each.repeats && each.header == block || !each.repeats && each.has(block) {
			return uint64(len(w.labels) - 1 - i), each
		}
	}
	panic("a jump goes neither forwards nor to the header of a loop")
}

func (w *functionWriter) open(opcode byte, to *region) {
	w.out, w.labels = append(w.out, opcode, noResult), append(w.labels, label{to, opcode == opLoop})
}

func (w *functionWriter) close() { w.out, w.labels = append(w.out, opEnd), w.labels[:len(w.labels)-1] }

func (w *functionWriter) writeRow(row *region) {
	if row.isLoop {
		w.open(opLoop, row)
		defer w.close()
	}
	isEntered := slices.ContainsFunc(row.blocks, func(block int) bool { return block != row.header && w.blocks[block].isEntry })
	isTarget := w.targetsIn(row)
	isTarget[0] = isEntered
	for i := range slices.Backward(row.inner) {
		if isTarget[i] {
			w.open(opBlock, &row.inner[i])
		}
	}
	if isEntered {
		w.writeSwitch(row)
	}
	for i := range row.inner {
		if isTarget[i] {
			w.close()
		}
		if inner := &row.inner[i]; inner.isLoop {
			w.writeRow(inner)
		} else {
			w.writeBlock(inner.header, w.codeOf(row, i))
		}
	}
}

// codeOf returns the code of a basic block in a row, without a last jump to the region that follows it anyway.
func (w *functionWriter) codeOf(row *region, index int) []instruction {
	code := w.blocks[row.inner[index].header].code
	if last := len(code) - 1; index+1 < len(row.inner) && code[last].code[0] == opBr && code[last].target == row.inner[index+1].header {
		return code[:last]
	}
	return code
}

// targetsIn says which of a row's regions need a label.
func (w *functionWriter) targetsIn(row *region) []bool {
	isTarget, regionOf := make([]bool, len(row.inner)), map[int]int{}
	for i, inner := range row.inner {
		for _, block := range inner.blocks {
			regionOf[block], isTarget[i] = i, isTarget[i] || w.blocks[block].isEntry
		}
	}
	for i, inner := range row.inner {
		for _, block := range inner.blocks {
			code := w.blocks[block].code
			if !inner.isLoop {
				code = w.codeOf(row, i)
			}
			for _, each := range code {
				if to := regionOf[each.target]; to > i {
					isTarget[to] = true
				}
			}
		}
	}
	return isTarget
}

// writeSwitch leads to the row's entry that the program counter names, or else to its header.
func (w *functionWriter) writeSwitch(row *region) {
	var table []uint64
	first, length, depth := 0, 0, uint64(0)
	for pc, block := range w.blockAt {
		isOwn := w.blocks[block].isEntry && block != row.header && row.has(block)
		switch {
		case isOwn:
			depth, _ = w.labelOf(block)
		case w.blocks[block].isEntry:
			depth = 0
		default: // the counter never names it, and a run of equal labels packs well
		}
		if isOwn && table == nil {
			first = pc
		}
		if isOwn || table != nil {
			table = append(table, depth)
		}
		if isOwn {
			length = len(table)
		}
	}
	w.out = append(appendI32Const(append(w.out, opLocalGet, pcLocal), uint64(first)), opI32Sub, opBrTable)
	w.out = binary.AppendUvarint(w.out, uint64(length))
	for _, each := range append(table[:length], 0) {
		w.out = binary.AppendUvarint(w.out, each)
	}
}

func (w *functionWriter) setPC(pc int) {
	w.out = append(appendI32Const(w.out, uint64(pc)), opLocalSet, pcLocal)
}

func (w *functionWriter) writeBlock(block int, code []instruction) {
	if w.blocks[block].isEntry && slices.ContainsFunc(w.labels, func(l label) bool { return l.repeats }) {
		w.setPC(0) // so that the next round does not come here again
	}
	for _, each := range code {
		switch {
		case each.target == unwind:
			w.out = binary.AppendUvarint(append(w.out, each.code...), uint64(each.depth+len(w.labels)))
		case each.target != noTarget:
			w.writeJump(each)
		case w.sparesPC && each.usesPCLocal():
			w.out = binary.AppendUvarint(append(w.out, each.code[0]), w.count)
		default:
			w.out = append(w.out, each.code...)
		}
	}
}

func (w *functionWriter) writeJump(jump instruction) {
	depth, to := w.labelOf(jump.target)
	depth += uint64(jump.depth)
	if to.header == jump.target {
		w.out = binary.AppendUvarint(append(w.out, jump.code...), depth)
		return
	}
	isConditional := jump.code[0] == opBrIf
	if isConditional {
		w.out, depth = append(w.out, opIf, noResult), depth+1
	}
	w.setPC(slices.Index(w.blockAt, jump.target))
	w.out = binary.AppendUvarint(append(w.out, opBr), depth)
	if isConditional {
		w.out = append(w.out, opEnd)
	}
}
