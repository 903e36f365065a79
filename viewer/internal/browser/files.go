//go:build js && wasm

package browser

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
)

// The functions of this file wait for the browser, so they run only within Go.

// Go runs work in a goroutine of its own, where it may wait without holding up the page's events.
func (*host) Go(work func()) { go work() }

// await calls a method that takes a callback for its result and one for its failure, as a promise's "then" does.
func await(object value, method string) (result value, err error) {
	settled := make(chan struct{})
	succeed, fail := either(func(given value, ok bool) {
		result = given
		if !ok || given.absent() {
			err = errors.New("the browser refused")
		}
		if !ok && !given.absent() {
			err = errors.New(strings.TrimSuffix(given.get("message").text(), "."))
		}
		close(settled)
	})
	object.call(method, succeed, fail)
	<-settled
	return result, err
}

// contentOf reads all of a Blob or a Response.
func contentOf(body value) ([]byte, error) {
	buffer, err := await(body.call("arrayBuffer"), "then")
	if err != nil {
		return nil, err
	}
	data := make([]byte, int(buffer.get("byteLength").number()))
	_, err = safejs.CopyBytesToGo(data, construct("Uint8Array", buffer).js)
	return data, err
}

func (*host) ReadFile(file protocol.File, limit int64) ([]byte, error) {
	return contentOf(value{file.Handle.(safejs.Value)}.call("slice", 0, float64(limit)))
}

// A blobReader reads a Blob in blocks, as each read takes a millisecond and a zip's directory is read in small pieces.
type blobReader struct {
	blob  value
	start int64
	block []byte
}

func (r *blobReader) ReadAt(p []byte, offset int64) (int, error) {
	const blockSize = 512 << 10
	start, block := r.start, r.block
	if offset < start || offset+int64(len(p)) > start+int64(len(block)) {
		var err error
		start = offset
		block, err = contentOf(r.blob.call("slice", float64(offset), float64(offset+int64(max(len(p), blockSize)))))
		if err != nil {
			return 0, err
		}
		r.start, r.block = start, block
	}
	n := copy(p, block[offset-start:])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func sizeOf(blob value) int64 { return int64(blob.get("size").number()) }

// sourceFile reads a file only when it is opened.
func sourceFile(name string, get func() (value, error)) source.File {
	return source.File{Path: name, Open: func() (io.ReadCloser, error) {
		blob, err := get()
		if err != nil {
			return nil, err
		}
		return io.NopCloser(io.NewSectionReader(&blobReader{blob: blob}, 0, sizeOf(blob))), nil
	}}
}

// rootOf lists a file that is source, or else an archive.
func rootOf(name string, file value) (source.Root, error) {
	if !source.IsSource(name) {
		return source.FromZip(name, &blobReader{blob: file}, sizeOf(file))
	}
	return source.Root{Name: name, Files: []source.File{sourceFile(name, func() (value, error) { return file, nil })}}, nil
}

// ListSource lists what a file chooser gave: the files of one folder, or archives and single files.
func (*host) ListSource(files []protocol.File) (roots []source.Root, failure error) {
	var folder source.Root
	for _, chosen := range files {
		file := value{chosen.Handle.(safejs.Value)}
		top, below, inFolder := strings.Cut(file.get("webkitRelativePath").text(), "/")
		if inFolder {
			folder.Name = top
			if !inSkippedFolder(below) {
				folder.Add(sourceFile(below, func() (value, error) { return file, nil }))
			}
			continue
		}
		root, err := rootOf(chosen.Name, file)
		if err != nil {
			failure = err
		} else {
			roots = append(roots, root)
		}
	}
	if folder.Name != "" {
		roots = append(roots, folder)
	}
	return roots, failure
}

func inSkippedFolder(file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if source.SkipsFolder(path.Base(folder)) {
			return true
		}
	}
	return false
}

// servedSource lists the source that the command serves. Each file is fetched when it is opened.
func servedSource(address string) ([]source.Root, error) {
	data, err := fetch(address)
	if err != nil {
		return nil, err
	}
	var served []protocol.ServedRoot
	err = protocol.Unmarshal(data, &served)
	var roots []source.Root
	for i, folder := range served {
		root := source.Root{Name: folder.Name}
		for j, name := range folder.Paths {
			root.Add(source.File{Path: name, Open: func() (io.ReadCloser, error) {
				content, err := fetch(address + "/" + strconv.Itoa(i) + "/" + strconv.Itoa(j))
				return io.NopCloser(bytes.NewReader(content)), err
			}})
		}
		roots = append(roots, root)
	}
	return roots, err
}

// fetch is only for the page that the command serves. The policy of every other forbids it.
func fetch(address string) ([]byte, error) {
	response, err := await(window.call("fetch", address), "then")
	if err != nil {
		return nil, errors.New("the jfrscope command is no longer running")
	}
	content, err := contentOf(response)
	if err == nil && !response.get("ok").truth() {
		return nil, errors.New(strings.TrimSpace(string(content)))
	}
	return content, err
}
