// Package specialize holds the runtime's sources, which the specialize command
// carries so that it can build programs without a checkout or a download.
//
// To use generated code, start from package runtime/source.
package specialize

import "embed"

// Sources is the part of this module that a generated program is built from.
// It is for the specialize command only.
//
//go:embed go.mod go.sum internal/exit internal/suggest runtime
var Sources embed.FS
