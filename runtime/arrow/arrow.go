// Package arrow gives a built program the formats parquet and arrow, once it is imported.
// It stands apart so that other programs need not compile or download their library.
package arrow

import "github.com/pgspecialize/specialize/runtime/internal/columnar"

func init() {
	columnar.Encoders["parquet"] = newParquetFile
	columnar.Encoders["arrow"] = newIPCFile
}
