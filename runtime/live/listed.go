package live

import (
	"context"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (s server) Tables(ctx context.Context) ([]table.Listed, error) {
	view, err := s.begin(ctx, &table.Query{})
	if err != nil {
		return nil, err
	}
	defer view.Close()
	relations, err := view.describeNamed(ctx, nil)
	var tables []table.Listed
	for _, r := range relations {
		if r.IsView || r.IsSequence || !r.Populated {
			continue
		}
		listed := r.Listed(true)
		listed.OfExtension = r.OfExtension
		if r.IsMaterialized {
			listed.Kind = table.Materialized
		} else if r.IsForeign {
			listed.Kind = table.Foreign
		}
		tables = append(tables, listed)
	}
	return tables, err
}
