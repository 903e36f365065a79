package javaname

import "strings"

// Pool returns a thread's name with "*" for each number, UUID or hash: "http-worker-*".
func Pool(thread string) string {
	if !strings.ContainsAny(thread, digits) {
		return thread
	}
	var pool strings.Builder
	at := 0
	// The digit of "C2 CompilerThread" or "G1 Conc" is part of a word.
	if len(thread) > 2 && !isDigit(thread[0]) && thread[2] == ' ' {
		pool.WriteString(thread[:2])
		at = 2
	}
	for at < len(thread) {
		length := 0
		if at == 0 || !isLetter(thread[at-1]) {
			length = leadingID(thread[at:])
		}
		if length == 0 {
			length = leading(thread[at:], isDigit)
		}
		if length == 0 {
			pool.WriteByte(thread[at])
			at++
			continue
		}
		pool.WriteByte('*')
		at += length
	}
	return pool.String()
}

// leadingID returns the length of the UUID or hexadecimal hash that text starts with, or zero.
func leadingID(text string) int {
	const shortestHash = 6 // Object.toString drops leading zeros
	if length := leadingUUID(text); length > 0 {
		return length
	}
	prefix := len(text) - len(strings.TrimPrefix(text, "0x"))
	length := prefix + leading(text[prefix:], isHex)
	endsWord := length == len(text) || !isLetter(text[length])
	if length >= shortestHash && endsWord && strings.ContainsAny(text[:length], digits) {
		return length
	}
	return 0
}

func leadingUUID(text string) int {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(text) < len(shape) {
		return 0
	}
	for i := range len(shape) {
		if shape[i] == '-' && text[i] != '-' || shape[i] == 'x' && !isHex(text[i]) {
			return 0
		}
	}
	return len(shape)
}

func leading(text string, fits func(byte) bool) (length int) {
	for length < len(text) && fits(text[length]) {
		length++
	}
	return length
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }
func isHex(c byte) bool    { return isDigit(c) || c >= 'a' && c <= 'f' || c >= 'A' && c <= 'F' }
