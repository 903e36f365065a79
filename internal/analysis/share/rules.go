package share

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// describesJVM reports whether a type says what the JVM is and how it records.
// Such events are written when a chunk starts or ends, and a copy of a few
// seconds in between would be hard to read without them.
func describesJVM(name string) bool {
	name, isJDKs := strings.CutPrefix(name, "jdk.")
	switch name {
	case "JVMInformation", "OSInformation", "CPUInformation", "VirtualizationInformation", "ActiveSetting", "ActiveRecording":
		return isJDKs
	}
	return isJDKs && (strings.HasPrefix(name, "Initial") || strings.HasSuffix(name, "Configuration") || strings.HasSuffix(name, "Flag"))
}

// A dropped type is one whose events are left out whole.
type dropped struct {
	name    string
	kind    protocol.Sensitive
	example string // the field that the preview shows, which is not the secret one
}

var droppedTypes = []dropped{
	{"jdk.InitialEnvironmentVariable", protocol.SensitiveEnvironment, "key"},
	{"jdk.InitialSystemProperty", protocol.SensitiveProperties, "key"},
	{"jdk.InitialSecurityProperty", protocol.SensitiveProperties, "key"},
	{"jdk.SecurityPropertyModification", protocol.SensitiveProperties, "key"},
	{"jdk.SystemProcess", protocol.SensitiveProcesses, "commandLine"},
	{"jdk.ProcessStart", protocol.SensitiveProcesses, "command"},
	{"profiler.ProcessSample", protocol.SensitiveProcesses, "name"},
	{"jdk.ThreadDump", protocol.SensitiveDumps, "result"},
}

func droppedType(name string) *dropped {
	for i := range droppedTypes {
		if droppedTypes[i].name == name {
			return &droppedTypes[i]
		}
	}
	return nil
}

// A role is what a string field holds.
type role uint8

const (
	freeText role = iota
	// Only the user's own patterns touch code and the JVM's own words, so that
	// a user named "shop" does not change the profiles.
	fixedWords
	version // free text in which 11.0.9.1 is no address
	argument
	hostName
	userName
	certificate
	path
	address
	message
)

var roles = map[string]role{
	"java.lang.Class name":           fixedWords,
	"jdk.types.Method name":          fixedWords,
	"jdk.types.Method descriptor":    fixedWords,
	"jdk.types.Package name":         fixedWords,
	"jdk.types.Module name":          fixedWords,
	"jdk.types.Module version":       fixedWords,
	"jdk.types.OldObjectField name":  fixedWords,
	"jdk.types.CalleeMethod type":    fixedWords,
	"jdk.types.CalleeMethod name":    fixedWords,
	"jdk.ActiveSetting name":         fixedWords,
	"jdk.JVMInformation jvmName":     fixedWords,
	"jdk.JVMInformation jvmVersion":  version,
	"jdk.OSInformation osVersion":    version,
	"jdk.CPUInformation description": version,

	"jdk.JVMInformation jvmArguments":  argument,
	"jdk.JVMInformation jvmFlags":      argument,
	"jdk.JVMInformation javaArguments": argument,
	"jdk.JavaAgent options":            argument,
	"jdk.NativeAgent options":          argument,
	"jdk.StringFlag value":             argument,
	"jdk.StringFlagChanged oldValue":   argument,
	"jdk.StringFlagChanged newValue":   argument,

	"jdk.SocketRead address":  address,
	"jdk.SocketWrite address": address,

	"jdk.FileRead path":                  path,
	"jdk.FileWrite path":                 path,
	"jdk.FileForce path":                 path,
	"jdk.NativeLibrary name":             path,
	"jdk.NativeLibraryLoad name":         path,
	"jdk.NativeLibraryUnload name":       path,
	"jdk.JavaAgent name":                 path,
	"jdk.NativeAgent path":               path,
	"jdk.NativeAgent name":               path,
	"jdk.ActiveRecording destination":    path,
	"jdk.HeapDump destination":           path,
	"jdk.FinalizerStatistics codeSource": path,

	"jdk.X509Certificate subject":      certificate,
	"jdk.X509Certificate issuer":       certificate,
	"jdk.X509Certificate serialNumber": certificate,

	"jdk.JavaExceptionThrow message":  message,
	"jdk.JavaErrorThrow message":      message,
	"datadog.ExceptionSample message": message,
}

// rolesByName is for the fields of any type, whoever declares it. The names are in lower case.
var rolesByName = map[string]role{
	"exceptionmessage": message, "errormessage": message,
	"commandline": argument, "cmdline": argument,
	"host": hostName, "hostname": hostName, "peerhost": hostName, "remotehost": hostName, "machinename": hostName,
	"username": userName,
}

func roleOf(owner *parser.Type, field *parser.Field) role {
	if known, ok := roles[owner.ModernName+" "+field.Name]; ok {
		return known
	}
	if known, ok := rolesByName[strings.ToLower(field.Name)]; ok {
		return known
	}
	name, isJDKs := strings.CutPrefix(owner.ModernName, "jdk.")
	isEnum := field.Type.ModernName != "jdk.types.Symbol" && field.Type.ModernName != "java.lang.String"
	isBuiltInName := field.Name == "name" && (strings.Contains(name, "Flag") || strings.Contains(name, "Phase"))
	if isJDKs && (isEnum || isBuiltInName) {
		return fixedWords
	}
	return freeText
}
