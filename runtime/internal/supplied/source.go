// Package supplied serves tables that a program hands over one by one, as COPY
// data or as Go values, alone or in front of another source.
package supplied

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Over returns a source that looks in tables first, then in base, which may be nil.
func Over(base table.Source, tables []Table) table.Source {
	return &overlay{base, slices.Clone(tables)}
}

type overlay struct {
	base   table.Source
	tables []Table
}

func (o *overlay) Formats() table.Format {
	var formats table.Format
	if o.base != nil {
		formats = o.base.Formats()
	}
	for _, t := range o.tables {
		formats |= t.format
	}
	return formats
}

func (o *overlay) DDL(ctx context.Context) (string, error) {
	if o.base == nil {
		return "", errNoSchema
	}
	return o.base.DDL(ctx)
}

func (o *overlay) Tables(ctx context.Context) ([]table.Listed, error) {
	if o.base == nil {
		return nil, errNoSchema
	}
	return o.base.Tables(ctx)
}

var errNoSchema = errors.New("COPY data and Go values carry no schema: declare their tables in a .sql file")

func (o *overlay) Close() error {
	if o.base == nil {
		return nil
	}
	return o.base.Close()
}

// find returns the supplied table that a name stands for, if any. One supplied
// with its schema is preferred to one without.
func (o *overlay) find(name table.Name) *Table {
	for _, wanted := range []table.Name{name, {Table: name.Table}} {
		if i := slices.IndexFunc(o.tables, func(t Table) bool { return t.isNamed(wanted) }); i >= 0 {
			return &o.tables[i]
		}
	}
	return nil
}

func (o *overlay) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	if err := checkTables(o.tables); err != nil {
		return nil, err
	}
	s := &snapshot{overlay: o, query: query, readings: map[*Table]reading{}}
	rest := *query
	rest.Tables = nil
	scans := map[*Table]int{}
	for _, name := range query.Tables {
		if t := o.find(name); t != nil {
			scans[t]++
		} else {
			rest.Tables = append(rest.Tables, name)
		}
	}
	for t, count := range scans {
		s.readings[t] = t.begin(query, count)
	}
	if o.base != nil {
		var err error
		s.under, err = o.base.Begin(ctx, &rest)
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

type snapshot struct {
	*overlay
	query    *table.Query
	under    table.Snapshot // of the base, if there is one
	readings map[*Table]reading
}

func (s *snapshot) Settings() eval.Settings {
	if s.under == nil {
		return eval.Settings{}
	}
	return s.under.Settings()
}

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	if t := s.find(name); t != nil {
		return &table.Relation{Name: name, Origin: cmp.Or(t.origin, t.given)}, nil
	}
	if s.under == nil {
		return nil, fmt.Errorf("no rows were supplied for table %s%s", name, s.hint(name))
	}
	relation, err := s.under.Lookup(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, s.hint(name))
	}
	return relation, s.checkDescendants(name, relation, map[*table.Relation]bool{})
}

func (s *snapshot) hint(name table.Name) string {
	for _, t := range s.tables {
		if suggest.Hint(name.Table, []string{t.name.Table}) != "" {
			return fmt.Sprintf(" (rows were supplied for %q: is that name misspelt?)", t.given)
		}
	}
	return ""
}

// checkDescendants keeps a scan of a parent from quietly using the rows that a
// supplied table was meant to replace.
func (s *snapshot) checkDescendants(root table.Name, relation *table.Relation, seen map[*table.Relation]bool) error {
	for _, child := range relation.Children {
		if seen[child] {
			continue
		}
		seen[child] = true
		if s.find(child.Name) != nil {
			return fmt.Errorf("rows supplied for %s cannot be read through its parent %s: supply the parent's rows", child.Name, root)
		}
		if err := s.checkDescendants(root, child, seen); err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	t := s.find(request.Table.Name)
	if t == nil {
		if s.under == nil {
			return nil, fmt.Errorf("no rows were supplied for table %s", request.Table.Name)
		}
		return s.under.Open(ctx, request)
	}
	if s.readings[t] == nil {
		s.readings[t] = t.begin(s.query, 1)
	}
	return s.readings[t].open(ctx, request)
}

// FindDamage implements table.DamageFinder.
func (s *snapshot) FindDamage(ctx context.Context) error {
	if finder, ok := s.under.(table.DamageFinder); ok {
		return finder.FindDamage(ctx)
	}
	return nil
}

func (s *snapshot) Close() error {
	var errs []error
	for _, r := range s.readings {
		errs = append(errs, r.close())
	}
	if s.under != nil {
		errs = append(errs, s.under.Close())
	}
	return errors.Join(errs...)
}
