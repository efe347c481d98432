version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    misspell:
      ignore-rules: [ghandi]
    errcheck:
      # Files that are closed without a check were opened for reading.
      exclude-functions:
        - (*os.File).Close
        - fmt.Fprintln
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
