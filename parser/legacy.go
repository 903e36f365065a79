package parser

import (
	"encoding/binary"

	"github.com/jfrscope/jfrscope/internal/legacy"
)

// maxLegacyMetadata is some hundred times what a JVM writes.
const maxLegacyMetadata = 16 << 20

// completeLegacyHeader fills in the size and clock of the format 0.9 chunk at
// offset, which are in its metadata record.
func (l *locator) completeLegacyHeader(h *Header, offset int64) error {
	if h.metadata <= 0 || h.metadata > l.size-offset-4 {
		return legacy.ErrNoMetadata
	}
	prefix := l.read(make([]byte, 4), offset+h.metadata)
	if len(prefix) < 4 {
		return legacy.ErrNoMetadata
	}
	size := int64(binary.BigEndian.Uint32(prefix))
	if size > min(maxLegacyMetadata, l.size-offset-h.metadata) {
		return legacy.ErrNoMetadata
	}
	// A true record is read at most twice, but many false headers could all name one.
	l.legacyRead += size
	if l.legacyRead > 4*l.size {
		return legacy.ErrNoMetadata
	}
	clock, err := legacy.ReadClock(l.read(make([]byte, size), offset+h.metadata))
	h.size, h.Start, h.Duration = h.metadata+size, clock.Start, clock.Duration
	h.StartTicks, h.TicksPerSecond = clock.StartTicks, clock.TicksPerSecond
	return err
}

func (p *Parser) parseLegacy(data []byte) (*Chunk, error) {
	modern, damage, err := legacy.Convert(data)
	if err != nil {
		return nil, err
	}
	c, err := p.Parse(modern)
	if err != nil {
		return nil, err
	}
	c.Major, c.Minor = 0, 9
	for _, lost := range damage {
		c.lose(lost.Offset, lost.Size, lost.Reason)
	}
	return c, nil
}
