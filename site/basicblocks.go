package site

import (
	"bytes"
	"slices"
)

// Go compiles a function into a loop around a switch, so that a goroutine can
// resume in the middle of it:
//
//	block                          to unwind the stack, if the function has calls
//	  loop                         if it has jumps
//	    block … block  br_table  end  ⟨basic block 0⟩  end  ⟨1⟩  …  end  ⟨the last⟩
//	  end
//	end
//
// The switch goes by the function's parameter, a program counter. A jump sets that, and goes round the loop.

// pcLocal is the local that holds the program counter.
const pcLocal = 0

// A function is such a body, taken apart.
type function struct {
	locals  []byte // their declarations, without the number of those
	groups  uint64 // of declarations
	count   uint64 // of locals, with the parameter
	prelude []byte // loads the stack pointer
	unwinds bool
	blockAt []int // by program counter
	blocks  []basicBlock
}

type basicBlock struct {
	code       []instruction
	successors []int
	// isEntry says that it can be reached by the program counter, and not only by a jump.
	isEntry bool
}

type instruction struct {
	code   []byte // only the opcode, if it has a target
	target int    // a basic block, unwind or noTarget
	depth  int    // of the wasm blocks that are open within its basic block
}

const (
	noTarget = -1
	unwind   = -2
)

// parseFunction returns nil for a body of another shape, and fails for one of this shape that it cannot read.
func parseFunction(body []byte) (f *function, ok bool) {
	f = &function{count: 1}
	r := wasmReader{rest: body}
	f.groups = r.number()
	start := r.rest
	for n := f.groups; n > 0 && !r.failed; n-- {
		f.count += r.number()
		r.number() // their type
	}
	f.locals, start = start[:len(start)-len(r.rest)], r.rest
	r.skip(opGlobalGet, 0, opLocalSet, 1)
	f.prelude = start[:len(start)-len(r.rest)]
	f.unwinds = bytes.HasPrefix(r.rest, []byte{opBlock, noResult, opLoop}) && r.skip(opBlock, noResult)
	loops, opened := r.skip(opLoop, noResult), 0
	for r.skip(opBlock, noResult) {
		opened++
	}
	if opened == 0 || !r.skip(opLocalGet, pcLocal, opBrTable) {
		return nil, true
	}
	for n := r.number() + 1; n > 0 && !r.failed; n-- {
		f.blockAt = append(f.blockAt, int(min(r.number(), uint64(opened))))
	}
	if r.failed || len(f.blockAt) == 0 || f.blockAt[0] != 0 || !slices.IsSorted(f.blockAt) {
		return nil, false
	}
	f.blocks = make([]basicBlock, 1+f.blockAt[len(f.blockAt)-1])
	if !loops && opened > len(f.blocks) {
		f.unwinds, opened = true, opened-1
	}
	r.rest, ok = bytes.CutSuffix(r.rest, f.ending(loops))
	ok = ok && opened == len(f.blocks) && r.skip(opEnd)
	for i := 0; ok && i < len(f.blocks); i++ {
		ok = f.readBlock(&r, i, loops)
	}
	if !ok || len(r.rest) > 0 {
		return nil, false
	}
	f.link()
	return f, true
}

// ending is what follows the last basic block.
func (f *function) ending(loops bool) (code []byte) {
	if loops {
		code = append(code, opEnd)
	}
	code = append(code, opUnreachable)
	if f.unwinds {
		code = append(code, opEnd, opI32Const, 1)
	}
	return append(code, opEnd)
}

func (f *function) readBlock(r *wasmReader, index int, loops bool) (ok bool) {
	block, depth := &f.blocks[index], 0
	outside := len(f.blocks) - 1 - index // the label of what surrounds all basic blocks
	for len(r.rest) > 0 {
		if pc, label, rest, isJump := jumpAt(r.rest); isJump && loops && label == uint64(depth+outside) {
			if pc >= uint64(len(f.blockAt)) {
				return false
			}
			r.rest = rest
			jump, last := instruction{[]byte{opBr}, f.blockAt[pc], depth}, len(block.code)-1
			if last >= 0 && bytes.Equal(block.code[last].code, []byte{opIf, noResult}) && r.skip(opEnd) {
				depth--
				jump, block.code = instruction{[]byte{opBrIf}, jump.target, depth}, block.code[:last]
			}
			block.code = append(block.code, jump)
			continue
		}
		next := instruction{r.instruction(), noTarget, depth}
		if next.code == nil {
			return false
		}
		switch next.code[0] {
		case opBrTable:
			return false
		case opBlock, opLoop, opIf:
			depth++
		case opEnd:
			if depth == 0 {
				return outside > 0
			}
			depth--
		case opBr, opBrIf:
			operand := wasmReader{rest: next.code[1:]}
			label, unwindLabel := operand.number(), uint64(depth+outside)
			if loops {
				unwindLabel++
			}
			if f.unwinds && label == unwindLabel {
				next.code, next.target = next.code[:1], unwind
			} else if label >= uint64(depth) {
				return false
			}
		}
		block.code = append(block.code, next)
	}
	return outside == 0 && depth == 0
}

// jumpAt reads "i32.const pc, local.set pcLocal, br label".
func jumpAt(code []byte) (pc, label uint64, rest []byte, ok bool) {
	r := wasmReader{rest: code}
	ok = r.skip(opI32Const)
	if ok {
		pc = r.number()
		ok = r.skip(opLocalSet, pcLocal, opBr)
		label = r.number()
	}
	return pc, label, r.rest, ok && !r.failed
}

// link ends each basic block with a jump if it would run on into the next, and finds the entries.
func (f *function) link() {
	followsCall := false
	for i := range f.blocks {
		block := &f.blocks[i]
		// A goroutine resumes after a call, and a recovered panic at the call of runtime.deferreturn.
		block.isEntry = i > 0 && (followsCall || block.startsWithCall()) && !block.startsWith(opUnreachable)
		followsCall = len(block.code) > 0 && block.code[len(block.code)-1].target == unwind
		switch {
		case block.endsWith(opBr) || block.endsWith(opReturn) || block.endsWith(opUnreachable):
		case i+1 < len(f.blocks):
			block.code = append(block.code, instruction{code: []byte{opBr}, target: i + 1})
		default:
			block.code = append(block.code, instruction{code: []byte{opUnreachable}, target: noTarget})
		}
		for _, each := range block.code {
			if each.target >= 0 {
				block.successors = append(block.successors, each.target)
			}
		}
	}
}

func (b *basicBlock) startsWith(opcode byte) bool {
	return len(b.code) > 0 && b.code[0].code[0] == opcode
}

func (b *basicBlock) endsWith(opcode byte) bool {
	return len(b.code) > 0 && b.code[len(b.code)-1].code[0] == opcode
}

// startOfCall makes room on the stack for the return address.
var startOfCall = [][]byte{{opLocalGet, 1}, {opI32Const, 8}, {opI32Sub}}

func (b *basicBlock) startsWithCall() bool {
	first := b.code[:min(len(b.code), len(startOfCall))]
	return slices.EqualFunc(first, startOfCall, func(one instruction, code []byte) bool { return bytes.Equal(one.code, code) })
}
