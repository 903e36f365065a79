//go:build unix

package store

import (
	"io"
	"os"
	"runtime/debug"
	"syscall"
)

// withMapping calls use with a part of a file mapped into memory, which spares a
// copy of it. It reports false, and calls nothing, if source cannot be mapped.
func withMapping(source io.ReaderAt, offset, size int64, use func([]byte)) (mapped bool, err error) {
	const worthMapping = 1 << 20
	file, isFile := source.(*os.File)
	if !isFile || size < worthMapping {
		return false, nil
	}
	before := offset % int64(os.Getpagesize())
	pages, err := syscall.Mmap(int(file.Fd()), offset-before, int(before+size), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		return false, nil // the caller reads it instead
	}
	// A file that shrinks meanwhile makes a read of its lost pages fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		_ = syscall.Munmap(pages) // it fails only for what is not mapped
		cause := recover()
		if _, isFault := cause.(interface{ Addr() uintptr }); isFault {
			mapped, err = true, io.EOF
		} else if cause != nil {
			panic(cause)
		}
	}()
	use(pages[before:])
	return true, nil
}
