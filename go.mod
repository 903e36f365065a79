module github.com/jfrscope/jfrscope

go 1.26

require (
	github.com/hack-pad/safejs v0.1.0
	github.com/klauspost/compress v1.21.0
)
