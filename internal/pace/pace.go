// Package pace lets long work share a worker's one thread.
//
// A busy worker hears no messages, so work calls [Step] every few
// milliseconds. Other questions run only inside Step: state that questions
// share needs no lock, but must be whole whenever Step is called.
package pace

import "context"

type key struct{}

// With returns a context under which Step and GiveWay call yield. Unless told to give
// way now, it is yield's job to return at once if it did so only a moment ago.
func With(ctx context.Context, yield func(now bool)) context.Context {
	return context.WithValue(ctx, key{}, yield)
}

// Step gives way to other work if it is time to, and returns ctx's error.
func Step(ctx context.Context) error { return step(ctx, false) }

// GiveWay is a Step that lets other work run, however short this turn has been.
func GiveWay(ctx context.Context) error { return step(ctx, true) }

func step(ctx context.Context, now bool) error {
	if yield, ok := ctx.Value(key{}).(func(bool)); ok {
		yield(now)
	}
	return ctx.Err()
}

// Watch returns a context under which each Step and GiveWay also calls stepped.
func Watch(ctx context.Context, stepped func()) context.Context {
	yield, _ := ctx.Value(key{}).(func(bool))
	return With(ctx, func(now bool) {
		stepped()
		if yield != nil {
			yield(now)
		}
	})
}
