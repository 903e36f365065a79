package protocol

// FoldStack asks which frames of a stack trace are the application's, and what the others are.
type FoldStack struct {
	Expects[FoldedStack]
	Classes []string // as they were recorded, innermost first
}

// FoldedStack has the runs of frames that are not the application's, innermost first.
type FoldedStack struct{ Runs []FrameRun }

// A FrameRun is the frames from First up to End.
type FrameRun struct {
	First, End int
	Name       string // of its library
}

// CodePackages asks what was taken for the application's code.
type CodePackages struct{ Expects[CodePackageList] }

// CodePackageList has the application's packages, and then those that it might also own.
type CodePackageList struct{ Packages []CodePackage }

// A CodePackage is the root of some packages.
type CodePackage struct {
	Name     string
	Own      bool
	Declared bool   // by the project file
	Fixed    bool   // it has no name by which to declare it
	Reason   string // why it is taken for what it is
}
