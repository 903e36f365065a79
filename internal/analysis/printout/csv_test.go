package printout_test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func BenchmarkWideCSV(b *testing.B) {
	c := jfrwrite.New()
	var fields []string
	for i := range 100 {
		fields = append(fields, fmt.Sprint("long n", i), fmt.Sprint("String s", i))
	}
	c.DeclareEvent("app.Wide", fields...)
	for row := range 5000 {
		values := []any{row}
		for i := range 100 {
			values = append(values, (row*7919+i*104729)%100_000, fmt.Sprint("v", (row+i)%1000))
		}
		c.Event("app.Wide", values...)
	}
	open := store.Slots{analysistest.OpenBytes(b, store.Options{}, c.Bytes())}
	write := func(to io.Writer) {
		out := bufio.NewWriter(to)
		if err := printout.CSV(b.Context(), open, protocol.Export{Events: []string{"app.Wide"}}, out); err != nil || out.Flush() != nil {
			b.Fatal(err)
		}
	}
	var text strings.Builder
	write(&text)
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		write(io.Discard)
	}
}
