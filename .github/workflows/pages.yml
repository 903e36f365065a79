name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the page's version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26" # its latest patch, where go.mod names the oldest
          cache-dependency-path: "**/go.sum"
      - uses: actions/cache@v6
        with:
          path: ~/.cache/jfrscope-ci
          key: tools-${{ hashFiles('.ci/install', 'go.mod') }}
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
