package site

import (
	"bytes"
	"encoding/binary"
)

// As much of the WebAssembly binary format as shrinking a module takes.
const (
	wasmHeaderSize = 8

	memorySection    = 5
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12

	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opI32Const     = 0x41
	opI64Const     = 0x42
	opI32Sub       = 0x6b
	opPrefix       = 0xfc

	noResult = 0x40 // the type of a block
	typeI32  = 0x7f
)

type wasmReader struct {
	rest   []byte
	failed bool
}

func (r *wasmReader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *wasmReader) bytes(count uint64) (taken []byte) {
	if count > uint64(len(r.rest)) {
		r.rest, r.failed = nil, true
		return nil
	}
	taken, r.rest = r.rest[:count], r.rest[count:]
	return taken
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
	case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	case op <= opIf, op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= 0x24, op >= 0x3f && op <= 0x42:
		operands = 1
	case op == opCallIndirect, op >= 0x28 && op <= 0x3e: // loads and stores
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

// appendI32Const appends an instruction whose operand is not negative.
func appendI32Const(code []byte, value uint64) []byte {
	code = binary.AppendUvarint(append(code, opI32Const), value)
	if last := len(code) - 1; code[last]&0x40 != 0 { // it would read as a sign
		code = append(code[:last], code[last]|0x80, 0)
	}
	return code
}
