package libraries

// Role is what a library does for an application.
type Role uint8

const (
	Unknown        Role = iota
	Runtime             // the JDK
	Language            // the standard libraries of Kotlin, Scala, Groovy, Clojure and JRuby
	Server              // accepts requests and hands them to the application
	Framework           // wires the application together and calls it
	Scheduler           // executors, actors, jobs, and reactive and coroutine dispatch
	Network             // Netty and the like
	Database            // a driver or an embedded database
	ConnectionPool      // lends connections or other pooled objects
	ORM
	Client // HTTP or RPC
	Messaging
	Cache
	Serialisation
	Logging
	Metrics
	Agent
	Compute // Spark, Flink and the like
	Utility
)

// roles holds each role's keyword in catalog.txt and its name for the user.
var roles = [...]struct{ keyword, words string }{
	Unknown:        {"", "library"},
	Runtime:        {"runtime", "runtime"},
	Language:       {"language", "language runtime"},
	Server:         {"server", "server"},
	Framework:      {"framework", "framework"},
	Scheduler:      {"scheduler", "scheduler"},
	Network:        {"network", "network library"},
	Database:       {"database", "database"},
	ConnectionPool: {"pool", "connection pool"},
	ORM:            {"orm", "ORM"},
	Client:         {"client", "HTTP or RPC client"},
	Messaging:      {"messaging", "messaging"},
	Cache:          {"cache", "cache"},
	Serialisation:  {"serialisation", "serialisation"},
	Logging:        {"logging", "logging"},
	Metrics:        {"metrics", "metrics"},
	Agent:          {"agent", "agent"},
	Compute:        {"compute", "data processing"},
	Utility:        {"utility", "utility"},
}

// String names the role in plain words, such as "connection pool".
func (r Role) String() string { return roles[r].words }

func parseRole(keyword string) (Role, bool) {
	for role := Unknown + 1; int(role) < len(roles); role++ {
		if roles[role].keyword == keyword {
			return role, true
		}
	}
	return Unknown, false
}
