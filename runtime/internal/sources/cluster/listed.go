package cluster

import (
	"context"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

var listedKinds = map[syscat.Kind]table.Kind{
	syscat.Table: table.Ordinary, syscat.PartitionedTable: table.Partitioned,
	syscat.MaterializedView: table.Materialized, syscat.ForeignTable: table.Foreign,
}

func (s *source) Tables(ctx context.Context) ([]table.Listed, error) {
	catalog, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	view := newSnapshot(catalog, &table.Query{})
	return fault.Try(func() (tables []table.Listed) {
		members := catalog.ExtensionTables()
		for _, class := range catalog.Relations {
			kind, isTable := listedKinds[class.Kind]
			if !isTable || class.Kind == syscat.MaterializedView && !class.Populated() {
				continue
			}
			listed := view.describe(class).Listed(true)
			listed.Kind = kind
			listed.Size, listed.OfExtension = max(0, int64(class.Pages))*heap.PageSize, members[class.OID]
			tables = append(tables, listed)
		}
		return tables
	})
}
