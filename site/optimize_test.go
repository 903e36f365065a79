package site

import (
	"bytes"
	"testing"
)

const (
	wasmHeader  = "\x00asm\x01\x00\x00\x00"
	onePage     = "\x05\x03\x01\x00\x01" // of memory
	roomy       = "\x05\x04\x01\x00\x80\x03"
	twoSegments = "\x0b\x0e\x02" + "\x00\x41\x01\x0b\x02ab" + "\x00\x41\x05\x0b\x01c"
)

func TestSegmentsAreJoinedInARoomyMemory(t *testing.T) {
	const want = wasmHeader + roomy + "\x0b\x0c\x01" + "\x00\x41\x00\x0b\x06" + "\x00ab\x00\x00c"
	if got, err := optimize([]byte(wasmHeader + onePage + twoSegments)); string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestAModuleOfAnotherShapeFailsTheBuild(t *testing.T) {
	for name, module := range map[string]string{
		"counted segments":   wasmHeader + "\x0c\x01\x02" + twoSegments,
		"a passive segment":  wasmHeader + "\x0b\x05\x01" + "\x01\x02ab",
		"a bounded memory":   wasmHeader + "\x05\x04\x01\x01\x01\x02" + twoSegments,
		"no jump to rewrite": wasmHeader + "\x0a\x04\x01" + "\x02\x00\x0b",
		"cut short":          wasmHeader + twoSegments[:9],
	} {
		if got, err := optimize([]byte(module)); err == nil {
			t.Errorf("%s: changed to %q", name, got)
		}
	}
}

func FuzzOptimize(f *testing.F) {
	f.Add([]byte(wasmHeader + onePage + twoSegments))
	f.Fuzz(func(t *testing.T, module []byte) {
		once, _ := optimize(module)
		if twice, err := optimize(once); err == nil && !bytes.Equal(twice, once) {
			t.Errorf("a second pass changes %q", module)
		}
	})
}
