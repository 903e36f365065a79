// Package pace lets long work share a worker's one thread.
//
// A busy worker hears no messages, so work calls [Step] every few
// milliseconds. Other questions run only inside Step: state that questions
// share needs no lock, but must be whole whenever Step is called.
package pace

import "context"

type key struct{}

// With returns a context under which Step calls yield. It is yield's job to
// return at once unless enough time has passed since it last gave way.
func With(ctx context.Context, yield func()) context.Context {
	return context.WithValue(ctx, key{}, yield)
}

// Step gives way to other work if it is time to, and returns ctx's error.
func Step(ctx context.Context) error {
	if yield, ok := ctx.Value(key{}).(func()); ok {
		yield()
	}
	return ctx.Err()
}
