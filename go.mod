module github.com/jfrscope/jfrscope

go 1.26.0

require (
	github.com/hack-pad/safejs v0.1.0
	github.com/klauspost/compress v1.21.0
)

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/pierrec/lz4/v4 v4.2.0
	golang.org/x/text v0.44.0
)

ignore ./node_modules
