package origin

import (
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/project"
)

// sampled opens a recording with one sample of each stack, given from its root with spaces between the frames.
func sampled(t *testing.T, packages project.Packages, stacks ...string) (code *Code, first store.StackID) {
	t.Helper()
	chunk := jfrwrite.New()
	chunk.DeclareJava()
	for i, stack := range stacks {
		chunk.Sample(int64(i+1), "worker-1", strings.ReplaceAll(stack, " ", ";"))
	}
	rec := analysistest.OpenBytes(t, store.Options{}, chunk.Bytes())
	rec.Project.Packages = packages
	err := rec.Scan(t.Context(), store.Scope{Types: []string{"jdk.ExecutionSample"}, Stacks: true}, func(b *store.Batch) error {
		first = b.StackAt(b.Rows[0])
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return codeOf(t, rec), first
}

func codeOf(t *testing.T, rec *store.Recording) *Code {
	t.Helper()
	code, err := Of(t.Context(), rec)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func packagesOf(code *Code) string {
	var names []string
	for _, p := range code.Packages {
		names = append(names, p.Name)
	}
	return strings.Join(names, " ")
}

const (
	executor = "java.lang.Thread.run java.util.concurrent.ThreadPoolExecutor.runWorker "
	tomcat   = executor + "org.apache.catalina.core.ApplicationFilterChain.doFilter "
)

func TestTheApplicationItsEntryPointAndItsSite(t *testing.T) {
	for _, c := range []struct {
		name, stack                 string
		packages, entry, site, call string
		kind                        EntryKind
	}{
		{
			"past a filter and a proxy",
			tomcat + "com.example.web.AuthFilter.doFilter org.springframework.web.servlet.DispatcherServlet.doDispatch " +
				"com.example.web.Carts$$SpringCGLIB$$0.show com.example.web.Carts.show com.example.data.Store.find " +
				"org.postgresql.jdbc.PgStatement.execute java.net.Socket.read",
			"com.example", "Carts.show", "Store.find", "PgStatement.execute", Request,
		},
		{
			"a library that the catalogue lacks",
			tomcat + "com.example.Carts.doGet net.unseen.Client.call net.unseen.Wire.read",
			"com.example", "Carts.doGet", "Carts.doGet", "Client.call", Request,
		},
		{
			"a route that is a lambda",
			tomcat + "com.example.App.lambda$routes$0 com.example.Carts.show java.util.HashMap.get",
			"com.example", "Carts.show", "Carts.show", "HashMap.get", Request,
		},
		{
			"a scheduled job",
			executor + "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask.run uk.co.firm.Sweep.run java.io.File.delete",
			"uk.co.firm", "Sweep.run", "Sweep.run", "File.delete", Job,
		},
		{
			"a main class",
			"io.github.someone.Tool.main com.google.gson.Gson.toJson io.github.someone.Adapter.write",
			"io.github.someone", "Tool.main", "Adapter.write", "", Main,
		},
	} {
		code, stack := sampled(t, project.Packages{}, c.stack)
		entry, _ := code.Entry(stack)
		site := code.Site(stack)
		got := []string{packagesOf(code), entry.Short(), code.Place(site.Frame).Short(), code.Place(site.Call).Short(), entry.Kind.String()}
		if want := []string{c.packages, c.entry, c.site, c.call, c.kind.String()}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func TestAKnownLibraryThatRunsByItselfIsTheApplication(t *testing.T) {
	code, _ := sampled(t, project.Packages{}, "java.lang.Thread.run kafka.server.KafkaRequestHandler.run kafka.server.KafkaApis.handle")
	if got := packagesOf(code); got != "kafka" {
		t.Errorf("the application is %q", got)
	}
}

func TestTheProjectFileOverrulesTheGuess(t *testing.T) {
	stack := tomcat + "com.vendor.Portal.doGet com.example.Plugin.render"
	guessed, _ := sampled(t, project.Packages{}, stack)
	corrected, _ := sampled(t, project.Packages{Own: []project.Package{"com.example"}, NotOwn: []project.Package{"com.vendor"}}, stack)
	if packagesOf(guessed) != "com.vendor" || packagesOf(corrected) != "com.example" {
		t.Errorf("the application is %q, and %q once corrected", packagesOf(guessed), packagesOf(corrected))
	}
}

func TestARealServiceIsToldFromItsLibraries(t *testing.T) {
	code := codeOf(t, analysistest.Open(t, fixture.ServicePool)[0])
	for class, want := range map[string]Kind{
		"com.acme.shop.OrdersServlet": Application, "com.zaxxer.hikari.pool.HikariPool": Library,
		"org.apache.catalina.core.StandardWrapperValve": Library, "java.util.HashMap": Runtime, "byte[]": Runtime,
	} {
		if got := code.OwnerOfClass(class); got.Kind != want {
			t.Errorf("%s is %+v", class, got)
		}
	}
}
