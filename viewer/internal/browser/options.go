//go:build js && wasm

package browser

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/hack-pad/safejs"
)

// options reads the options of a call to window.jfrscope. One of the wrong type or
// with an unknown name is an error: ignoring it would give a wrong result in silence.
type options struct {
	object value
	known  []string
	inner  []*options
	err    error
}

func readOptions(object value) *options {
	o := &options{object: construct("Object")}
	o.require(object.absent() || object.is(safejs.TypeObject), "Options must be given as an object.")
	if o.err == nil && !object.absent() {
		o.object = object
	}
	return o
}

func (o *options) require(holds bool, message string) {
	if !holds && o.err == nil {
		o.err = errors.New(message)
	}
}

// take returns an option, which is absent or of a type.
func (o *options) take(name string, kind safejs.Type, described string) value {
	o.known = append(o.known, name)
	option := o.object.get(name)
	o.require(option.absent() || option.is(kind), `The option "`+name+`" must be `+described+".")
	return option
}

func (o *options) text(name string) string { return o.take(name, safejs.TypeString, "a string").text() }

func (o *options) flag(name string) bool {
	return o.take(name, safejs.TypeBoolean, "true or false").truth()
}

func (o *options) number(name string, otherwise float64) float64 {
	option := o.take(name, safejs.TypeNumber, "a number")
	if option.absent() {
		return otherwise
	}
	o.require(!math.IsNaN(option.number()), `The option "`+name+`" must be a number.`)
	return option.number()
}

// texts reads an array of strings, or one string.
func (o *options) texts(name string) (texts []string) {
	if o.object.get(name).is(safejs.TypeString) {
		return []string{o.text(name)}
	}
	const described = "an array of strings"
	list := o.take(name, safejs.TypeObject, described)
	valid := list.absent() || window.get("Array").call("isArray", list).truth()
	for _, item := range list.items() {
		valid, texts = valid && item.is(safejs.TypeString), append(texts, item.text())
	}
	o.require(valid, `The option "`+name+`" must be `+described+".")
	return texts
}

func (o *options) nested(name string) *options {
	inner := readOptions(o.take(name, safejs.TypeObject, "an object"))
	o.inner = append(o.inner, inner)
	return inner
}

// finish returns the first error, once all known options have been read.
func (o *options) finish() error {
	for _, key := range window.get("Object").call("keys", o.object).items() {
		o.require(slices.Contains(o.known, key.text()), `There is no option "`+key.text()+`". The options are: `+strings.Join(o.known, ", ")+".")
	}
	for _, inner := range o.inner {
		if o.err == nil {
			o.err = inner.finish()
		}
	}
	return o.err
}
