package site

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const largestImage = 64 << 20

// optimize returns a module that does the same, sooner and in fewer bytes. It refuses one of another shape
// than Go's linker writes, so that a new Go cannot make the page slower without anyone noticing.
func optimize(module []byte) ([]byte, error) {
	r := wasmReader{rest: module}
	joined := slices.Clone(r.bytes(wasmHeaderSize))
	for len(r.rest) > 0 {
		id := r.number()
		section := r.bytes(r.number())
		switch id {
		case memorySection:
			section = roomyMemory(section)
		case codeSection:
			section = directJumps(section)
		case dataSection:
			section = oneSegment(section)
		}
		if section == nil || id == dataCountSection {
			return nil, fmt.Errorf("this Go writes section %d of the wasm in a way that jfrscope's packer does not know: "+
				"build with the version of Go that go.mod names (set GOTOOLCHAIN), or use a release archive", id)
		}
		joined = append(binary.AppendUvarint(append(joined, byte(id)), uint64(len(section))), section...)
	}
	if r.failed {
		return nil, errors.New("the wasm is cut short")
	}
	return joined, nil
}

// firstPages of 64 KiB are what the page's heap comes to anyway. Each growth of
// a memory brings a collection of the browser's own, of some 20 ms, closer.
const firstPages = 24 << 4

// roomyMemory returns a memory section that starts with at least firstPages, or nil.
func roomyMemory(section []byte) []byte {
	r := wasmReader{rest: section}
	oneUnbounded := []byte{1, 0}
	found, pages := r.skip(oneUnbounded...), r.number()
	if !found || r.failed {
		return nil
	}
	return binary.AppendUvarint(oneUnbounded, max(pages, firstPages))
}

// oneSegment returns a data section that fills memory as section does, or nil.
// Go's linker writes tens of thousands of segments, to leave out runs of zeros,
// but their addresses compress far worse than the zeros do.
func oneSegment(section []byte) []byte {
	r := wasmReader{rest: section}
	var image []byte
	for range r.number() {
		// An address is signed, but reads the same as unsigned while it is positive.
		memory, op, address, end := r.number(), r.number(), r.number(), r.number()
		data := r.bytes(r.number())
		if r.failed || memory != 0 || op != opI32Const || end != opEnd || address > largestImage {
			return nil
		}
		image = append(image, make([]byte, max(0, int(address)+len(data)-len(image)))...)
		copy(image[address:], data)
	}
	oneAtZero := []byte{1, 0, opI32Const, 0, opEnd}
	return append(binary.AppendUvarint(oneAtZero, uint64(len(image))), image...)
}
