package tables

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threaddump"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func countDeadlocks(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	found, err := threaddump.Deadlocks(ctx, j.rec, j.selection)
	f.Value, f.Unit, f.Note = protocol.IntValue(int64(len(found))), protocol.Count, "in thread dumps"
	return err
}

func listDeadlocks(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	found, err := threaddump.Deadlocks(ctx, j.rec, j.selection)
	panel.Columns = append(textColumns("Thread", "Waits for", "Held by", "In"), heading("First seen", protocol.Instant), heading("Deadlock", protocol.Plain))
	panel.Columns[1].Code, panel.Columns[3].Code = true, true
	for i := range found {
		d := &found[i]
		for _, thread := range d.Threads {
			addRow(panel, protocol.RowLink{Types: threadDumps.events, ThreadName: thread.Name, Example: &d.Dump},
				append(texts(thread.Name, thread.Lock, thread.Holder, thread.Site), protocol.IntValue(d.First), protocol.IntValue(int64(i+1)))...)
		}
	}
	return err
}

func listDumps(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	counted := [][2]string{
		{"Threads", "State: "}, {"Runnable", "State: RUNNABLE"}, {"Blocked", "State: BLOCKED"}, {"Waiting", "State: WAITING"},
		{"Timed waiting", "State: TIMED_WAITING"}, {"Deadlocks", "\nFound one Java-level deadlock"},
	}
	panel.Columns = []protocol.PanelColumn{heading("Taken", protocol.Instant)}
	for _, c := range counted {
		panel.Columns = append(panel.Columns, heading(c[0], protocol.Count))
	}
	scope := store.Scope{Selection: protocol.Selection{JVM: j.selection.JVM, Range: j.selection.Range}, Types: []string{"jdk.ThreadDump"}}
	return j.rec.Scan(ctx, scope, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		slices.SortFunc(b.Rows, func(x, y int32) int { return cmp.Compare(b.Start[x], b.Start[y]) })
		for _, row := range b.Rows {
			dump, ref, values := events.At(int(row)).Field("result").Text(), b.Ref(row), []protocol.Value{protocol.IntValue(b.Start[row])}
			for _, c := range counted {
				values = append(values, protocol.IntValue(int64(strings.Count(dump, c[1]))))
			}
			addRow(panel, protocol.RowLink{Types: threadDumps.events, Example: &ref}, values...)
		}
		return nil
	})
}
