module github.com/jfrscope/jfrscope

go 1.26
