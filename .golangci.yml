version: "2"

run:
  build-tags: [flink, browser]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    forbidigo:
      forbid:
        - pattern: '^(t|b|f|tb)\.Skip(f|Now)?$'
          msg: a skipped test looks like a passed one; leave it out by name and say so
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allow-types-before: "*testing.T,*testing.B,testing.TB"
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    presets:
      - std-error-handling # Close, Flush, os.Remove and printing.
    rules:
      # Messages start with names such as PostgreSQL, and the simulator repeats StarRocks' own to the letter.
      - linters: [staticcheck]
        text: ST1005

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
