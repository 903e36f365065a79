package protocol

// ProfileThreads asks which threads a profile's weight comes from, so that the user can pick some.
type ProfileThreads struct {
	Expects[ProfileThreadList]
	Spec      ProfileSpec // its selected threads and its shaping are ignored
	Search    string      // a part of a name
	WholePool string      // the pool of which all threads are wanted
}

// ProfileThreadList has the heaviest pools, heaviest first.
type ProfileThreadList struct {
	Unit  Unit
	Total int64
	Pools []ProfilePool
}

// A ProfilePool is the threads whose names differ only in their numbers.
type ProfilePool struct {
	Name    string
	Weight  int64
	Count   int
	Threads []ProfileThread // the heaviest few
}

// A ProfileThread is a thread's part in a profile.
type ProfileThread struct {
	ID     ThreadID
	Name   string
	Weight int64
}
