package threadtime

import "slices"

// EventTypes returns the types of the waits and samples that become slices.
func EventTypes() []string { return slices.Clone(eventTypes) }
