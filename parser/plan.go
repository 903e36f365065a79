package parser

const (
	maxTypeDepth = 32
	// maxTypeWidth bounds a type's fields, counting those of the types inside
	// it. Without it, thirty nested types could stand for a billion fields.
	maxTypeWidth = 4096
)

// A step skips part of a value. Values have no length prefix, so reaching a
// field means skipping those before it; a plan is that walk, worked out once.
type step struct {
	op   stepOp
	n    int
	item []step // of an array
}

type stepOp uint8

const (
	overVarints stepOp = iota
	overBytes
	overString
	overArray
	overBroken
)

var (
	oneVarint      = []step{{op: overVarints, n: 1}}
	brokenPlan     = []step{{op: overBroken}}
	primitivePlans = [...][]step{
		javaBoolean: {{op: overBytes, n: 1}}, javaByte: {{op: overBytes, n: 1}},
		javaChar: oneVarint, javaShort: oneVarint, javaInt: oneVarint, javaLong: oneVarint,
		javaFloat: {{op: overBytes, n: 4}}, javaDouble: {{op: overBytes, n: 8}}, javaString: {{op: overString}},
	}
)

type planner struct{ width, depth []int } // by type; width is 0 before planning and -1 during it

func planTypes(types []*Type) {
	p := planner{width: make([]int, len(types)), depth: make([]int, len(types))}
	for _, t := range types {
		p.plan(t, 0)
	}
}

// plan reports whether t can be decoded.
func (p *planner) plan(t *Type, nesting int) bool {
	if t.broken || p.width[t.index] < 0 || nesting > maxTypeDepth {
		return false
	}
	if p.width[t.index] > 0 {
		return true
	}
	p.width[t.index] = -1
	width, depth := 1, 0
	t.plan, t.flat = primitivePlans[t.primitive], len(t.Fields) > 0
	for _, field := range t.Fields {
		switch {
		case field.Pooled:
			field.plan = oneVarint
			width++
		case p.plan(field.Type, nesting+1):
			field.plan = field.Type.plan
			width, depth = width+p.width[field.Type.index], max(depth, 1+p.depth[field.Type.index])
		default:
			t.broken = true
		}
		t.broken = t.broken || width > maxTypeWidth || depth > maxTypeDepth
		if t.broken {
			field.plan = brokenPlan
			continue
		}
		if field.Array {
			field.plan = []step{{op: overArray, item: field.plan}}
		}
		field.varint = !field.Array && (field.Pooled || field.Type.primitive >= javaChar && field.Type.primitive <= javaLong)
		t.flat = t.flat && field.varint
		t.plan = appendSteps(t.plan, field.plan)
	}
	if t.broken {
		t.plan, t.flat = brokenPlan, false
	}
	p.width[t.index], p.depth[t.index] = width, depth
	return !t.broken
}

func appendSteps(plan, more []step) []step {
	for _, next := range more {
		if last := len(plan) - 1; last >= 0 && plan[last].op == next.op && next.op <= overBytes {
			plan[last].n += next.n
		} else {
			plan = append(plan, next)
		}
	}
	return plan
}

func skip(plan []step, data []byte, pos int) int {
	for i := range plan {
		switch s := &plan[i]; s.op {
		case overVarints:
			pos = skipVarints(data, pos, s.n)
		case overBytes:
			pos = skipBytes(data, pos, s.n)
		case overString:
			pos = skipString(data, pos)
		case overArray:
			pos = skipArray(s.item, data, pos)
		case overBroken:
			return bad
		}
	}
	return pos
}

func skipArray(item []step, data []byte, pos int) int {
	n, pos := count(data, pos)
	switch {
	case len(item) == 0:
		return pos
	case len(item) == 1 && item[0].op == overVarints:
		return skipVarints(data, pos, int(min(int64(n)*int64(item[0].n), bad)))
	}
	for ; n > 0 && pos != bad; n-- {
		pos = skip(item, data, pos)
	}
	return pos
}
