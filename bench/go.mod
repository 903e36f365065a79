module github.com/jfrscope/jfrscope/bench

go 1.26.0

require (
	github.com/chromedp/cdproto v0.161.4
	github.com/chromedp/chromedp v0.24.8
	github.com/grafana/jfr-parser v0.9.3
	github.com/hack-pad/safejs v0.1.0
	github.com/jfrscope/jfrscope v0.0.0
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/pierrec/lz4/v4 v4.2.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/jfrscope/jfrscope => ../
