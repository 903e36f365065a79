package site

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

const opDrop = 0x1a

// randomFunction is shaped like Go's, and may jump into the middle of a loop as a goto can.
// Each call is given a number: that of its basic block, or the program counter at which to resume.
func randomFunction(random *rand.Rand) []byte {
	blocks := 2 + random.IntN(12)
	code := []byte{0, opBlock, noResult, opLoop, noResult}
	code = append(code, bytes.Repeat([]byte{opBlock, noResult}, blocks)...)
	code = append(code, opLocalGet, pcLocal, opBrTable, byte(blocks-1))
	for pc := range blocks {
		code = append(code, byte(pc))
	}
	for block := range blocks {
		toLoop, target := byte(blocks-1-block), byte(random.IntN(blocks))
		code = append(code, opEnd, opI32Const, byte(block), opCall, 0)
		switch kind := random.IntN(6); {
		case kind == 0:
			code = append(code, opDrop, opI32Const, target, opLocalSet, pcLocal, opBr, toLoop)
		case kind == 1:
			code = append(code, opDrop, opI32Const, target, opLocalTee, pcLocal, opDrop) // scratch
		case kind == 2 && toLoop > 0:
			code = append(code, opDrop, opI32Const, byte(block+1), opCall, 0, opBrIf, toLoop+1)
		default:
			code = append(code, opIf, noResult, opI32Const, target, opLocalSet, pcLocal, opBr, toLoop+1, opEnd)
		}
	}
	return append(code, opI32Const, 0, opReturn, opEnd, opUnreachable, opEnd, opI32Const, 1, opEnd)
}

// A machine interprets as much of wasm as such a function has. Its calls answer yes or no at random.
type machine struct {
	random *rand.Rand
	calls  []uint64
	locals [2]uint64
	stack  []uint64
}

func (m *machine) pop() (top uint64) {
	top, m.stack = m.stack[len(m.stack)-1], m.stack[:len(m.stack)-1]
	return top
}

const (
	ranToEnd  = -1
	returned  = 1 << 20 // a label beyond all others
	mostCalls = 200
)

// run executes instructions up to their end, and returns the label that it leaves them for.
func (m *machine) run(r *wasmReader) (label int) {
	for len(m.calls) < mostCalls {
		code := r.instruction()
		operands := wasmReader{rest: code[1:]}
		operand := operands.number()
		switch code[0] {
		case opEnd:
			return ranToEnd
		case opBlock, opLoop, opIf:
			if label := m.runBlock(r, code[0]); label > 0 {
				return label - 1
			}
		case opBr:
			return int(operand)
		case opBrIf:
			if m.pop() != 0 {
				return int(operand)
			}
		case opBrTable:
			operands.bytes(min(m.pop(), operand))
			return int(operands.number())
		case opReturn:
			return returned
		case opUnreachable:
			panic("unreachable code is reached")
		default:
			m.compute(code[0], operand)
		}
	}
	m.stack = append(m.stack, 0)
	return returned
}

func (m *machine) runBlock(r *wasmReader, opcode byte) (label int) {
	inside := *r
	for depth := 1; depth > 0; {
		switch r.instruction()[0] {
		case opBlock, opLoop, opIf:
			depth++
		case opEnd:
			depth--
		}
	}
	if opcode == opIf && m.pop() == 0 {
		return ranToEnd
	}
	for {
		round := inside
		if label = m.run(&round); label != 0 || opcode != opLoop {
			return label
		}
	}
}

func (m *machine) compute(opcode byte, operand uint64) {
	switch opcode {
	case opCall:
		m.calls = append(m.calls, m.pop())
		m.stack = append(m.stack, m.random.Uint64N(2))
	case opDrop:
		m.pop()
	case opLocalGet:
		m.stack = append(m.stack, m.locals[operand])
	case opLocalSet:
		m.locals[operand] = m.pop()
	case opLocalTee:
		m.locals[operand] = m.stack[len(m.stack)-1]
	case opI32Const:
		m.stack = append(m.stack, operand)
	case opI32Sub:
		subtrahend := m.pop()
		m.stack = append(m.stack, m.pop()-subtrahend)
	}
}

// callsOf runs a function, and resumes it whenever it has unwound.
func callsOf(body []byte, seed uint64) []uint64 {
	m := machine{random: rand.New(rand.NewPCG(seed, 1))}
	for {
		r := wasmReader{rest: body}
		r.bytes(2 * r.number()) // locals
		if m.run(&r); m.pop() == 0 || len(m.calls) == mostCalls {
			return m.calls
		}
		m.locals = [2]uint64{pcLocal: m.calls[len(m.calls)-1]}
	}
}

func TestDirectJumpsTakeTheSamePath(t *testing.T) {
	for seed := range uint64(3000) {
		before := randomFunction(rand.New(rand.NewPCG(seed, 0)))
		f, ok := parseFunction(before)
		if f == nil || !ok {
			t.Fatalf("seed %d: cannot read % x", seed, before)
		}
		after := f.structured()
		if got, want := callsOf(after, seed), callsOf(before, seed); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the calls are %v, want %v\nbefore % x\nafter  % x", seed, got, want, before, after)
		}
	}
}

// Two basic blocks in a loop, as Go writes them.
const (
	switchOfTwo = "\x00" + "\x03\x40" + "\x02\x40\x02\x40" + "\x20\x00\x0e\x01\x00\x01" + "\x0b"
	endOfLoop   = "\x0b\x00\x0b"
)

func TestALoopWithoutCallsNeedsNoSwitch(t *testing.T) {
	const (
		// The bytes of a constant must not be taken for a jump.
		constant = "\x44\x41\x01\x21\x00\x0c\x01\x00\x00\x1a"
		before   = switchOfTwo + constant + "\x0b" + "\x04\x40\x41\x01\x21\x00\x0c\x01\x0b" + "\x0f" + endOfLoop
		want     = "\x00" + constant + "\x03\x40" + "\x0d\x00" + "\x0f" + "\x0b" + "\x00\x0b"
	)
	f, _ := parseFunction([]byte(before))
	if got := f.structured(); string(got) != want {
		t.Errorf("got  % x\nwant % x", got, want)
	}
}

func TestAnUnknownInstructionFailsTheBuild(t *testing.T) {
	if _, ok := parseFunction([]byte(switchOfTwo + "\xfd\x0c\x0b" + endOfLoop)); ok {
		t.Error("a function with a vector instruction is read")
	}
}
