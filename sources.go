// Package specialize holds the files that the specialize command carries, so
// that it can build programs without a checkout or a download.
//
// To use generated code, start from package runtime/source.
package specialize

import "embed"

// Sources is the templates, and the part of this module that a generated program
// is built from. It is for the command only: what it holds may change in any release.
//
//go:embed go.mod go.sum runtime templates
//go:embed internal/attach internal/audit internal/inventory
//go:embed internal/cachedir internal/consulted internal/exit internal/facts internal/focus internal/printable internal/progress internal/rowsecurity internal/runflags internal/seen internal/sourceurl internal/sqltext internal/sqltype internal/statistics internal/suggest
var Sources embed.FS
