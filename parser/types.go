package parser

import "strings"

// A Type is an event type, or the type of a field. Chunks with the same
// metadata may share their Types, which must not be changed.
type Type struct {
	ID          int64  // means something only within a chunk
	Name        string // as recorded
	ModernName  string // Name, with the names of format 1.0 mapped to jdk.*
	Label       string
	Description string
	Category    []string
	IsEvent     bool
	Fields      []*Field
	Annotations []Annotation

	index     int // in metadata.types
	primitive primitive
	wraps     bool   // stands for its only field, as a Symbol does for its string
	plan      []step // how to step over a value
	flat      bool   // every field is one varint
	broken    bool   // cannot be decoded: it contains itself, or an undeclared type
	start     *Field
	duration  *Field
}

// Field returns the field with the given name, or nil. t may be nil.
func (t *Type) Field(name string) *Field {
	if t != nil {
		for _, field := range t.Fields {
			if field.Name == name {
				return field
			}
		}
	}
	return nil
}

// A Field is one member of a Type.
type Field struct {
	Name        string
	Label       string
	Description string
	Index       int // in its type's Fields
	Type        *Type
	Array       bool
	Pooled      bool // stored as a key into the constant pool of Type
	Unsigned    bool
	Unit        Unit
	Annotations []Annotation

	owner  *Type
	plan   []step
	varint bool // stored as one varint
}

// Kind returns the kind of the field's values, when they are not null.
func (f *Field) Kind() Kind {
	for range maxTypeDepth {
		switch {
		case f.Array:
			return Array
		case !f.Type.wraps:
			return f.Type.primitive.kind()
		}
		f = f.Type.Fields[0]
	}
	return Null
}

// An Annotation is metadata about a type or a field.
type Annotation struct {
	Name   string   // such as "jdk.jfr.Experimental"
	Values []string // its member "value", which may be an array
}

// A Unit says what a numeric field measures. It sums up the field's annotations.
type Unit uint8

// The units. [Value.Time] and [Value.Duration] convert those of time.
const (
	NoUnit Unit = iota
	TimestampTicks
	TimestampMillis
	TimestampNanos
	SpanTicks
	SpanNanos
	SpanMicros
	SpanMillis
	SpanSeconds
	Bytes
	Bits
	Hertz
	BytesPerSecond
	BitsPerSecond
	Fraction // 1 is 100 %
	Address
)

// IsTimestamp reports whether u is a moment in time.
func (u Unit) IsTimestamp() bool { return u >= TimestampTicks && u <= TimestampNanos }

// IsSpan reports whether u is a length of time.
func (u Unit) IsSpan() bool { return u >= SpanTicks && u <= SpanSeconds }

type primitive uint8

const (
	composite primitive = iota
	javaBoolean
	javaByte
	javaChar
	javaShort
	javaInt
	javaLong
	javaFloat
	javaDouble
	javaString
)

var primitives = map[string]primitive{
	"boolean": javaBoolean, "byte": javaByte, "char": javaChar, "short": javaShort, "int": javaInt,
	"long": javaLong, "float": javaFloat, "double": javaDouble, "java.lang.String": javaString,
}

func (p primitive) kind() Kind {
	return [...]Kind{Struct, Bool, Int, Char, Int, Int, Int, Float, Float, String}[p]
}

// extend cuts a stored integer to its declared width and restores its sign.
func (p primitive) extend(stored uint64, unsigned bool) int64 {
	spare := [...]uint{javaByte: 56, javaChar: 48, javaShort: 48, javaInt: 32, javaString: 0}[p]
	if unsigned || p == javaChar {
		return int64(stored << spare >> spare)
	}
	return int64(stored<<spare) >> spare
}

func modernName(name string) string {
	if rest, ok := strings.CutPrefix(name, "com.oracle.jfr.types."); ok {
		return "jdk.types." + rest
	}
	rest, ok := strings.CutPrefix(name, "com.oracle.jdk.")
	switch {
	case !ok:
		return name
	case rest == "AllocationRequiringGc":
		return "jdk.AllocationRequiringGC"
	case rest == "GCG1MMU":
		return "jdk.G1MMU"
	default:
		return "jdk." + rest
	}
}
