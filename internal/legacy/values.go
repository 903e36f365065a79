package legacy

import (
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

// appendFields re-encodes a structure. Its keys mean what they did at ticks.
func (c *converter) appendFields(out []byte, in *cursor, s *structure, ticks int64, depth int) []byte {
	for i := 0; i < len(s.fields) && !in.failed; i++ {
		out = c.appendField(out, in, &s.fields[i], ticks, depth)
	}
	return out
}

func (c *converter) appendField(out []byte, in *cursor, f *field, ticks int64, depth int) []byte {
	n := 1
	if f.isList {
		n = in.count(1)
		out = jfrwrite.AppendVarint(out, uint64(n))
	}
	p := c.poolOf(f)
	for ; n > 0 && !in.failed; n-- {
		switch {
		case !c.spend(1) || depth > maxDepth:
			in.fail()
		case p != nil:
			out = jfrwrite.AppendVarint(out, c.modernKey(p, readInteger(in, f.data), ticks))
		case f.inner != nil:
			out = c.appendFields(out, in, f.inner, ticks, depth+1)
		case f.data.isInteger():
			number := readInteger(in, f.data)
			if f.data.width() < 8 {
				number = uint64(uint32(number))
			}
			out = jfrwrite.AppendVarint(out, number)
		case f.data == typeUTF8 || f.data == typeUTF16:
			out = appendString(out, in, f.data)
		default:
			out = append(out, in.bytes(f.data.width())...)
		}
	}
	return out
}

func readInteger(in *cursor, t dataType) uint64 {
	n := in.unsigned(t.width())
	if spare := 64 - 8*t.width(); t.isSigned() {
		return uint64(int64(n<<spare) >> spare)
	}
	return n
}

func appendString(out []byte, in *cursor, t dataType) []byte {
	if t == typeUTF8 {
		return jfrwrite.AppendString(out, in.utf())
	}
	n := in.count(2)
	if n == 0 {
		return append(out, jfrwrite.TagEmpty)
	}
	out = jfrwrite.AppendVarint(append(out, jfrwrite.TagUTF16), uint64(n))
	for range n {
		out = jfrwrite.AppendVarint(out, in.unsigned(2))
	}
	return out
}

// A scalar is the value of one field.
type scalar struct {
	found  bool
	number uint64 // an integer, a key or a boolean
	text   []byte // in the modern encoding; null for any other value
}

// readField picks a field out of a stored structure.
func (c *converter) readField(s *structure, stored []byte, name string) scalar {
	in, value := &cursor{data: stored}, scalar{text: []byte{jfrwrite.TagNull}}
	if !c.spend(len(s.fields) + len(stored)/8) {
		return value
	}
	for i := range s.fields {
		switch f := &s.fields[i]; {
		case f.name != name || f.isList:
			c.skipField(in, f)
			continue
		case f.data <= typeU64:
			value.number = readInteger(in, f.data)
		case f.data == typeUTF8 || f.data == typeUTF16:
			value.text = appendString(nil, in, f.data)
		}
		value.found = !in.failed
		break
	}
	return value
}

// skipField does not follow keys, which may lead back to the same constant.
func (c *converter) skipField(in *cursor, f *field) {
	pools := c.pools
	c.pools = nil
	c.appendField(nil, in, f, 0, 0)
	c.pools = pools
}
