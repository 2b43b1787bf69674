//go:build live

package driver

import (
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// A release is compiled ahead, and describes a server where there is no Go toolchain.
var connect = program.Connect(live.Open, live.Database)
