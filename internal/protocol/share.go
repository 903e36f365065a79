package protocol

// Scrub says what to remove from a saved copy.
type Scrub struct {
	Secrets           bool // environment, properties, arguments, process lists, user and host names
	Paths             bool
	Addresses         bool // IP addresses, URLs and e-mail addresses
	ExceptionMessages bool
	ThreadDumps       bool
	Patterns          []string // text in any case, where * stands for any run of characters but spaces
}

// A Sensitive is a kind of text that a Scrub can remove.
type Sensitive uint8

// The kinds. Those up to SensitivePasswords make up Scrub.Secrets.
const (
	SensitiveEnvironment Sensitive = iota
	SensitiveProperties
	SensitiveArguments
	SensitiveProcesses
	SensitiveNames
	SensitivePasswords // wherever else they turn up
	SensitivePaths
	SensitiveAddresses
	SensitiveMessages
	SensitiveDumps
	SensitivePatterns
	SensitiveKinds // how many there are
)

// Title names a kind, as it stands within a sentence.
func (kind Sensitive) Title() string {
	return [...]string{
		SensitiveEnvironment: "environment variables",
		SensitiveProperties:  "system and security properties",
		SensitiveArguments:   "JVM and program arguments",
		SensitiveProcesses:   "processes",
		SensitiveNames:       "user and host names",
		SensitivePasswords:   "passwords in other text",
		SensitivePaths:       "file paths",
		SensitiveAddresses:   "IP addresses, URLs and e-mail",
		SensitiveMessages:    "exception messages",
		SensitiveDumps:       "thread dumps",
		SensitivePatterns:    "your own text",
	}[kind]
}

// Removes reports whether s takes a kind of text out.
func (s *Scrub) Removes(kind Sensitive) bool {
	switch kind {
	case SensitivePaths:
		return s.Paths
	case SensitiveAddresses:
		return s.Addresses
	case SensitiveMessages:
		return s.ExceptionMessages
	case SensitiveDumps:
		return s.ThreadDumps
	case SensitivePatterns:
		return len(s.Patterns) > 0
	default:
		return s.Secrets
	}
}

// PreviewCopy asks what the export "jfr" would write.
type PreviewCopy struct {
	Expects[CopyPreview]
	Selection Selection
	Events    []string
	Scrub     Scrub
}

// CopyPreview describes a copy that was made and thrown away.
type CopyPreview struct {
	Events, Bytes int64
	Found         []Texts // by Sensitive, whether removed or not
	Remaining     []Texts // by field: text in the copy that is neither code nor the JVM's own words
	// InTypes has the names and descriptions of event types that match a pattern. They stay.
	InTypes []string
}

// Texts sums up some strings.
type Texts struct {
	Where    string // "shop.Order endpoint"
	Distinct int
	More     bool // counting stopped at Distinct
	Examples []string
}
