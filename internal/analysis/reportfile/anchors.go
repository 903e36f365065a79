package reportfile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/share"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report"
)

// A cut moves a chunk's start by whole ticks, which may round an event's time differently.
const clockSlack = 2

var noEvent = protocol.EventRef{Chunk: -1}

func anchorsOf(ctx context.Context, rec *store.Recording, mentions protocol.Mentions, bundle *share.Bundle) (protocol.Anchors, error) {
	anchors := protocol.Anchors{Start: rec.Info.Start}
	for _, ref := range mentions.Events {
		if _, err := rec.TypeOf(ref); err != nil {
			continue // it is lost since an earlier report
		}
		b, err := rec.BatchOf(ctx, ref)
		if err != nil {
			return anchors, err
		}
		anchor := protocol.EventAnchor{
			Ref: [3]int32{ref.Chunk, ref.Part, ref.Row}, Type: b.Type.ModernName, JVM: b.Chunk.JVM, Thread: b.ThreadAt(ref.Row), Start: b.Start[ref.Row],
		}
		twins, err := eventsLike(ctx, rec, anchor)
		if err != nil {
			return anchors, err
		}
		anchor.Rank = max(slices.Index(twins, ref), 0)
		anchors.Events = append(anchors.Events, anchor)
		report.Mention(&mentions, &anchor)
	}
	for _, id := range mentions.Threads {
		thread := rec.Threads.At(id)
		anchor := protocol.ThreadAnchor{ID: id, JVM: thread.JVM, JavaID: thread.JavaID, OSID: thread.OSID}
		if thread.JavaID == 0 && thread.OSID == 0 {
			anchor.Name = bundle.Name(thread.Name)
		}
		anchors.Threads = append(anchors.Threads, anchor)
		report.Mention(&mentions, &anchor.JVM)
	}
	for _, id := range mentions.JVMs {
		if int(id) <= len(rec.Info.JVMs) {
			anchor := protocol.JVMAnchor{ID: id, PID: rec.Info.JVMs[id-1].PID, Started: rec.Info.JVMs[id-1].Started}
			anchor.Rank = slices.Index(jvmsLike(rec, anchor), id)
			anchors.JVMs = append(anchors.JVMs, anchor)
		}
	}
	return anchors, nil
}

func jvmsLike(rec *store.Recording, anchor protocol.JVMAnchor) (ids []protocol.JVMID) {
	for i, jvm := range rec.Info.JVMs {
		if jvm.PID == anchor.PID && jvm.Started == anchor.Started {
			ids = append(ids, protocol.JVMID(i+1))
		}
	}
	return ids
}

func eventsLike(ctx context.Context, rec *store.Recording, anchor protocol.EventAnchor) (refs []protocol.EventRef, err error) {
	near := protocol.Range{From: anchor.Start - clockSlack, To: anchor.Start + clockSlack + 1}
	scope := store.Scope{Selection: protocol.Selection{Range: near, JVM: anchor.JVM}, Types: []string{anchor.Type}}
	err = rec.Scan(ctx, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if b.Start[row] >= near.From && b.ThreadAt(row) == anchor.Thread {
				refs = append(refs, b.Ref(row))
			}
		}
		return nil
	})
	return refs, err
}

// Find answers [protocol.FindAnchors].
func Find(ctx context.Context, open store.Slots, q protocol.FindAnchors) (by protocol.Renumbering, err error) {
	rec, err := open.Get(protocol.Current)
	if err != nil {
		return by, err
	}
	by.Shift = q.Anchors.Start - rec.Info.Start
	for _, anchor := range q.Anchors.JVMs {
		otherwise := protocol.AllJVMs
		if len(rec.Info.JVMs) == 1 {
			otherwise = 1 // a short part may lack the event that names its process
		}
		by.Old.JVMs = append(by.Old.JVMs, anchor.ID)
		by.New.JVMs = append(by.New.JVMs, ranked(jvmsLike(rec, anchor), anchor.Rank, otherwise))
	}
	findThreads(rec, q.Anchors.Threads, &by)
	for _, anchor := range q.Anchors.Events {
		report.Renumber(&anchor, &by)
		anchor.Start += by.Shift
		twins, err := eventsLike(ctx, rec, anchor)
		if err != nil {
			return by, err
		}
		by.Old.Events = append(by.Old.Events, protocol.EventRef{Chunk: anchor.Ref[0], Part: anchor.Ref[1], Row: anchor.Ref[2]})
		by.New.Events = append(by.New.Events, ranked(twins, anchor.Rank, noEvent))
	}
	return by, nil
}

func ranked[T any](list []T, rank int, otherwise T) T {
	if rank < 0 || rank >= len(list) {
		return otherwise
	}
	return list[rank]
}

func findThreads(rec *store.Recording, anchors []protocol.ThreadAnchor, by *protocol.Renumbering) {
	identity := func(t store.Thread) store.Thread {
		switch {
		case t.JavaID != 0:
			return store.Thread{JVM: t.JVM, JavaID: t.JavaID}
		case t.OSID != 0:
			return store.Thread{JVM: t.JVM, OSID: t.OSID}
		}
		return store.Thread{JVM: t.JVM, Name: t.Name}
	}
	wanted := map[store.Thread]int{}
	for i, anchor := range anchors {
		report.Renumber(&anchor.JVM, by)
		wanted[identity(store.Thread{JVM: anchor.JVM, JavaID: anchor.JavaID, OSID: anchor.OSID, Name: anchor.Name})] = i
		by.Old.Threads = append(by.Old.Threads, anchor.ID)
		by.New.Threads = append(by.New.Threads, protocol.ThreadID(rec.Threads.Len()))
	}
	for id := protocol.ThreadID(1); int(id) < rec.Threads.Len() && len(wanted) > 0; id++ {
		if i, isWanted := wanted[identity(rec.Threads.At(id))]; isWanted {
			by.New.Threads[i] = id
		}
	}
}
