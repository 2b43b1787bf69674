version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      ignore-enum-types: oliphant/ast\.|^reflect\.
    depguard:
      rules:
        runtime-stands-alone:
          files: ["**/runtime/**", "!$test"]
          deny:
            - pkg: github.com/pgspecialize/specialize/gen
              desc: users' programs link the runtime only
        pgx-is-optional:
          files: ["**/runtime/**", "!**/runtime/live/**", "!**/runtime/pgxconv/**", "!**/codectest/**", "!$test"]
          deny:
            - pkg: github.com/jackc/pgx
              desc: reading files must not pull in pgx
        s3-is-optional:
          files: ["**/runtime/**", "!**/runtime/s3/**"]
          deny:
            - pkg: github.com/minio
              desc: reading files must not pull in a client of S3
        jennifer-is-wrapped:
          files: ["**/gen/**", "!**/gen/internal/gocode/**"]
          deny:
            - pkg: github.com/dave/jennifer
              desc: emit Go through gocode
  exclusions:
    presets: [std-error-handling]
    rules:
      # The compiler's sets are closed. The runtime's are fields of dates and the like, of which each function takes a few.
      - {path: '^runtime/|_test\.go$', linters: [exhaustive]}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
