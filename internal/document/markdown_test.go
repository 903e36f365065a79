package document

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestMarkdown(t *testing.T) {
	for _, c := range []struct {
		name  string
		block Block
		want  string
	}{
		{"heading", Heading{2, []Span{Badge(protocol.Warning), Code("Shop$Ledger")}}, "### Warning: `Shop$Ledger`\n"},
		{"strong", Paragraph{Strong("Try: "), Text("less")}, "**Try:** less\n"},
		{"markup", Paragraph{Text("<img src=x> [a](b) *c* http://d")}, `\<img src=x\> \[a\](b) \*c\* http\://d` + "\n"},
		{"a link in two spans", Paragraph{Text("http:"), Muted("//d")}, `http\://d` + "\n"},
		{"a new block", Paragraph{Text("    1. one\n\n# two")}, `1\. one  \# two` + "\n"},
		{"a number", Paragraph{Text("1.5 s")}, "1.5 s\n"},
		{"a list in a list", List{{Text("- a")}, {Text("b")}}, "- \\- a\n- b\n"},
		{"backquotes in code", Paragraph{Code("a` <b>"), Code("`")}, "`` a` <b>` ``\n"},
		{"control characters", Paragraph{Text("a\x1b[2J\u202e\xff")}, `a\\u001b\[2J\\u202e` + "\ufffd\n"},
		{"a fence in a block", CodeBlock("a\r\n```\n\tb\a\n"), "````\na\n```\n    b\\u0007\n````\n"},
		{"table", Table{[]Column{{Label: "Name", Code: true}, {Label: "Text"}, {Label: "Count", Numeric: true}}, [][]string{{"a|b", "c|\nd", "1"}}},
			"| Name | Text | Count |\n| --- | --- | ---: |\n| `a\\|b` | c\\| d | 1 |\n"},
	} {
		if got := (Document{[]Block{c.block}}).Markdown(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
