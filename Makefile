VERSION ?= $(shell git describe --tags --always --dirty --abbrev=12 2>/dev/null || echo dev)

.PHONY: site site-dev

# The whole product, in one file.
site:
	@mkdir -p dist
	go run ./site/internal/pack -version $(VERSION) -o dist/index.html

# The same page, compressed faster and less.
site-dev:
	@mkdir -p dist
	go run ./site/internal/pack -quick -o dist/index.html
