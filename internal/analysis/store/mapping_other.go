//go:build !unix

package store

import "io"

func withMapping(io.ReaderAt, int64, int64, func([]byte)) (mapped bool, err error) { return false, nil }
