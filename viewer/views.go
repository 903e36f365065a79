// Package viewer is the page: it turns answers into pixels, and input into questions.
// README.md says how to add a view.
//
// It is internal to the jfrscope program: its API may change at any time.
package viewer

import (
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/events"
	"github.com/jfrscope/jfrscope/viewer/internal/jvm"
	"github.com/jfrscope/jfrscope/viewer/internal/overview"
	"github.com/jfrscope/jfrscope/viewer/internal/profile"
	"github.com/jfrscope/jfrscope/viewer/internal/requests"
	"github.com/jfrscope/jfrscope/viewer/internal/savecopy"
	"github.com/jfrscope/jfrscope/viewer/internal/sourceview"
	"github.com/jfrscope/jfrscope/viewer/internal/threads"
)

// views lists the views in the order of the navigation. A recording opens on the
// first that has data.
func views() []app.Entry {
	return []app.Entry{
		overview.Entry,

		requests.Entry,

		profile.Entry,

		threads.Entry,

		events.Entry,

		sourceview.Entry,

		jvm.Memory, jvm.Leaks, jvm.IO, jvm.Locks, jvm.Exceptions, jvm.VM, jvm.Environment,

		jvm.Changes,

		// without a place in the navigation
		savecopy.Entry, savecopy.ReportEntry,
	}
}
