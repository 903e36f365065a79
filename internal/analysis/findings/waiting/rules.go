// Package waiting has the rules on threads that wait: for locks, pools, files and other services.
package waiting

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "deadlock", Title: "Deadlocks", Scope: rule.Range, Check: deadlock},
	{ID: "lock-contention", Title: "Lock contention", Scope: rule.Threads, Check: lockContention},
	{ID: "virtual-thread-pinning", Title: "Virtual thread pinning", Scope: rule.Threads, Check: virtualThreadPinning},
	{ID: "slow-socket-io", Title: "Slow socket I/O", Scope: rule.Threads, Check: slowSocketIO},
	{ID: "slow-file-io", Title: "Slow file I/O", Scope: rule.Threads, Check: slowFileIO},
	{ID: "thread-churn", Title: "Thread churn", Scope: rule.Range, Check: threadChurn},
}
