package cluster

import (
	"context"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

func (s *source) Tables(ctx context.Context) ([]table.Listed, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	view := newSnapshot(catalog, &table.Query{})
	return fault.Try(func() (tables []table.Listed) {
		members := catalog.ExtensionTables()
		for _, class := range catalog.Relations {
			if class.Kind == syscat.View || class.Kind == syscat.Sequence || class.Kind == syscat.MaterializedView && !class.Populated() {
				continue
			}
			listed := view.describe(class).Listed(true)
			listed.Size, listed.OfExtension = max(0, int64(class.Pages))*heap.PageSize, members[class.OID]
			if class.Kind == syscat.MaterializedView {
				listed.Kind = table.Materialized
			} else if class.Kind == syscat.ForeignTable {
				listed.Kind = table.Foreign
			}
			tables = append(tables, listed)
		}
		return tables
	})
}
