//go:build tools

// The generated main package of a job may import these, so go.mod and go.sum must cover them.
package tests

import (
	_ "github.com/pgspecialize/specialize/runtime/arrow"
	_ "github.com/pgspecialize/specialize/runtime/s3"
)
