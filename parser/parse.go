package parser

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
)

const (
	cachedMetadata = 8
	// metadataTries bounds the work on a chunk that is full of false metadata records.
	metadataTries = 4
)

var errNoMetadata = errors.New("it ends before its list of event types was written, so nothing in it can be decoded")

// A Parser parses chunks that are already in memory. It remembers the latest
// metadata, which the chunks of one JVM mostly repeat. The zero Parser is ready
// to use, and safe for concurrent use.
type Parser struct {
	lock  sync.Mutex
	known map[string]*metadata // by content: a metadata id is only a counter
}

// Parse indexes the chunk that data holds, whole or cut short. The chunk keeps
// data, which must not change while it is in use.
func (p *Parser) Parse(data []byte) (*Chunk, error) {
	header, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	if len(data) > MaxChunkSize {
		return nil, fmt.Errorf("it is larger than the limit of %d bytes", MaxChunkSize)
	}
	if header.isLegacy() {
		return p.parseLegacy(data)
	}
	c := &Chunk{Header: header, data: data, clock: newClock(&header)}
	if c.metadata != 0 && c.size >= headerSize && c.size < int64(len(data)) {
		c.data = data[:c.size]
	}
	if err := p.findMetadata(c); err != nil {
		return nil, err
	}
	c.readConstants(c.scan())
	return c, nil
}

// ParseCopy is Parse for a chunk that is to be kept while data is not. It copies
// data, but for a list of types at its end, which chunks can share.
func (p *Parser) ParseCopy(data []byte) (*Chunk, error) {
	c, err := p.Parse(data)
	if err != nil {
		return nil, err
	}
	kept := c.data
	if int(c.metadata)+len(c.metaRecord) == len(kept) && c.readable == len(kept) && bytes.HasSuffix(kept, c.metaRecord) {
		kept = kept[:c.metadata]
	}
	c.data, c.readable, c.metaRecord = bytes.Clone(kept), min(c.readable, len(kept)), c.meta.record
	for _, entry := range c.index {
		if entry != nil && cap(entry.offsets) > len(entry.offsets)*5/4 {
			entry.offsets = slices.Clone(entry.offsets)
		}
	}
	return c, nil
}

// findMetadata uses the record that the header names. In a chunk that is cut
// short or unfinished, it falls back on the latest one that can be decoded.
func (p *Parser) findMetadata(c *Chunk) error {
	err := p.useMetadata(c, c.metadata)
	if err == nil {
		return nil
	}
	var found []int64
	for r, ok := c.record(headerSize); ok; r, ok = c.record(int64(r.end)) {
		if r.id == metadataRecord && int64(r.start) != c.metadata {
			found = append(found[max(0, len(found)+1-metadataTries):], int64(r.start))
		}
	}
	for _, offset := range slices.Backward(found) {
		if p.useMetadata(c, offset) == nil {
			if c.metadata != 0 && c.metadata < int64(len(c.data)) {
				c.lose(int(c.metadata), 0, "the list of event types is damaged, so an earlier one was used")
			}
			return nil
		}
	}
	return err
}

func (p *Parser) useMetadata(c *Chunk, offset int64) error {
	r, ok := c.record(offset)
	switch {
	case !ok && (offset == 0 || int64(len(c.data)) < c.size):
		return errNoMetadata
	case !ok || r.id != metadataRecord:
		return errMetadata
	}
	body := skipVarints(c.data[:r.end], r.payload, 3)
	if body == bad {
		return errMetadata
	}
	meta, err := p.metadataOf(c.data[r.start:r.end], c.data[body:r.end])
	if err == nil {
		c.meta, c.metaRecord = meta, c.data[r.start:r.end]
	}
	return err
}

func (p *Parser) metadataOf(record, body []byte) (*metadata, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if meta := p.known[string(body)]; meta != nil {
		return meta, nil
	}
	meta, err := parseMetadata(body)
	if err != nil {
		return nil, err
	}
	meta.record = bytes.Clone(record)
	if p.known == nil || len(p.known) >= cachedMetadata {
		p.known = map[string]*metadata{}
	}
	p.known[string(body)] = meta
	return meta, nil
}
