// Package parquetfile writes events as one Parquet file, for SQL. Only the command links it.
//
// A row is an event. What all events have is in columns of its own, and the other fields
// of each type are in a struct named after it. So a field keeps its name and type whatever
// else a recording holds, and the files of a fleet can be read as one table.
package parquetfile

import (
	"bufio"
	"context"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/spelling"
)

const (
	// A row group is held in memory, compressed, until it is whole.
	rowsPerGroup = 1 << 20
	// Rows go to the columns in runs of this length, which bounds the values of deep stacks.
	rowsPerRun = 1024
)

// Export writes the selected events in the order of their chunks, and within one by type.
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	rec, err := open.Get(export.Selection.Slot)
	if err != nil {
		return err
	}
	types, err := typesOf(rec, export.Events)
	if err != nil {
		return err
	}
	table := newTable(rec, types, export.StackDepth)
	writer := parquet.NewWriter(out, table.schema(), parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(128<<10),
		parquet.KeyValueMetadata("jfrscope.version", "1"))
	var values []parquet.Value
	inGroup := 0
	scope := store.Scope{Selection: export.Selection, Types: types, Stacks: export.StackDepth != 0}
	err = query.Scan(ctx, rec, scope, func(b *store.Batch) error {
		for rows := range slices.Chunk(b.Rows, rowsPerRun) {
			for i, column := range table.columns {
				run := table.nulls[:len(rows)]
				if column.eventType == "" || column.eventType == b.Type.ModernName {
					values, err = column.appendValues(values[:0], b, rows)
					run = values
				}
				if err == nil {
					_, err = writer.ColumnWriters()[i].WriteRowValues(run)
				}
				if err != nil {
					return err
				}
			}
		}
		inGroup += len(b.Rows)
		if inGroup < rowsPerGroup {
			return nil
		}
		inGroup = 0
		return writer.Flush()
	})
	if err != nil {
		return err
	}
	return writer.Close()
}

// typesOf returns the modern names of the wanted types, or else of all that have events.
func typesOf(rec *store.Recording, wanted []string) (types []string, err error) {
	var declared []string
	for _, t := range rec.Info.Types {
		declared = append(declared, t.Name)
		if t.Count > 0 && len(wanted) == 0 {
			types = append(types, t.Name)
		}
	}
	for _, name := range wanted {
		t := rec.Type(name)
		if t == nil {
			advice := "the summary export lists those it has"
			if nearest := spelling.Nearest(name, declared); nearest != "" {
				advice = fmt.Sprintf("did you mean %q?", nearest)
			}
			return nil, fmt.Errorf("the recording has no event type %q: %s", name, advice)
		}
		types = append(types, t.Name)
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}
