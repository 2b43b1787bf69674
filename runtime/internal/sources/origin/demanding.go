package origin

import (
	"context"
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// demanding is a source whose users are counted in its site's demand.
type demanding struct {
	table.Source
	site *site
	name string
}

func (d *demanding) DDL(ctx context.Context) (string, error) {
	defer d.site.Demand.Join(ctx)()
	return d.Source.DDL(ctx)
}

func (d *demanding) Tables(ctx context.Context) ([]table.Listed, error) {
	defer d.site.Demand.Join(ctx)()
	return d.Source.Tables(ctx)
}

func (d *demanding) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	leave := d.site.Demand.Join(ctx)
	begun, err := d.Source.Begin(ctx, query)
	if err != nil {
		leave()
		return nil, err
	}
	return &snapshot{begun, d, leave}, nil
}

func (d *demanding) Close() error { return errors.Join(d.Source.Close(), d.site.close()) }

type snapshot struct {
	table.Snapshot
	source *demanding
	leave  func()
}

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	found, err := s.Snapshot.Lookup(ctx, name)
	if err != nil {
		return nil, err
	}
	named := *found
	named.Origin = s.source.name
	return &named, nil
}

// DivisibleBytes implements table.Divider.
func (s *snapshot) DivisibleBytes(ctx context.Context, name table.Name) (int64, error) {
	return table.DivisibleBytes(ctx, s.Snapshot, name)
}

// FindDamage implements table.DamageFinder.
func (s *snapshot) FindDamage(ctx context.Context) error {
	if finder, ok := s.Snapshot.(table.DamageFinder); ok {
		return finder.FindDamage(ctx)
	}
	return nil
}

// Order implements table.Ordered.
func (s *snapshot) Order(ctx context.Context, tables []table.Name) (*table.Order, error) {
	if ordered, ok := s.Snapshot.(table.Ordered); ok {
		return ordered.Order(ctx, tables)
	}
	return nil, nil
}

func (s *snapshot) Close() error {
	defer s.leave()
	return s.Snapshot.Close()
}
