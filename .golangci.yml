version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        runtime-stands-alone:
          files: ["**/runtime/**", "!$test"]
          deny:
            - pkg: github.com/pgspecialize/specialize/gen
              desc: users' programs link the runtime only
        pgx-is-optional:
          files: ["**/runtime/**", "!**/runtime/live/**", "!**/runtime/pgxconv/**", "!$test"]
          deny:
            - pkg: github.com/jackc/pgx
              desc: reading files must not pull in pgx
        jennifer-is-wrapped:
          files: ["**/gen/**", "!**/gen/internal/gocode/**"]
          deny:
            - pkg: github.com/dave/jennifer
              desc: emit Go through gocode
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
