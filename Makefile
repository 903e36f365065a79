VERSION ?= $(shell git describe --tags --always --dirty --abbrev=12 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
MODULES := . $(patsubst %/go.mod,%,$(wildcard */go.mod))
WASM := GOOS=js GOARCH=wasm

.PHONY: site site-dev test test-race test-32 bench lint dist clean

# The whole product, in one file.
site:
	@mkdir -p dist
	go run ./site/internal/pack -version $(VERSION) -o dist/index.html

# The same page, compressed faster and less.
site-dev:
	@mkdir -p dist
	go run ./site/internal/pack -quick -o dist/index.html

# Every test, those in the browser too. PAGE=file tests a page that is already built.
test:
	go test ./...
	cd apicheck && go test -count=1 ./...
	cd bench && go test ./...
	browser=$$(scripts/find-browser) && cd e2e && CHROMIUM="$$browser" PAGE="$(abspath $(PAGE))" go test -count=1 -timeout 20m ./...

# The native tests again, without those that run the JDK or read the corpus. Needs a C compiler.
test-race:
	go test -race -short -timeout 20m ./...

# The public packages, where an int has 32 bits. An x86-64 Linux machine can also run their tests so.
test-32:
	GOOS=linux GOARCH=arm go vet ./parser/...
	[ "$$(go env GOOS)/$$(go env GOARCH)" != linux/amd64 ] || GOARCH=386 go test -short ./parser/...

# Measures the page beside its peers: docs/performance.md. Needs npm, and JDK25 set to the home of a JDK 25.
# BENCH holds flags, such as BENCH='-rows open,memory -runs 9'; -help lists them.
bench: site
	@browser=$$(scripts/find-browser) && cd bench && CHROMIUM="$$browser" go run . $(BENCH)

# Needs golangci-lint, actionlint and Node.js; .ci/run installs them.
lint: node_modules/.package-lock.json
	! git ls-files -z '*.go' | xargs -0 gofmt -l | grep .
	for module in $(MODULES); do (cd $$module && go mod tidy -diff && go vet ./... && golangci-lint run --allow-serial-runners) || exit; done
	$(WASM) go vet ./wasm/... ./viewer/...
	$(WASM) golangci-lint run --allow-serial-runners ./wasm/... ./viewer/...
	npm run --silent lint
	actionlint

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

# What a release holds: the page, an archive per platform, and their checksums.
dist: site
	scripts/dist $(VERSION) $(PLATFORMS)

clean:
	rm -rf dist
