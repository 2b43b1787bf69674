package schema

import (
	"github.com/pgspecialize/specialize/runtime/internal/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// ParseBound reads a partition's bound as pg_get_expr writes it, or returns nil.
func ParseBound(sql string, key *table.PartitionKey) *table.Bound {
	return readBound(script.Tokenize(sql), key)
}
