package site

import "testing"

func TestOnlyForwardJumpsBecomeDirect(t *testing.T) {
	const (
		// No locals, a loop, three blocks, and a table that sends target n to part n.
		start = "\x00" + "\x03\x40" + "\x02\x40\x02\x40\x02\x40" + "\x20\x00\x0e\x02\x00\x01\x02" + "\x0b"
		end   = "\x0b"
		// The bytes of a constant must not be taken for a jump.
		constant = "\x44\x41\x02\x21\x00\x0c\x02\x00\x00\x1a"
		backward = "\x41\x00\x21\x00\x0c\x01"
	)
	before := start +
		constant + "\x04\x40" + "\x41\x02\x21\x00\x0c\x03" + end + // if, to part 2
		"\x41\x01\x21\x00\x0c\x02" + end + // to part 1
		backward + end + end + end
	want := start + constant + "\x0d\x01" + "\x0c\x00" + end + backward + end + end + end
	if got := rewriteJumps([]byte(before)); string(got) != want {
		t.Errorf("got  % x\nwant % x", got, want)
	}
	if got := rewriteJumps([]byte(start + "\xfd\x0c" + end + end + end + end)); got != nil {
		t.Errorf("a function with an unknown instruction is rewritten to % x", got)
	}
}
