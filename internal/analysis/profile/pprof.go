package profile

import (
	"bufio"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Field numbers of pprof's profile.proto. Its library would hold the whole
// profile in memory, and add much to the page's size; these few fields stream.
const (
	profileSampleType, profileSample, profileLocation, profileFunction = 1, 2, 4, 5
	profileStrings, profileTime, profileDuration                       = 6, 9, 10

	valueTypeName, valueTypeUnit           = 1, 2
	sampleLocations, sampleValues          = 1, 2
	locationID, locationLine               = 1, 4
	lineFunction, lineNumber               = 1, 2
	functionID, functionName, functionFile = 1, 2, 4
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
	stacks, err := stacksToExport(ctx, open, &export, naming{})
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
	switch stacks.unit {
	case protocol.Bytes:
		unit = "bytes"
	case protocol.Duration:
		unit = "nanoseconds"
	}
	selection := spec.Selection
	if export.OtherSide && spec.Baseline != nil {
		selection = spec.Baseline.Selection
	}
	info := &open[selection.Slot].Info
	span := selection.Range.Or(info.Span())
	sampleType := message{}.number(valueTypeName, text(stacks.kind)).number(valueTypeUnit, text(unit))
	_, _ = out.Write(message{}.bytes(profileSampleType, sampleType).number(profileTime, info.Start+max(span.From, 0)).
		number(profileDuration, span.Clip(0, info.Duration)))

	var functionIDs []int64 // by symbol
	functions := int64(0)
	locationIDs := map[frame]int64{}
	var locations, record message
	return stacks.each(ctx, true, func(frames []frame, weight int64) {
		locations, record, functionIDs = locations[:0], record[:0], grown(functionIDs, len(stacks.table.list))
		for _, f := range slices.Backward(frames) {
			if functionIDs[f.symbol] == 0 {
				functions++
				functionIDs[f.symbol] = functions
				symbol := stacks.table.list[f.symbol]
				function := message{}.number(functionID, functionIDs[f.symbol]).number(functionName, text(symbol.Name))
				record = record.bytes(profileFunction, function.number(functionFile, text(fileOf(symbol))))
			}
			id, known := locationIDs[f]
			if !known {
				id = int64(len(locationIDs) + 1)
				locationIDs[f] = id
				line := message{}.number(lineFunction, functionIDs[f.symbol]).number(lineNumber, int64(f.line))
				record = record.bytes(profileLocation, message{}.number(locationID, id).bytes(locationLine, line))
			}
			locations = binary.AppendUvarint(locations, uint64(id))
		}
		_, _ = out.Write(record.bytes(profileSample, message{}.bytes(sampleLocations, locations).number(sampleValues, weight)))
	})
}

// fileOf returns where a Java method's source usually is, since a recording names no files.
func fileOf(symbol protocol.Symbol) string {
	if symbol.Parameters == "" {
		return ""
	}
	outerClass, _, _ := strings.Cut(symbol.Name[:strings.LastIndexByte(symbol.Name, '.')], "$")
	return strings.ReplaceAll(outerClass, ".", "/") + ".java"
}
