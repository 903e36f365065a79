package filter

import (
	"regexp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A test decides about one row of the batch that it was made for.
type test func(row int32) bool

func never(int32) bool { return false }

// A comparison holds one path against one value, and remembers its verdicts.
type comparison struct {
	path    *Path
	op      string
	value   token
	pattern *regexp.Regexp

	domain   any
	verdicts []verdict // by code
	inStack  func(store.StackID) bool
}

// accepts holds, for each operator, whether less, equal and greater pass.
var accepts = map[string][3]bool{
	"=": {false, true, false}, "===": {false, true, false},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

func (c *comparison) isEquality() bool    { return c.op == "=" || c.op == "===" }
func (c *comparison) looksIntoText() bool { return c.op == "~" || c.op == "=~" }

// number reads the value as one of the field's. A boolean is 0 or 1.
func (c *comparison) number(field *Field) (number, bool) {
	if field.Kind != protocol.Bool {
		return parseNumber(c.value.text, field.Unit, &c.path.rec.Info)
	} else if strings.EqualFold(c.value.text, "true") {
		return numberOf(1), true
	}
	return number{}, strings.EqualFold(c.value.text, "false")
}

// misfit says why the comparison makes no sense for a field, or is empty.
func (c *comparison) misfit(field *Field) string {
	switch {
	case c.value.isMissing():
	case field.Kind == protocol.Text:
		if !c.isEquality() && !c.looksIntoText() && c.value.kind != stringToken {
			return field.Name + " is text. Compare it with = or ~, or put quotes around the value."
		}
	case field.Kind == protocol.Bool:
		if _, ok := c.number(field); !ok || !c.isEquality() {
			return field.Name + " is either = true or = false."
		}
	case c.looksIntoText():
		return field.Name + " is a number, and this comparison looks into text. Use = < or >."
	default:
		if _, ok := c.number(field); !ok {
			_, expected := scalesOf(field.Unit)
			return field.Name + " needs " + expected + "."
		}
	}
	return ""
}

// bind takes a field that the batch lacks for a missing one.
func (c *comparison) bind(b *store.Batch) (test, error) {
	field := c.path.In(b.Type)
	if field == nil {
		matches := c.value.isMissing()
		return func(int32) bool { return matches }, nil
	} else if c.misfit(field) != "" {
		return never, nil
	}
	r, err := c.path.Bind(b)
	switch {
	case err != nil:
		return nil, err
	case r.IsStack() && c.looksIntoText(), r.IsAnyFrame() && !c.value.isMissing():
		if c.inStack == nil {
			c.inStack = anyFrame(&c.path.rec.Stacks, c.frameTest(field))
		}
		return func(row int32) bool { return c.inStack(b.Stack[row]) }, nil
	case r.Code != nil:
		return c.bindCodes(r), nil
	case c.value.isMissing():
		return func(row int32) bool { return r.At(row).Kind == protocol.Missing }, nil
	}
	n, _ := c.number(field)
	numbers, kind, accepted := r.Numbers, r.Kind, accepts[c.op]
	return func(row int32) bool {
		value := numbers[row]
		return (value != store.MissingInt || r.At(row).Kind != protocol.Missing) && accepted[1+n.compare(kind, value)]
	}, nil
}

func (c *comparison) frameTest(field *Field) func(store.Method) bool {
	passes, part := c.valueTest(field), field.part
	return func(m store.Method) bool {
		if part.ofAny == nil {
			return passes(protocol.TextValue(MethodName(m)))
		}
		name := part.ofAny(m)
		if !part.skip(m) && passes(protocol.TextValue(name)) {
			return true
		}
		exact, differs := withAddress(name, m)
		return differs && c.isEquality() && passes(protocol.TextValue(exact))
	}
}

func (c *comparison) bindCodes(r *Reader) test {
	if c.domain != r.Domain {
		c.domain, c.verdicts = r.Domain, c.verdicts[:0]
	}
	passes := c.valueTest(r.Field)
	return func(row int32) bool {
		code := r.Code(row)
		known := entry(&c.verdicts, code)
		if *known == undecided {
			*known = verdictOf(passes(r.Value(code)))
		}
		return *known == yes
	}
}

func (c *comparison) valueTest(field *Field) func(protocol.Value) bool {
	wantsMissing, textPasses := c.value.isMissing(), c.textTest(field)
	n, _ := c.number(field)
	return func(v protocol.Value) bool {
		switch {
		case wantsMissing || v.Kind == protocol.Missing:
			return wantsMissing == (v.Kind == protocol.Missing)
		case v.Kind == protocol.Text:
			return textPasses(v.Text)
		default:
			return accepts[c.op][1+n.compare(v.Kind, int64(v.Bits))]
		}
	}
}

func (c *comparison) textTest(field *Field) func(string) bool {
	want := c.value.text
	if !field.method || c.op == "=~" {
		return c.textTestFor(field, want)
	}
	exact := c.op == "==="
	if !exact {
		want = asMethodName(want)
	}
	passes := c.textTestFor(field, want)
	return func(name string) bool {
		if !exact {
			name = methodSeparators.Replace(name) // C++ frames have them too
		}
		return passes(name) || c.op == "=" && passes(BareMethod(name))
	}
}

func (c *comparison) textTestFor(field *Field, want string) func(string) bool {
	switch {
	case c.op == "~":
		return containing(want)
	case c.op == "=~":
		return c.pattern.MatchString
	case c.op == "=" && !field.pool: // the star in a pool's name is itself
		return equalling(want)
	default:
		accepted := accepts[c.op]
		return func(text string) bool { return accepted[1+strings.Compare(text, want)] }
	}
}
