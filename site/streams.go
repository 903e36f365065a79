package site

import (
	"encoding/binary"
	"slices"
)

// Go's wasm repeats a few runs of instructions endlessly, with different
// operands. Gzip, the one compression that every browser can undo, finds those
// runs only once the operands are moved to streams of their own, which makes the
// code a fifth smaller. js/unpack.js puts them back.
//
// Nothing is parsed: the number after any byte that looks like one of these
// opcodes is moved. A byte that was no opcode costs a little size and no more.
const (
	mainStream   = 0
	returnStream = 6 // return addresses, as differences from the one before
	restStream   = 7 // all that follows the code, untouched
	streamCount  = 8
)

var streamOf = [256]int{opBr: 1, opBrIf: 2, opCall: 3, opI32Const: 4, opI64Const: 5}

// packModule returns the offset of each stream and the module's length, in 32 bits each, and then the streams.
func packModule(module []byte) []byte {
	streams := splitStreams(module)
	streams[mainStream] = encodePairs(streams[mainStream])
	var header []byte
	offset := 4 * (streamCount + 1)
	for _, stream := range streams {
		header = binary.LittleEndian.AppendUint32(header, uint32(offset))
		offset += len(stream)
	}
	header = binary.LittleEndian.AppendUint32(header, uint32(len(module)))
	return append(header, slices.Concat(streams[:]...)...)
}

func splitStreams(module []byte) (streams [streamCount][]byte) {
	at, lastReturn := 0, 0
	for end := endOfCode(module); at < end; {
		op := module[at]
		streams[mainStream] = append(streams[mainStream], op)
		at++
		stream, start := streamOf[op], at
		if op == opI64Const && at >= 5 && module[at-5] == opGlobalSet && module[at-3] == opLocalGet {
			stream = returnStream
		}
		for more := stream != mainStream; more && at < len(module); at++ {
			digit := module[at]
			more = digit >= 0x80
			if stream == returnStream {
				digit -= module[lastReturn+at-start]
			}
			streams[stream] = append(streams[stream], digit)
		}
		if stream == returnStream {
			lastReturn = start
		}
	}
	streams[restStream] = module[at:]
	return streams
}

func endOfCode(module []byte) int {
	r := wasmReader{rest: module}
	r.bytes(wasmHeaderSize)
	for id := uint64(0); id != codeSection && !r.failed; r.bytes(r.number()) {
		id = r.number()
	}
	return len(module) - len(r.rest)
}
