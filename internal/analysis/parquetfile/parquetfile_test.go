package parquetfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// exported returns a folder in which a recording is app.parquet.
func exported(t *testing.T, open store.Slots, export protocol.Export) string {
	t.Helper()
	var file bytes.Buffer
	out := bufio.NewWriter(&file)
	folder := t.TempDir()
	err := cmp.Or(Export(t.Context(), open, export, out), out.Flush())
	if err := cmp.Or(err, os.WriteFile(filepath.Join(folder, "app.parquet"), file.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return folder
}

// duckDB returns the rows of a query, without their heading.
func duckDB(t *testing.T, folder, query string) [][]string {
	t.Helper()
	tool, err := exec.LookPath(cmp.Or(os.Getenv("DUCKDB"), "duckdb"))
	if err != nil && os.Getenv("JFRSCOPE_ALL_TOOLS") == "" {
		t.Skip("needs duckdb on the path, or in DUCKDB")
	}
	command := exec.CommandContext(t.Context(), tool, "-csv", "-noheader", "-c", "SET autoinstall_known_extensions = false; "+query)
	command.Dir, command.Stderr = folder, t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	rows, err := csv.NewReader(bytes.NewReader(output)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func sums(rows [][]string) map[string]int64 {
	byKey := map[string]int64{}
	for _, row := range rows {
		byKey[row[0]], _ = strconv.ParseInt(row[1], 10, 64)
	}
	return byKey
}

// withoutLambdas leaves out the frames whose classes the JDK names by their addresses, and the mark that it lacks.
func withoutLambdas(stacks map[string]int64) map[string]int64 {
	lambda, merged := regexp.MustCompile(`[^;]*(\$\$Lambda|LambdaForm\$)[^;]*`), map[string]int64{}
	for stack, count := range stacks {
		merged[lambda.ReplaceAllString(strings.TrimPrefix(stack, "[truncated];"), "")] += count
	}
	return merged
}

var everything = protocol.Export{StackDepth: -1}

func TestDuckDBCountsAsTheJDK(t *testing.T) {
	for _, name := range []string{fixture.Shop25, fixture.Chunks} {
		folder := exported(t, analysistest.Open(t, name), everything)
		want := fixture.Counts(t, name)
		maps.DeleteFunc(want, func(name string, count int64) bool {
			return count == 0 || name == "jdk.Checkpoint" || name == "jdk.Metadata"
		})
		if got := sums(duckDB(t, folder, "SELECT type, count(*) FROM 'app.parquet' GROUP BY 1")); !maps.Equal(got, want) {
			t.Errorf("%s has %v, and the JDK counts %v", name, got, want)
		}
		stacks := sums(duckDB(t, folder,
			"SELECT array_to_string(list_reverse(stack), ';'), count(*) FROM 'app.parquet' WHERE type = 'jdk.ExecutionSample' GROUP BY 1"))
		if want := fixture.Collapsed(t, name, "jdk.ExecutionSample"); !maps.Equal(withoutLambdas(stacks), withoutLambdas(want)) {
			t.Errorf("%s has %d stacks that are not the JDK's %d", name, len(stacks), len(want))
		}
	}
}

func TestFieldsAreTyped(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Sale", "String item", "long cents", "double rate", "boolean paid")
	c.DeclareEvent("app.Other", "String cents")
	c.Event("app.Sale", 0, "é, \"x\"", int64(-1<<62-1), 0.25, true)
	c.Event("app.Other", 0, "many")
	folder := exported(t, store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}, everything)
	got := duckDB(t, folder, "SELECT typeof(app_Sale), app_Sale.*, app_Other.cents, stack FROM 'app.parquet' WHERE type = 'app.Sale'")
	const want = `STRUCT(item VARCHAR, cents BIGINT, rate DOUBLE, paid BOOLEAN)|é, "x"|-4611686018427387905|0.25|true|NULL|NULL`
	if len(got) != 1 || strings.Join(got[0], "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestTheSelectionNarrows(t *testing.T) {
	var want int64
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
		if sample.Start < 2e9 {
			want++
		}
	}
	export := protocol.Export{Events: []string{"jdk.ExecutionSample"}, StackDepth: 2, Selection: protocol.Selection{Range: protocol.Range{To: 2e9}}}
	folder := exported(t, analysistest.Open(t, fixture.Shop25), export)
	if got := sums(duckDB(t, folder, "SELECT max(len(stack)), count(*) FROM 'app.parquet'")); got["2"] != want {
		t.Errorf("got %v, want %d stacks of two frames", got, want)
	}
}

func TestTheManualsQueriesHaveAnswers(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(fixture.Root(t), "docs", "command.md"))
	queries := regexp.MustCompile("(?s)```sql(.*?)```").FindAllSubmatch(manual, -1)
	if err != nil || len(queries) != 3 {
		t.Fatalf("%d queries, %v", len(queries), err)
	}
	folder := exported(t, analysistest.Open(t, fixture.Shop25), everything)
	for _, query := range queries {
		if rows := duckDB(t, folder, string(query[1])); len(rows) == 0 {
			t.Errorf("no rows for %s", query[1])
		}
	}
}
