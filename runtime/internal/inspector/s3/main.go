// This is the inspector of object storage.
package main

import (
	"github.com/pgspecialize/specialize/runtime/internal/inspector"
	_ "github.com/pgspecialize/specialize/runtime/s3"
)

func main() { inspector.Main(nil) }
