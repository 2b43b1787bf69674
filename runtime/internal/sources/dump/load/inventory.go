package load

import (
	"context"

	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// takeInventory fills in the context's inventory, if it has one. The figures are
// estimates, since they count the script's lines and text without evaluating them.
func (s *source) takeInventory(ctx context.Context) {
	taken := inventory.In(ctx)
	if taken == nil {
		return
	}
	taken.Database = s.final.database
	for _, t := range s.final.schema.Tables() {
		if _, err := s.final.lookup(schema.TableName(t.Name)); err == nil {
			taken.Tables = append(taken.Tables, inventory.Table{
				Name: t.Name, Rows: inventory.About(float64(s.final.rows[t])), Bytes: inventory.About(float64(s.final.sizes[t])),
			})
		}
	}
}
