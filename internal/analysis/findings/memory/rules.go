// Package memory has the rules on memory that leaks or runs out, in the heap and outside it.
package memory

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "metaspace", Title: "Metaspace", Scope: rule.Range, Check: metaspace},
	{ID: "heap-growth", Title: "Heap growth", Scope: rule.Range, Check: heapGrowth},
}
