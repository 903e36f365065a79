package javaname

import "strings"

// The methods that the JDK marks with @Hidden, by class. No list means all of its methods.
var hiddenMethods = map[string]string{
	"java.lang.Thread":                  " runWith ",
	"java.lang.ScopedValue":             " runWith ",
	"java.lang.ScopedValue$Carrier":     " runWith ",
	"java.lang.VirtualThread":           " postPinnedEvent yieldContinuation ",
	"java.lang.invoke.Invokers":         " checkVarHandleGenericType ",
	"java.lang.invoke.LambdaForm":       " interpretName interpretWithArguments ",
	"java.lang.invoke.VarForm":          " getMemberName ",
	"java.security.AccessController":    " ensureMaterializedForStackWalk executePrivileged wrapException ",
	"jdk.internal.vm.Continuation":      " enter enter0 yield yield0 ",
	"java.lang.invoke.VarHandleGuards":  "",
	"java.lang.invoke.MethodHandleImpl": " guardWithCatch isCompileConstant loop prepend profileBoolean selectAlternative tableSwitch tryFinally ",

	"java.lang.VirtualThread$VThreadContinuation$1":        " run ",
	"jdk.internal.reflect.CsMethodAccessorAdapter":         " invoke ",
	"jdk.internal.reflect.DirectConstructorHandleAccessor": " invokeImpl ",
	"jdk.internal.reflect.DirectMethodHandleAccessor":      " invokeImpl ",
}

// IsHidden reports whether HotSpot leaves a method out of its stack traces: those of lambdas'
// classes, method handles and the like. Profilers mark none of them, or every method, so it goes
// by the recorded names, and gives all producers the same stacks.
func IsHidden(recordedClass, method string) bool {
	if strings.Contains(recordedClass, "$$Lambda") || hasAddress(recordedClass) {
		return true
	}
	if !strings.HasPrefix(recordedClass, "j") {
		return false
	}
	class := dotted(recordedClass)
	methods, listed := hiddenMethods[class]
	if listed {
		return methods == "" || strings.Contains(methods, " "+method+" ")
	}
	return strings.HasPrefix(class, "java.lang.invoke.") && strings.HasSuffix(class, "$Holder")
}

// hasAddress reports whether a class was defined as a hidden one.
func hasAddress(class string) bool { return withoutHiddenSuffix(class) != class }

// withoutHiddenSuffix cuts off what a hidden class ends in: its address, a hash, or both.
func withoutHiddenSuffix(class string) string {
	for {
		cut := strings.LastIndexAny(class, "/+.")
		tail := class[cut+1:]
		address, hex := strings.CutPrefix(tail, "0x")
		isHash := cut > 0 && class[cut] == '/' && len(tail) > 3 && strings.Trim(tail, digits) == ""
		if cut <= 0 || !isHash && (!hex || strings.Trim(address, digits+"abcdef") != "") {
			return class
		}
		class = class[:cut]
	}
}
