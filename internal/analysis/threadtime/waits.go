package threadtime

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A waitType is an event type whose duration is time in one state.
type waitType struct {
	name   string
	state  State
	target string // the field that names what it waits for
}

var waitTypes = []waitType{
	{"jdk.JavaMonitorEnter", Monitor, "monitorClass"},
	{"jdk.ThreadPark", Wait, "parkedClass"},
	{"jdk.JavaMonitorWait", Wait, "monitorClass"},
	{"jdk.ThreadSleep", Sleep, ""},
	{"jdk.SocketRead", SocketRead, "address"},
	{"jdk.SocketWrite", SocketWrite, "address"},
	{"jdk.FileRead", File, "path"},
	{"jdk.FileWrite", File, "path"},
	{"jdk.FileForce", File, "path"},
	{"jdk.ZAllocationStall", AllocationStall, ""},
	// A pinned virtual thread parks its carrier, and writes no other event for that.
	{"jdk.VirtualThreadPinned", Wait, ""},
}

// eventTypes are all that become slices.
var eventTypes = func() (names []string) {
	for _, t := range waitTypes {
		names = append(names, t.name)
	}
	return append(names, executionSample, nativeSample, cpuTimeSample, wallSample, datadogCPU, datadogWall)
}()

func (b *builder) readWaits() {
	for _, t := range waitTypes {
		scope := store.Scope{Selection: protocol.Selection{Range: b.span}, Types: []string{t.name}, Stacks: true}
		scope.Chunks = slices.Concat(b.chunks, b.later)
		if t.target != "" {
			scope.Labels = []string{t.target}
		}
		if t.state.IsRemote() {
			scope.Labels, scope.Fields = []string{"address", "host"}, []string{"port"}
		}
		b.scan(scope, func(batch *store.Batch) error {
			b.addWaits(t, batch)
			return nil
		})
	}
}

func (b *builder) addWaits(t waitType, batch *store.Batch) {
	type rowKey struct {
		stack        store.StackID
		target, host store.LabelID
		port         int64
	}
	known := map[rowKey]int32{}
	targets, hosts, ports := batch.Labels(t.target), batch.Labels("host"), batch.Ints("port")
	for _, row := range batch.Rows {
		from, to := max(batch.Start[row], b.span.From), min(batch.End(row), b.span.To)
		if to <= from || batch.ThreadAt(row) == protocol.NoThread {
			continue
		}
		key := rowKey{stack: batch.StackAt(row), target: at(targets, row)}
		if t.state.IsRemote() {
			key.host, key.port = at(hosts, row), at(ports, row)
		}
		index, found := known[key]
		if !found {
			target := peerName(b.rec.Labels.Text(key.host), b.rec.Labels.Text(key.target), key.port)
			index = b.shapeFor(shapeKey{stack: key.stack, recorded: t.state, target: target})
			known[key] = index
		}
		b.slices = append(b.slices, slice{
			from: from, to: to, at: from, weight: to - from, event: batch.Ref(row), thread: batch.Thread[row], activity: index,
		})
	}
}

// at reads a column that the type may lack.
func at[T any](column []T, row int32) (value T) {
	if column == nil {
		return value
	}
	return column[row]
}

// peerName gives loopback one name, since a host is recorded only if something happened to look it up.
func peerName(host, address string, port int64) string {
	if port <= 0 {
		return address
	}
	if address == "127.0.0.1" || address == "0:0:0:0:0:0:0:1" {
		host = "localhost"
	}
	return cmp.Or(host, address) + ":" + strconv.FormatInt(port, 10)
}

// removeOverlaps makes each moment of a thread count once. Waits nest, as a park does in a
// socket read, and the outer one wins. A sample inside a wait adds nothing.
func (b *builder) removeOverlaps() {
	b.sort()
	kept := b.slices[:0]
	b.eachThread(func(_ protocol.ThreadID, own []slice) {
		covered := b.span.From - 1
		for _, s := range own {
			if s.to <= covered {
				continue
			}
			if s.evidence == Measured {
				s.from = max(s.from, covered)
				s.at, s.weight, covered = s.from, s.to-s.from, s.to
			}
			kept = append(kept, s)
		}
	})
	b.slices = kept
}
