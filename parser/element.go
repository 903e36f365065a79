package parser

import (
	"errors"
	"strconv"
)

const maxElementDepth = 32

var errMetadata = errors.New("its list of event types is damaged")

// An element is a node of the tree that a metadata record holds.
type element struct {
	name       string
	attributes []attribute
	children   []element
}

type attribute struct{ key, value string }

func (e *element) text(key string) string {
	for _, a := range e.attributes {
		if a.key == key {
			return a.value
		}
	}
	return ""
}

func (e *element) number(key string) (int64, bool) {
	n, err := strconv.ParseInt(e.text(key), 10, 64)
	return n, err == nil
}

type elementReader struct {
	data    []byte
	pos     int
	strings []string
	// claims is how many more attributes and children the bytes could hold.
	// Nested counts would otherwise each claim all that is left.
	claims int
}

// readElements decodes a metadata record from its string table on.
func readElements(data []byte) (*element, error) {
	r := elementReader{data: data, claims: len(data)}
	r.readStrings()
	var root element
	r.read(&root, 0)
	if r.pos == bad {
		return nil, errMetadata
	}
	return &root, nil
}

func (r *elementReader) readStrings() {
	var n int
	n, r.pos = count(r.data, r.pos)
	var text []byte
	for ; n > 0 && r.pos != bad; n-- {
		text = appendString(text[:0], r.data, r.pos)
		r.strings = append(r.strings, string(text))
		r.pos = skipString(r.data, r.pos)
	}
}

func (r *elementReader) string() string {
	var index uint64
	index, r.pos = varint(r.data, r.pos)
	if index >= uint64(len(r.strings)) {
		r.pos = bad
		return ""
	}
	return r.strings[index]
}

func (r *elementReader) count(bytesEach int) (n int) {
	n, r.pos = count(r.data, r.pos)
	r.claims -= n * bytesEach
	if r.claims < 0 {
		r.pos = bad
		return 0
	}
	return n
}

func (r *elementReader) read(e *element, depth int) {
	if depth > maxElementDepth {
		r.pos = bad
		return
	}
	e.name = r.string()
	e.attributes = make([]attribute, r.count(2))
	for i := range e.attributes {
		e.attributes[i] = attribute{key: r.string(), value: r.string()}
	}
	e.children = make([]element, r.count(3))
	for i := 0; i < len(e.children) && r.pos != bad; i++ {
		r.read(&e.children[i], depth+1)
	}
}
