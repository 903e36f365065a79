package origin

import (
	"slices"
	"strings"
)

// Under these, the next segment names the organisation or project.
var umbrellas = strings.Fields(`com.github io.github io.gitlab com.gitlab org.bitbucket net.sf net.sourceforge com.googlecode
	org.apache org.eclipse org.codehaus org.jboss org.glassfish org.openjdk com.google com.sun com.oracle com.ibm com.alibaba com.netflix
	uk.co uk.ac uk.gov uk.org au.com au.gov nz.co jp.co kr.co br.com cn.com za.co in.co il.co tr.com mx.com ar.com tw.com`)

// These publish libraries, and few others name their code after them.
var foundations = strings.Fields("org.apache org.eclipse org.codehaus org.jboss org.glassfish com.sun")

func isFoundations(root string) bool { return slices.Contains(foundations, packageOf(root)) }

var domains = strings.Fields("com org net edu gov mil int info biz dev app tech cloud xyz name pro one")

// rootOf returns the part of a class's package that names its maker: "com.acme" for "com.acme.shop.Cart".
func rootOf(class string) string {
	segments := strings.Split(class, ".")
	segments = segments[:len(segments)-1]
	switch {
	case len(segments) == 0:
		return DefaultPackage
	case len(segments) == 1 || len(segments[0]) > 2 && !slices.Contains(domains, segments[0]):
		return segments[0]
	case len(segments) > 2 && slices.Contains(umbrellas, segments[0]+"."+segments[1]):
		return strings.Join(segments[:3], ".")
	default:
		return strings.Join(segments[:2], ".")
	}
}

func packageOf(class string) string { return class[:max(0, strings.LastIndexByte(class, '.'))] }

// Generators put these into the names of their classes: the JDK, Spring, Guice, Hibernate, Weld, Quarkus, Micronaut and WebLogic.
var generatedMarks = []string{
	"$$Lambda", "$Proxy", "CGLIB", "$$EnhancerBy", "$$FastClassBy", "$HibernateProxy", "$ByteBuddy", "_$$_", "$$$view",
	"_ClientProxy", "_Subclass", "$quarkusrestinvoker$", "_ScheduledInvoker_", "$Definition", "_WLStub", "_WLSkel", "LambdaForm$",
}

func isGenerated(class, method string) bool {
	if strings.HasPrefix(class, "java.lang.invoke.") && strings.HasSuffix(class, "$Holder") {
		return true
	}
	if strings.HasPrefix(method, "access$") || strings.HasSuffix(method, "$default") || strings.HasSuffix(method, "$adapted") {
		return true
	}
	return strings.ContainsAny(class, "$_") && slices.ContainsFunc(generatedMarks, func(mark string) bool { return strings.Contains(class, mark) })
}

// These methods wrap a request on its way to the code that it is meant for.
var passingMethods = strings.Fields(`doFilter doFilterInternal filter intercept interceptCall invoke around aroundInvoke
	preHandle postHandle afterCompletion`)

// passesOn reports whether a method is a filter's or an interceptor's.
func passesOn(class, method string) bool {
	return slices.Contains(passingMethods, method) && !strings.Contains(class, "$") ||
		strings.HasSuffix(class, "Filter") || strings.HasSuffix(class, "Interceptor") || strings.HasSuffix(class, "Aspect")
}

// IsAnonymous reports whether a method's name says nothing of what it does: a lambda's body, or run.
func IsAnonymous(method string) bool {
	return method == "run" || method == "call" || isLambda(method)
}

func isLambda(method string) bool {
	return strings.Contains(method, "lambda$") || strings.HasPrefix(method, "$anonfun$")
}
