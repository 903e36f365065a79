// Package viewer is the page: it turns answers into pixels, and input into questions.
// It is part of the jfrscope program, not an API. README.md says how to add a view.
package viewer

import (
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/events"
	"github.com/jfrscope/jfrscope/viewer/internal/jvm"
	"github.com/jfrscope/jfrscope/viewer/internal/overview"
	"github.com/jfrscope/jfrscope/viewer/internal/profile"
	"github.com/jfrscope/jfrscope/viewer/internal/savecopy"
	"github.com/jfrscope/jfrscope/viewer/internal/threads"
)

// views lists the views in the order of the navigation. A recording opens on the
// first that has data.
func views() []app.Entry {
	return []app.Entry{
		// overview
		overview.Entry,

		// profile
		profile.Entry,

		// threads
		threads.Entry,

		// events
		events.Entry,

		// memory, leaks, io, locks, exceptions, vm, environment
		jvm.Memory, jvm.Leaks, jvm.IO, jvm.Locks, jvm.Exceptions, jvm.VM, jvm.Environment,

		// changes
		jvm.Changes,

		// without a place in the navigation
		savecopy.Entry,
	}
}
