package protocol

// RevealSecret asks for what a mark in an earlier answer stands for: see package masking.
type RevealSecret struct {
	Expects[RevealedSecret]
	Number int
}

// RevealedSecret is the only answer that is not masked.
type RevealedSecret struct{ Text string }
