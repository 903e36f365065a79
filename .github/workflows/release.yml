name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26" # its latest patch, where go.mod names the oldest
          cache: false
      - run: .ci/run
      - run: .ci/release
      - run: make dist VERSION="$GITHUB_REF_NAME"
      - name: Attach the page, the archives and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes --notes "Built with $(go env GOVERSION)."
