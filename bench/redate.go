package main

import (
	"bytes"
	"encoding/binary"
	"os"
	"time"

	"github.com/jfrscope/jfrscope/parser"
)

// repeat writes the chunks of source over and over, each round starting where the last one ended.
func repeat(target, source string, rounds int64) error {
	return redate(target, source, func(chunks []parser.ChunkInfo) (dated []parser.ChunkInfo) {
		last := chunks[len(chunks)-1]
		span := last.Start.Add(last.Duration).Sub(chunks[0].Start)
		for round := range rounds {
			for _, chunk := range chunks {
				chunk.Start = chunk.Start.Add(time.Duration(round) * span)
				dated = append(dated, chunk)
			}
		}
		return dated
	})
}

// spread writes count chunks, those of source in turn, dated evenly over a week.
func spread(target, source string, count int) error {
	const week = 7 * 24 * time.Hour
	return redate(target, source, func(chunks []parser.ChunkInfo) (dated []parser.ChunkInfo) {
		for i := range count {
			chunk := chunks[i%len(chunks)]
			chunk.Start = chunks[0].Start.Add(week / time.Duration(count) * time.Duration(i))
			dated = append(dated, chunk)
		}
		return dated
	})
}

// redate writes the chunks that plan makes of those of source, each with the start that it gives.
func redate(target, source string, plan func([]parser.ChunkInfo) []parser.ChunkInfo) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	reader, err := parser.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	out, err := os.Create(target)
	if err != nil {
		return err
	}
	defer out.Close()
	const startOffset = 32 // in a chunk's header
	for _, chunk := range plan(reader.Chunks()) {
		binary.BigEndian.PutUint64(data[chunk.Offset+startOffset:], uint64(chunk.Start.UnixNano()))
		if _, err := out.Write(data[chunk.Offset:][:chunk.Size]); err != nil {
			return err
		}
	}
	return out.Close()
}
