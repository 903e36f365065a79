// Package application has the rules on what the application throws, and on how it uses the JDK.
package application

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "small-file-io", Title: "Small file reads and writes", Scope: rule.Threads, Check: smallFileIO},
	{ID: "errors", Title: "Errors", Scope: rule.Threads, Check: errorsThrown},
	{ID: "exceptions", Title: "Exception rate", Scope: rule.Range, Check: exceptions},
	{ID: "process-starts", Title: "Child processes", Scope: rule.Threads, Check: processStarts},
	{ID: "weak-certificates", Title: "Weak or expiring certificates", Scope: rule.Recording, Check: weakCertificates},
}
