version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gocyclo
    - intrange
    - makezero
    - mirror
    - modernize
    - nilerr
    - nolintlint
    - reassign
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        wasm:
          files:
            - "**/internal/**"
            - "**/parser/**"
            - "**/viewer/**"
            - "**/wasm/**"
            - "!$test"
            - "!**/e2e/**"
            - "!**/bench/**"
            - "!**/site/**"
            - "!**/internal/command/**"
            - "!**/internal/fixture/**"
          list-mode: lax
          allow:
            - net/url # it only escapes text
          deny:
            - { pkg: net, desc: the page makes no request }
            - { pkg: syscall/js, desc: call the browser through safejs }
            - { pkg: crypto, desc: too large for the page }
            - { pkg: encoding/gob, desc: too large for the page }
            - { pkg: encoding/xml, desc: too large for the page }
            - { pkg: image, desc: too large for the page }
            - { pkg: log/slog, desc: too large for the page }
            - { pkg: math/big, desc: too large for the page }
            - { pkg: text/template, desc: too large for the page }
            - { pkg: time/tzdata, desc: too large for the page }
    gocritic:
      disabled-checks: [ifElseChain, mapKey]
    gocyclo:
      min-complexity: 30
    modernize:
      # Iterators and builders cost speed or size in the wasm, so they stay a choice.
      disable: [slicesbackward, stditerators, stringsbuilder]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Errors are shown to the user as sentences (ST1005).
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false, name: false }
  exclusions:
    presets: [std-error-handling]
    rules:
      # The public API documents every name; elsewhere a comment must earn its place.
      - { linters: [revive], text: "^exported:", path: (^|/)internal/ }
      - { linters: [revive], text: "^error-(strings|naming):" }

formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, prefix(github.com/jfrscope/jfrscope)]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
