package legacy

// A cursor reads big-endian values. Once one is missing, all reads give zero.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) fail() { c.data, c.failed = nil, true }

func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.fail()
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) unsigned(width int) (n uint64) {
	for _, b := range c.bytes(width) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (c *cursor) int32() int32 { return int32(c.unsigned(4)) }
func (c *cursor) int64() int64 { return int64(c.unsigned(8)) }
func (c *cursor) bool() bool   { return c.unsigned(1) != 0 }
func (c *cursor) utf() string  { return string(c.bytes(int(c.unsigned(2)))) }

// count reads a number of items that each take at least size bytes.
func (c *cursor) count(size int) int {
	n := int(c.int32())
	if n < 0 || n > len(c.data)/size {
		c.fail()
		return 0
	}
	return n
}
