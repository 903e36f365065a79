package site

import "testing"

// Every browser test shows that the loader undoes this: the browser validates and runs the result.
func TestSplitStreams(t *testing.T) {
	const (
		saveReturn = "\x24\x00\x20\x01\x42"
		code       = "\x41\x81\x01" + saveReturn + "\x81\x6a" + "\x10\x07\x0d\x02" + saveReturn + "\x83\x6a" + "\x42\x09\x0c\x01"
		data       = "\x0b\x02\x41\x42"
	)
	streams := []string{
		wasmHeader + "\x0a\x19" + "\x41" + saveReturn + "\x10\x0d" + saveReturn + "\x42\x0c",
		"\x01", "\x02", "\x07", "\x81\x01", "\x09",
		"\x81\x09" + "\x02\x00", // the first differs from the module's first bytes
		data,
	}
	for i, got := range splitStreams([]byte(wasmHeader + "\x0a\x19" + code + data)) {
		if string(got) != streams[i] {
			t.Errorf("stream %d is %q, want %q", i, got, streams[i])
		}
	}
}
