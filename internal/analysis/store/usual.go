package store

import "slices"

// usualColumns are those that the findings and thread time ask for, of the types that often are
// bulk. When a chunk has to be read again for one of them, all are built, so that it is read once.
var usualColumns = map[string]needs{
	"jdk.ExecutionSample":        {stacks: true},
	"jdk.NativeMethodSample":     {stacks: true},
	"jdk.ObjectAllocationSample": {stacks: true, fields: []string{"weight"}, labels: []string{"objectClass"}},
	"jdk.ThreadSleep":            {stacks: true},
	"jdk.ThreadPark":             {stacks: true, labels: []string{"parkedClass"}},
	"jdk.JavaMonitorEnter":       {stacks: true, labels: []string{"monitorClass"}},
	"jdk.JavaMonitorWait":        {stacks: true, labels: []string{"monitorClass"}},
	"jdk.SocketRead":             {stacks: true, fields: []string{"port"}, labels: []string{"address", "host"}},
	"jdk.SocketWrite":            {stacks: true, fields: []string{"port"}, labels: []string{"address", "host"}},
	"jdk.FileRead":               {stacks: true, labels: []string{"path"}},
	"jdk.FileWrite":              {stacks: true, labels: []string{"path"}},
}

func (n needs) and(more needs) needs {
	return needs{stacks: n.stacks || more.stacks, fields: slices.Concat(n.fields, more.fields), labels: slices.Concat(n.labels, more.labels)}
}

// buildUsualColumns takes the whole chunk, which was read for one type, and does the others as far as the cache has room.
func (c *Chunk) buildUsualColumns(whole *parsed, readFor *typeData) {
	const rowSize = 16 // about, in a large recording
	for _, t := range c.parts {
		need, isUsual := usualColumns[t.declared.ModernName]
		isBuilt := t.columns.isKept() || t.narrow.isKept() || t.building != nil
		if !isUsual || !t.bulk || t == readFor || isBuilt || !c.rec.cache.hasRoom(rowSize*int64(t.count)) {
			continue
		}
		_, events, err := whole.eventsOf(t)
		if err != nil {
			return // a question about that type will say so
		}
		b := newBuilder(whole, events, nil, need)
		b.fill(t.count)
		t.first, t.last, t.bounded = b.first, b.last, true
		c.rec.keepColumns(t, b.out)
	}
}
