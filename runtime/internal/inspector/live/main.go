// This is the inspector of live servers.
package main

import (
	"github.com/pgspecialize/specialize/runtime/internal/inspector"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

func main() { inspector.Main(program.Connect(live.Open, live.Database)) }
