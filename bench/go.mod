module github.com/pgspecialize/specialize/bench

go 1.26.0

replace github.com/pgspecialize/specialize => ../

require (
	github.com/jackc/pgx/v5 v5.13.0
	github.com/pgspecialize/specialize v0.0.0-00010101000000-000000000000
	github.com/pingcap/go-tpc v1.0.7
)

require (
	github.com/jackc/pgpassfile v1.0.0 // indirect
	github.com/jackc/pgservicefile v0.0.0-20240606120523-5a60cdf6a761 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/mmcloughlin/avo v0.6.0 // indirect
	github.com/pierrec/lz4/v4 v4.2.0 // indirect
	github.com/ulikunitz/xz v0.5.17 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)
