package profile

import (
	"maps"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestMyCodeFoldsEachRunOfOtherFrames(t *testing.T) {
	const server = "java.lang.Thread.run;org.apache.coyote.Processor.service;"
	const spring = "org.springframework.web.servlet.DispatcherServlet.doService;java.lang.reflect.Method.invoke;"
	const pool = "com.acme.Cart.add;com.zaxxer.hikari.pool.HikariPool.getConnection;"
	open := recordingOf(t, map[string]int64{
		server + spring + "com.acme.Cart$$SpringCGLIB$$0.add;" + pool + "java.util.concurrent.SynchronousQueue.poll": 5,
		server + pool + "org.postgresql.Driver.connect;java.net.Socket.connect":                                      3,
		server + "com.acme.Cart.add;java.util.ArrayList.forEach;com.acme.Cart.price;java.lang.Math.pow":              2,
		server + "java.lang.String.hashCode":                                                                         1,
		"[truncated];java.util.HashMap.get":                                                                          1,
	})
	want := map[string]int64{
		"Tomcat;com.acme.Cart.add;HikariCP":                    5,
		"Tomcat;com.acme.Cart.add;HikariCP → PostgreSQL JDBC":  3,
		"Tomcat;com.acme.Cart.add;JDK;com.acme.Cart.price;JDK": 2,
		"Tomcat":          1,
		"[truncated];JDK": 1,
	}
	if got := shown(t, open, protocol.Flame{Spec: protocol.ProfileSpec{MyCode: true}}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCPUByTheFieldOfAnEnclosingEvent(t *testing.T) {
	c := newChunk()
	c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	c.Event("app.Request", 1*time.Second, 1*time.Second, c.Thread("a"), "/cart")
	c.Sample(1.5e9, "a", "A.f")
	c.Sample(1.6e9, "a", "A.f")
	c.Sample(1.5e9, "b", "A.f")
	open, spec := opened(t, c), protocol.ProfileSpec{Group: protocol.ByField, GroupBy: "path@app.Request"}
	if got, want := shown(t, open, protocol.Flame{Spec: spec}), (map[string]int64{"/cart;A.f": 2, "(none);A.f": 1}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	spec.GroupBy = "paht"
	if _, err := Flame(t.Context(), open, protocol.Flame{Spec: spec}); err == nil {
		t.Error("a field that no event has is accepted")
	}
}
