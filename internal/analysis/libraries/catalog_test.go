package libraries

import (
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	for class, want := range map[string]Library{
		"java.util.HashMap$Node":                                  {"JDK", Runtime},
		"com.zaxxer.hikari.pool.HikariPool":                       {"HikariCP", ConnectionPool},
		"org.apache.tomcat.util.net.NioEndpoint$Poller":           {"Tomcat", Server},
		"org.apache.tomcat.jdbc.pool.ConnectionPool":              {"Tomcat JDBC pool", ConnectionPool},
		"io.grpc.stub.ServerCalls$UnaryServerCallHandler":         {"gRPC", Server},
		"io.grpc.stub.ClientCalls":                                {"gRPC", Client},
		"io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoop":  {"Netty", Network},
		"org.apache.flink.shaded.netty4.io.netty.buffer.ByteBuf":  {"Netty", Network},
		"com.acme.shaded.jackson.databind.ObjectMapper":           {"Jackson", Serialisation},
		"acme.com.google.gson.Gson":                               {"Gson", Serialisation},
		"org.sparkproject.jetty.server.Server":                    {"Jetty", Server},
		"io.prometheus.jmx.shaded.io.prometheus.client.Collector": {"Prometheus JMX exporter", Agent},
		"com.sun.org.apache.xerces.internal.parsers.XMLParser":    {"JDK", Runtime},
		"javafoo.Main":                 {},
		"com.zaxxer.hikariish.Pool":    {},
		"com.acme.kafka.OrderListener": {},
		"com.acme.jackson.MoneyModule": {},
		"com.acme.vendor.java.Invoice": {},
		"Main":                         {},
		"":                             {},
	} {
		got, found := Default().Lookup(class)
		if got != want || found != (want != Library{}) {
			t.Errorf("%q belongs to %v (%t), want %v", class, got, found, want)
		}
	}
}

func TestUnshade(t *testing.T) {
	for class, want := range map[string]string{
		"org.apache.flink.shaded.netty4.io.netty.buffer.ByteBuf": "io.netty.buffer.ByteBuf",
		"com.acme.shaded.jackson.databind.ObjectMapper":          "com.fasterxml.jackson.databind.ObjectMapper",
		"com.acme.shaded.billing.Invoice":                        "com.acme.shaded.billing.Invoice",
	} {
		got := Default().Unshade(class)
		if got != want {
			t.Errorf("%s was %s, want %s", class, got, want)
		}
	}
}

func FuzzLookup(f *testing.F) {
	f.Add("com.acme.shaded.netty4.io.netty.Channel$1")
	f.Fuzz(func(t *testing.T, class string) {
		library, found := Default().Lookup(class)
		if found != (library.Name != "" && library.Role != Unknown) {
			t.Errorf("%q belongs to %v (%t)", class, library, found)
		}
	})
}

func TestParseNamesTheBadLine(t *testing.T) {
	for text, want := range map[string]string{
		"[sever]":                    "line 1: [sever] is not a role",
		"A: a":                       "under a role",
		"[cache]\nA":                 "line 2",
		"[cache]\nA: a.":             "not a package",
		"[cache]\nA: a\n[orm]\nB: a": "line 4: a belongs to A already",
	} {
		_, err := parse(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
