//go:build live

package driver

import (
	"github.com/pgspecialize/specialize/runtime/live"
	_ "github.com/pgspecialize/specialize/runtime/s3" // for source.Open
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// A release is compiled ahead, and describes a server or a bucket where there is no Go toolchain.
var connect = program.Connect(live.Open, live.Database)
