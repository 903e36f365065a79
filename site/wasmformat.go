package site

import "encoding/binary"

// As much of the WebAssembly binary format as shrinking a module takes.
const (
	wasmHeaderSize = 8

	memorySection    = 5
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12

	opBlock     = 0x02
	opLoop      = 0x03
	opIf        = 0x04
	opEnd       = 0x0b
	opBr        = 0x0c
	opBrIf      = 0x0d
	opBrTable   = 0x0e
	opCall      = 0x10
	opLocalGet  = 0x20
	opLocalSet  = 0x21
	opGlobalGet = 0x23
	opGlobalSet = 0x24
	opI32Const  = 0x41
	opI64Const  = 0x42
	opPrefix    = 0xfc

	noResult = 0x40 // the type of a block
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
