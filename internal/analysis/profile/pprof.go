package profile

import (
	"bufio"
	"context"
	"encoding/binary"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Field numbers of pprof's profile.proto. Its library would hold the whole
// profile in memory, and add much to the page's size; these few fields stream.
const (
	profileSampleType, profileSample, profileLocation, profileFunction = 1, 2, 4, 5
	profileStrings, profileTime, profileDuration                       = 6, 9, 10

	valueTypeName, valueTypeUnit  = 1, 2
	sampleLocations, sampleValues = 1, 2
	locationID, locationLine      = 1, 4
	lineFunction                  = 1
	functionID, functionName      = 1, 2
)

type message []byte

func (m message) number(field int, n int64) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), uint64(n))
}

func (m message) bytes(field int, content []byte) message {
	return append(binary.AppendUvarint(append(m, byte(field<<3|2)), uint64(len(content))), content...)
}

// Pprof writes a profile for `go tool pprof`, uncompressed.
func Pprof(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	spec := specOf(&export)
	p, err := load(ctx, open, spec, false)
	if err != nil {
		return err
	}
	texts := int64(0)
	text := func(s string) int64 {
		_, _ = out.Write(message{}.bytes(profileStrings, []byte(s)))
		texts++
		return texts - 1
	}
	text("")
	unit := "count"
	switch p.summary.Unit {
	case protocol.Bytes:
		unit = "bytes"
	case protocol.Duration:
		unit = "nanoseconds"
	}
	info := &open[spec.Selection.Slot].Info
	span := spec.Selection.Range.Or(info.Span())
	sampleType := message{}.number(valueTypeName, text(p.summary.Kind)).number(valueTypeUnit, text(unit))
	_, _ = out.Write(message{}.bytes(profileSampleType, sampleType).number(profileTime, info.Start+max(span.From, 0)).
		number(profileDuration, span.Clip(0, info.Duration)))

	// A symbol's number serves as the id of both its function and its location.
	written := make([]bool, len(p.table.list))
	var locations, record message
	return p.eachStack(ctx, &export, func(path []symbolID, weight int64) {
		locations, record = locations[:0], record[:0]
		for _, symbol := range slices.Backward(path) {
			if id := int64(symbol); !written[symbol] {
				written[symbol] = true
				record = record.bytes(profileFunction, message{}.number(functionID, id).number(functionName, text(p.table.list[symbol].Name)))
				record = record.bytes(profileLocation, message{}.number(locationID, id).bytes(locationLine, message{}.number(lineFunction, id)))
			}
			locations = binary.AppendUvarint(locations, uint64(symbol))
		}
		_, _ = out.Write(record.bytes(profileSample, message{}.bytes(sampleLocations, locations).number(sampleValues, weight)))
	})
}
