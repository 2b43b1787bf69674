package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// TimescaleSchema is where TimescaleDB keeps chunks, unless it is told otherwise.
const TimescaleSchema = "_timescaledb_internal"

// IsChunk reports whether a table may be a part of one of TimescaleDB's hypertables.
func IsChunk(name sqltext.Name) bool {
	return !IsCompressedChunk(name) && strings.HasSuffix(name.Name, "_chunk") &&
		(name.Schema == TimescaleSchema || strings.HasPrefix(name.Name, "_hyper_"))
}

// IsCompressedChunk reports whether a table holds a chunk's rows in TimescaleDB's own form.
func IsCompressedChunk(name sqltext.Name) bool {
	return name.Schema == TimescaleSchema &&
		(strings.HasPrefix(name.Name, "compress_hyper_") || strings.HasSuffix(name.Name, "_chunk_compressed"))
}

// MarkCompressed sets Elsewhere for each of the tables that may be a chunk whose
// rows were compressed into another of them. The extension's catalog, which
// pairs them exactly, is not in every dump, so this goes by their columns.
func MarkCompressed(tables []*Table) {
	type hypertable struct {
		number  int
		columns string
	}
	chunks, compressed := map[hypertable][]*Table{}, map[hypertable]*Table{}
	for _, t := range tables {
		if IsChunk(t.Name) {
			h := hypertable{hypertableNumber(t.Name), dataColumns(t)}
			chunks[h] = append(chunks[h], t)
		} else if IsCompressedChunk(t.Name) {
			compressed[hypertable{hypertableNumber(t.Name), dataColumns(t)}] = t
		}
	}
	for c := range compressed {
		// A hypertable is numbered before the one that holds its compressed rows.
		suspects := slices.DeleteFunc(slices.Collect(maps.Keys(chunks)), func(h hypertable) bool {
			return h.columns != c.columns || h.number > c.number
		})
		if len(suspects) == 0 {
			suspects = slices.Collect(maps.Keys(chunks))
		}
		for _, h := range suspects {
			for _, chunk := range chunks[h] {
				chunk.Elsewhere = fault.Newf(fault.FeatureNotSupported, "TimescaleDB has compressed rows of it into %s.compress_hyper_*, "+
					"which cannot be read: decompress its chunks first, or query a server that runs the extension", TimescaleSchema)
			}
		}
	}
}

// hypertableNumber returns the 2 of compress_hyper_2_5_chunk, or zero.
func hypertableNumber(chunk sqltext.Name) int {
	_, rest, _ := strings.Cut(chunk.Name, "_hyper_")
	digits, _, _ := strings.Cut(rest, "_")
	number, _ := strconv.Atoi(digits)
	return number
}

func dataColumns(t *Table) string {
	var names []string
	for _, c := range t.Columns {
		if !c.Dropped && !strings.HasPrefix(c.Name, "_ts_meta_") {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return fmt.Sprintf("%q", names)
}
