package ruletest

import (
	"time"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// JVM writes what a JVM says of itself.
func JVM(c *jfrwrite.Chunk, version string, age time.Duration, arguments string) {
	c.DeclareEvent("jdk.JVMInformation", "String jvmName", "String jvmVersion", "String jvmArguments", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)")
	c.Event("jdk.JVMInformation", 0, "OpenJDK", "OpenJDK 64-Bit Server VM for linux-amd64 JRE ("+version+")", arguments, c.Start.Add(-age).UnixMilli())
}

// Collection writes a collection that is one pause, and returns its id.
func Collection(c *jfrwrite.Chunk, name, cause string, at, pause protocol.Nanos) (id int64) {
	id = at / int64(time.Millisecond)
	c.DeclareEvent("jdk.GarbageCollection", jfrwrite.Duration, "int gcId", "String name", "String cause",
		"long sumOfPauses @Timespan(TICKS)", "long longestPause @Timespan(TICKS)")
	c.DeclareEvent("jdk.GCPhasePause", jfrwrite.Duration)
	c.Event("jdk.GarbageCollection", at, pause, id, name, cause, pause, pause)
	c.Event("jdk.GCPhasePause", at, pause)
	return id
}

// Every calls write for each multiple of a period within the chunk's minute, with its number and its time.
func Every(period protocol.Nanos, write func(i int64, at protocol.Nanos)) {
	for i := int64(0); i*period < int64(time.Minute); i++ {
		write(i, i*period)
	}
}
