//go:build js && wasm

// Package browser connects the viewer to the browser. No other part of the viewer
// calls JavaScript, and no callback blocks: one that waits would stop the page.
package browser

import "github.com/hack-pad/safejs"

// A value is a JavaScript value. An operation that throws gives undefined and sets
// failure, so that code reads straight through and checks once.
type value struct{ js safejs.Value }

// failure is the first error since it was last taken.
var failure error

var window = value{safejs.Global()}

func takeFailure() (err error) {
	err, failure = failure, nil
	return err
}

func note(err error) {
	if failure == nil {
		failure = err
	}
}

func checked(js safejs.Value, err error) value {
	note(err)
	return value{js}
}

func unwrap(args []any) []any {
	for i, arg := range args {
		if v, ok := arg.(value); ok {
			args[i] = v.js
		}
	}
	return args
}

//go:noinline
func (v value) get(name string) value { return checked(v.js.Get(name)) }

//go:noinline
func (v value) set(name string, to any) { note(v.js.Set(name, unwrap([]any{to})[0])) }

//go:noinline
func (v value) call(method string, args ...any) value {
	return checked(v.js.Call(method, unwrap(args)...))
}

//go:noinline
func (v value) invoke(args ...any) value { return checked(v.js.Invoke(unwrap(args)...)) }

//go:noinline
func construct(class string, args ...any) value {
	return checked(window.get(class).js.New(unwrap(args)...))
}

func (v value) absent() bool { return v.js.IsUndefined() || v.js.IsNull() }

func (v value) is(kind safejs.Type) bool { return v.js.Type() == kind }

func (v value) instanceOf(class string) bool {
	is, err := v.js.InstanceOf(window.get(class).js)
	note(err)
	return is
}

// number, text and truth give their zero for a value of another type.
func (v value) number() (n float64) {
	if v.is(safejs.TypeNumber) {
		n, _ = v.js.Float()
	}
	return n
}

func (v value) text() (s string) {
	if v.is(safejs.TypeString) {
		s, _ = v.js.String()
	}
	return s
}

func (v value) truth() bool {
	truthy, _ := v.js.Truthy()
	return truthy
}

// items returns the elements of an array, or of something like one.
func (v value) items() []value {
	if !v.is(safejs.TypeObject) {
		return nil
	}
	items := make([]value, int(v.get("length").number()))
	for i := range items {
		items[i] = checked(v.js.Index(i))
	}
	return items
}

func bytesOf(data []byte) value {
	array := construct("Uint8Array", len(data))
	_, err := safejs.CopyBytesToJS(array.js, data)
	note(err)
	return array
}

// function returns a callback for the life of the page. Missing arguments are undefined.
func function(run func(first, second value) any) safejs.Func {
	f, err := safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		args = append(args, safejs.Undefined(), safejs.Undefined())
		result := run(value{args[0]}, value{args[1]})
		if err := takeFailure(); err != nil {
			logFault(err.Error())
		}
		return unwrap([]any{result})[0]
	})
	note(err)
	return f
}

func listener(run func(value)) safejs.Func {
	return function(func(event, _ value) any {
		run(event)
		return nil
	})
}

// once returns a callback that is released when it has been called.
func once(run func(value)) (f safejs.Func) {
	f = listener(func(result value) {
		f.Release()
		run(result)
	})
	return f
}

// either returns two callbacks, of which one will be called. Both are then released.
func either(done func(result value, ok bool)) (succeed, fail safejs.Func) {
	outcome := func(ok bool) safejs.Func {
		return listener(func(result value) {
			succeed.Release()
			fail.Release()
			done(result, ok)
		})
	}
	succeed, fail = outcome(true), outcome(false)
	return succeed, fail
}

// promise returns a Promise that start settles, now or later.
func promise(start func(settle func(result any, err error))) value {
	executor := function(func(resolve, reject value) any {
		start(func(result any, err error) {
			if err != nil {
				reject.invoke(construct("Error", err.Error()))
			} else {
				resolve.invoke(result)
			}
		})
		return nil
	})
	defer executor.Release()
	return construct("Promise", executor)
}

func logFault(message string) { window.get("console").call("error", message) }
