package protocol

// Scrub says what to remove from a saved copy.
type Scrub struct {
	Secrets bool // environment, properties, arguments, process lists, user and host names
}
