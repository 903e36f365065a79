package javaname

import (
	"slices"
	"strings"
	"testing"
)

func expect(t *testing.T, convert func(string) string, cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if got := convert(in); got != want {
			t.Errorf("%q gives %q, want %q", in, got, want)
		}
	}
}

func TestClass(t *testing.T) {
	expect(t, Class, map[string]string{
		"java/util/HashMap$Node":     "java.util.HashMap$Node",
		"[B":                         "byte[]",
		"[[Ljava/lang/String;":       "java.lang.String[][]",
		"a.b.X$$Lambda$52/172032696": "a.b.X$$Lambda",
		"java.lang.invoke.LambdaForm$MH/665576141":    "java.lang.invoke.LambdaForm$MH",
		"a.b.X$$Lambda$50+0x00007ff1f4020c58/2802655": "a.b.X$$Lambda",
		"a.b.X$$Lambda/0x00007f709c05f218":            "a.b.X$$Lambda",
		"a/b/X$$Lambda$lambda$wrap$2$26300.0x0100dd":  "a.b.X$$Lambda$lambda$wrap$2",
		"jdk/proxy2/$Proxy41":                         "jdk.proxy.$Proxy",
		"a/B$$EnhancerBySpringCGLIB$$9f1c":            "a.B$$EnhancerBySpringCGLIB",
		"a/b/Outer$1":                                 "a.b.Outer$1",
		"a/b/Sha256":                                  "a.b.Sha256",
		"[vdso]":                                      "[vdso]",
	})
}

func TestParameters(t *testing.T) {
	expect(t, Parameters, map[string]string{
		"(I[Ljava/lang/String;J)V": "(int, String[], long)", "()V": "()", "()L;": "", "": "", "(Q)V": "",
	})
}

func TestPool(t *testing.T) {
	expect(t, Pool, map[string]string{
		"http-worker-12": "http-worker-*", "pool-1-thread-3": "pool-*-thread-*", "main": "main",
		"C2 CompilerThread0": "C2 CompilerThread*", "GC Thread#1": "GC Thread#*",
		"job-3f2b8c1e-abcd-4e6f-9a0b-c1d2e3f4a5b6":                   "job-*",
		"orders-DEADBEEF-0000-4000-8000-00000000000A-StreamThread-2": "orders-*-StreamThread-*",
		"qtp1766505436-23-acceptor-0@5a2e4553":                       "qtp*-*-acceptor-*@*",
		"Timer for 0x00007f3a2c01":                                   "Timer for *",
		"facade-1":                                                   "facade-*",
		"decaf2go":                                                   "decaf*go",
	})
}

func TestMethodLeavesOutALibrary(t *testing.T) {
	expect(t, func(class string) string { return Method(class, "run") }, map[string]string{
		"libjvm.so": "run", "libc.so.6": "run", "": "run", "vdso": "run", "a/so/B": "a.so.B.run",
	})
}

func TestIsPlatform(t *testing.T) {
	for class, want := range map[string]bool{
		"java/util/HashMap": true, "javax.net.ssl.SSLEngine": true, "com/sun/crypto/provider/AESCrypt": true, "com.sun.xml.internal.ws.Stub": true,
		"org/xml/sax/InputSource": true, "javax/servlet/http/HttpServlet": false, "javax.faces.webapp.FacesServlet": false,
		"com/sun/faces/lifecycle/Phase": false, "com.sun.jna.Native": false, "javafx.Main": false, "sunny/Day": false,
	} {
		if IsPlatform(class) != want {
			t.Errorf("IsPlatform(%q) is not %v", class, want)
		}
	}
}

func TestShorter(t *testing.T) {
	if got := Shorter("java.util.HashMap.put"); !slices.Equal(got, []string{"java.util.HashMap.put", "HashMap.put", "put"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzNames(f *testing.F) {
	f.Add("[La.b.X$$Lambda/0x1;")
	f.Add("(I[Ljava/lang/String;)V")
	f.Fuzz(func(t *testing.T, name string) {
		_, _, _, _ = Method(name, name), Package(name), Parameters(name), Pool(name)
		if forms := Shorter(name); forms[0] != name {
			t.Errorf("the first form of %q is %q", name, forms[0])
		}
	})
}

func TestIsHidden(t *testing.T) {
	for name, want := range map[string]bool{
		"Shop$$Lambda.0x000000004a042000 run":               true,
		"a.b.X$$Lambda$52/172032696 apply":                  true,
		"java.lang.invoke.LambdaForm$MH/665576141 invoke":   true,
		"java/lang/invoke/DirectMethodHandle$Holder invoke": true,
		"java/lang/Thread runWith":                          true,
		"java/lang/Thread run":                              false,
		"java/lang/invoke/LambdaForm$Name replaceName":      false,
		"Shop lambda$main$0":                                false,
		"libc.so.6 clone3":                                  false,
	} {
		class, method, _ := strings.Cut(name, " ")
		if got := IsHidden(class, method); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
