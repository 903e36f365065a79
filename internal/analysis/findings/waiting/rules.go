// Package waiting has the rules on threads that wait: for locks, pools, files and other services.
// They all read the same account of the threads' time, so they never take an idle thread for a waiting one.
package waiting

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "deadlock", Title: "Deadlocks", Scope: rule.Range, Check: deadlock},
	{ID: "stuck-threads", Title: "Threads that are stuck", Scope: rule.Threads, Check: stuckThreads},
	{ID: "pool-exhausted", Title: "Exhausted pools of connections or permits", Scope: rule.Threads, Check: poolExhausted},
	{ID: "lock-contention", Title: "Lock contention", Scope: rule.Threads, Check: lockContention},
	{ID: "virtual-thread-pinning", Title: "Virtual thread pinning", Scope: rule.Threads, Check: virtualThreadPinning},
	{ID: "blocked-event-loop", Title: "Blocking calls on an event loop", Scope: rule.Threads, Check: blockedEventLoop},
	{ID: "blocked-common-pool", Title: "Blocking calls in the common pool", Scope: rule.Threads, Check: blockedCommonPool},
	{ID: "round-trips", Title: "Many short round trips", Scope: rule.Threads, Check: roundTrips},
	{ID: "slow-socket-io", Title: "Waiting for another service", Scope: rule.Threads, Check: slowSocketIO},
	{ID: "slow-file-io", Title: "Slow file I/O", Scope: rule.Threads, Check: slowFileIO},
	{ID: "long-waits", Title: "Sleeps and other waits inside work", Scope: rule.Threads, Check: longWaits},
	{ID: "workers-busy", Title: "Thread pools without a free worker", Scope: rule.Range, Check: workersBusy},
	{ID: "lone-task", Title: "One task while its pool idles", Scope: rule.Range, Check: loneTask},
	{ID: "thread-growth", Title: "Threads that only grow", Scope: rule.Range, Check: threadGrowth},
	{ID: "thread-churn", Title: "Thread churn", Scope: rule.Range, Check: threadChurn},
}
