package site

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Go compiles a function into a loop around a switch, so that a goroutine can
// resume in the middle of it:
//
//	loop
//	  block … block  br_table  end  ⟨part 0⟩  end  ⟨part 1⟩  …  end  ⟨last part⟩
//	end
//
// Every jump from part to part stores its target and goes round that loop, which
// browsers do not optimise away. A jump forwards can simply leave the block that
// ends where its target begins. That runs faster, and takes less of the page:
// docs/hosting.md has the figures.

// nextPart is the local that holds a jump's target.
const nextPart = 0

// directJumps rewrites a code section, or returns nil if it cannot be read or has no jump to rewrite.
func directJumps(section []byte) []byte {
	r := wasmReader{rest: section}
	functions := r.number()
	out := binary.AppendUvarint(nil, functions)
	for ; functions > 0 && !r.failed; functions-- {
		body := r.bytes(r.number())
		body = rewriteJumps(body)
		if body == nil {
			return nil
		}
		out = append(binary.AppendUvarint(out, uint64(len(body))), body...)
	}
	if r.failed || len(out) >= len(section) {
		return nil
	}
	return out
}

// rewriteJumps leaves alone a function without that loop. It returns nil for one that has it, and cannot be read.
func rewriteJumps(body []byte) []byte {
	r := wasmReader{rest: body}
	for n := 2 * r.number(); n > 0 && !r.failed; n-- { // the locals: a count and a type each
		r.number()
	}
	r.skip(opGlobalGet, 0, opLocalSet, 1) // the stack pointer
	r.skip(opBlock, noResult)             // for unwinding the stack
	if !r.skip(opLoop, noResult) {
		return body
	}
	parts := uint64(0)
	for r.skip(opBlock, noResult) {
		parts++
	}
	if !r.skip(opLocalGet, nextPart, opBrTable) {
		return body
	}
	var partAt []uint64
	for n := r.number() + 1; n > 0 && !r.failed; n-- {
		partAt = append(partAt, r.number())
	}
	out := slices.Clone(body[:len(body)-len(r.rest)])

	// ahead counts the parts that have not begun, and nested the blocks open within this one.
	ahead, nested, lastIf := parts, uint64(0), -1
	for ahead > 0 && !r.failed {
		if target, label, rest, ok := jumpAt(r.rest); ok && label == nested+ahead && target < uint64(len(partAt)) {
			if begun := parts - ahead; partAt[target] >= begun && partAt[target] < parts {
				label, r.rest = nested+partAt[target]-begun, rest
				if lastIf == len(out)-2 && r.skip(opEnd) {
					out, nested = binary.AppendUvarint(append(out[:lastIf], opBrIf), label-1), nested-1
				} else {
					out = binary.AppendUvarint(append(out, opBr), label)
				}
				lastIf = -1
				continue
			}
		}
		next := r.instruction()
		switch {
		case next == nil:
			return nil
		case next[0] == opIf && next[1] == noResult:
			lastIf = len(out)
			nested++
		case next[0] == opBlock || next[0] == opLoop || next[0] == opIf:
			nested++
		case next[0] == opEnd && nested > 0:
			nested--
		case next[0] == opEnd:
			ahead--
		}
		out = append(out, next...)
	}
	if r.failed {
		return nil
	}
	return append(out, r.rest...)
}

// jumpAt reads "i32.const target, local.set nextPart, br label".
func jumpAt(code []byte) (target, label uint64, rest []byte, ok bool) {
	r := wasmReader{rest: code}
	ok = r.skip(opI32Const)
	if ok {
		target = r.number()
		ok = r.skip(opLocalSet, nextPart, opBr)
		label = r.number()
	}
	return target, label, r.rest, ok && !r.failed
}

// skip reads past the given bytes if they come next.
func (r *wasmReader) skip(code ...byte) (found bool) {
	r.rest, found = bytes.CutPrefix(r.rest, code)
	return found
}

// instruction returns the next one with its operands, or nil if it is none that Go emits.
func (r *wasmReader) instruction() []byte {
	start, operands := r.rest, uint64(0)
	opcode := r.bytes(1)
	if opcode == nil {
		return nil
	}
	switch op := opcode[0]; {
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	case op <= opIf, op == opBr, op == opBrIf, op == 0x10, op >= opLocalGet && op <= 0x24, op >= 0x3f && op <= 0x42:
		operands = 1
	case op == 0x11, op >= 0x28 && op <= 0x3e: // call_indirect, loads and stores
		operands = 2
	case op == 0x43, op == 0x44: // f32.const, f64.const
		r.bytes(4 << (op - 0x43))
	case op == opBrTable:
		operands = r.number() + 1
	case op == opPrefix:
		const lastConversion, memoryCopy, memoryFill = 7, 10, 11
		switch which := r.number(); {
		case which == memoryCopy || which == memoryFill:
			operands = 1 + memoryFill - which
		case which > lastConversion:
			return nil
		}
	default:
		return nil
	}
	for operands > 0 && !r.failed { // each ends with the first byte under 0x80
		if b := r.bytes(1); b != nil && b[0] < 0x80 {
			operands--
		}
	}
	if r.failed {
		return nil
	}
	return start[:len(start)-len(r.rest)]
}
