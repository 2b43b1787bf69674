package live

import (
	"context"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

const viewSQL = `SELECT to_json(pg_get_viewdef($1::oid))`

// describer builds the schema of some relations and of all that they need.
type describer struct {
	*snapshot
	result  schema.Database
	known   map[uint32]*relation
	added   map[uint32]bool
	focused bool
}

func (s *snapshot) ddl(ctx context.Context) (string, error) {
	d := &describer{snapshot: s, known: map[uint32]*relation{}, added: map[uint32]bool{}, focused: focus.Of(ctx) != nil}
	d.result.SearchPath = strings.Trim(sqltext.Identifiers(append(s.searchPath, sqltext.Catalog)), "()")
	if facts.Wanted(ctx) {
		if err := d.addFacts(ctx); err != nil {
			return "", err
		}
	}
	if d.focused {
		return d.describeFor(ctx, focus.Of(ctx))
	}
	entries, err := s.entries(ctx, nil)
	if err == nil {
		err = d.add(ctx, idsOf(entries))
	}
	if err == nil {
		err = d.addTypes(ctx, nil, nil)
	}
	if err == nil {
		d.result.Functions, err = s.functions(ctx)
	}
	if err != nil {
		return "", err
	}
	return d.render(ctx), nil
}

// add describes relations and their descendants.
func (d *describer) add(ctx context.Context, ids []uint32) error {
	var fresh []*relation
	if unknown := slices.DeleteFunc(slices.Clone(ids), func(id uint32) bool { return d.known[id] != nil }); len(unknown) > 0 {
		found, err := d.relations(ctx, unknown, d.known)
		if err != nil {
			return err
		}
		fresh = found
	}
	for _, id := range ids {
		fresh = append(fresh, d.known[id])
	}
	for _, r := range fresh {
		if r == nil || d.added[r.ID] {
			continue
		}
		d.added[r.ID] = true
		switch {
		case r.IsSequence:
			d.result.Sequences = append(d.result.Sequences, r.Name)
		case !r.IsView || d.leftToServer(r):
			d.result.Tables = append(d.result.Tables, &r.Table)
		default:
			if err := d.addView(ctx, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// leftToServer reports whether a view is declared as a table, so that the server
// evaluates it with its owner's rights. A role that may not read it at all is
// told so by the server, but can still print the schema.
func (d *describer) leftToServer(view *relation) bool {
	return view.Secured || !view.Readable && (view.PartlyReadable || d.focused)
}

// addView adds a view after all that it reads.
func (d *describer) addView(ctx context.Context, r *relation) error {
	if err := d.add(ctx, r.ReadIDs); err != nil {
		return err
	}
	queries, err := fetch[string](ctx, d.snapshot, viewSQL, decimal(r.ID))
	if err != nil {
		return inRelation(r.Name, err)
	}
	query := strings.TrimSuffix(strings.TrimSpace(strings.Join(queries, "")), ";")
	d.result.Collations = append(d.result.Collations, r.Collations...)
	d.result.Views = append(d.result.Views, schema.View{Name: r.Name, Query: query})
	return nil
}
