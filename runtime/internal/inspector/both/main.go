// This is the inspector of a live server that has shards in object storage.
package main

import (
	"github.com/pgspecialize/specialize/runtime/internal/inspector"
	"github.com/pgspecialize/specialize/runtime/live"
	_ "github.com/pgspecialize/specialize/runtime/s3"
	"github.com/pgspecialize/specialize/runtime/v1/program"
)

func main() { inspector.Main(program.Connect(live.Open, live.Database)) }
