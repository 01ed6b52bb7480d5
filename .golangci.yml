version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - intrange
    - nolintlint
    - predeclared
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # These return their receiver for chaining, and that happens to be an error.
      exclude-functions:
        - (*github.com/eprime-go/toolchain/eprime/diag.Diagnostic).Help
        - (*github.com/eprime-go/toolchain/eprime/diag.Diagnostic).Note
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # participle's grammar is written in struct tags of its own form.
      - path: eprime/syntax/
        linters: [govet]
        text: "^structtag:"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
