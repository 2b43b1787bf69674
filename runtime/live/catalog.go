package live

import (
	"context"
	_ "embed" // for catalog.sql
	"fmt"
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

//go:embed catalog.sql
var catalogSQL string

// Columns that only some versions have are read through to_jsonb.
const collationsSQL = `collations AS NOT MATERIALIZED (
	SELECT l.oid, json_build_object(
		'Name', json_build_object('Schema', n.nspname, 'Name', l.collname),
		'Provider', ascii(l.collprovider::text),
		'Locale', coalesce(to_jsonb(l)->>'colllocale', to_jsonb(l)->>'colliculocale', l.collcollate::text),
		'Ctype', l.collctype,
		'Rules', to_jsonb(l)->>'collicurules',
		'Nondeterministic', NOT l.collisdeterministic) AS description
	FROM pg_collation l JOIN pg_namespace n ON n.oid = l.collnamespace
	WHERE l.collprovider <> 'd')`

// readsSQL has the users' relations that each view reads, and whether policies apply to it there.
const readsSQL = `reads(reader, oid, filtered) AS NOT MATERIALIZED (
	SELECT v.oid, t.oid, t.relrowsecurity
		AND NOT EXISTS (SELECT FROM pg_roles WHERE oid = v.relowner AND (rolsuper OR rolbypassrls))
		AND (t.relforcerowsecurity OR NOT pg_has_role(v.relowner, t.relowner, 'USAGE'))
		AND NOT coalesce(v.reloptions::text ~* 'security_invoker=(t|y|on|1)', false)
	FROM pg_class v JOIN pg_rewrite r ON r.ev_class = v.oid AND r.ev_type = '1'
	JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
	JOIN pg_class t ON t.oid = d.refobjid
	WHERE v.relkind = 'v' AND t.relkind IN ('r', 'p', 'm', 'f', 'v', 'S') AND t.oid <> v.oid AND t.oid >= 16384)`

const entriesSQL = `SELECT json_build_object('ID', c.oid::int8, 'Name', json_build_object('Schema', nspname, 'Name', relname))
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm', 'f', 'v', 'S') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
	AND ($1::jsonb = 'null' OR $1 ? relname::text)
ORDER BY nspname, relname`

// entry is a row of entriesSQL.
type entry struct {
	ID   uint32
	Name sqltext.Name
}

// entries lists the users' relations that have one of some names in any schema, or with nil all of them.
func (s *snapshot) entries(ctx context.Context, names []sqltext.Name) ([]entry, error) {
	if names == nil {
		return fetch[entry](ctx, s, entriesSQL, "null")
	}
	var bare []string
	for _, name := range names {
		bare = append(bare, name.Name)
	}
	return fetch[entry](ctx, s, entriesSQL, jsonList(bare))
}

func idsOf(entries []entry) (ids []uint32) {
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return ids
}

func decimal(id uint32) string { return strconv.FormatUint(uint64(id), 10) }

// relation is a row of catalog.sql.
type relation struct {
	schema.Table
	ID         uint32
	ParentIDs  []uint32
	Attributes []struct {
		schema.Column
		TypeID   uint32
		Modifier int32
	}

	// These cover all that a view reads too, at any depth.
	Readable  bool // the role may read every column and row
	Secured   bool // policies apply to a view's owner
	UsesClock bool // the time zone may matter

	IsSequence     bool
	IsMaterialized bool
	IsForeign      bool
	OfExtension    bool
	Populated      bool
	PartlyReadable bool // the role may read some column

	// These are for a view.
	IsView     bool
	ReadIDs    []uint32
	Collations []schema.Collation
}

// relations describes relations and their descendants. It returns those that known lacked, and adds them to it.
func (s *snapshot) relations(ctx context.Context, ids []uint32, known map[uint32]*relation) (fresh []*relation, _ error) {
	all, err := fetch[*relation](ctx, s, "WITH RECURSIVE "+collationsSQL+","+readsSQL+",\n"+catalogSQL, jsonList(ids))
	if err != nil {
		return nil, err
	}
	if err := s.resolveColumns(ctx, all); err != nil {
		return nil, err
	}
	added := map[uint32]bool{}
	for _, r := range all {
		if known[r.ID] == nil {
			known[r.ID], added[r.ID], fresh = r, true, append(fresh, r)
		}
	}
	for _, r := range all {
		for _, id := range r.ParentIDs {
			if added[id] {
				known[r.ID].link(known[id])
			}
		}
	}
	return fresh, nil
}

func (s *snapshot) resolveColumns(ctx context.Context, relations []*relation) error {
	var ids []uint32
	for _, r := range relations {
		for _, a := range r.Attributes {
			ids = append(ids, a.TypeID)
		}
	}
	slices.Sort(ids)
	types, err := s.readTypes(ctx, slices.Compact(ids), []string{}, nil)
	if err != nil {
		return err
	}
	for _, r := range relations {
		for _, a := range r.Attributes {
			if !a.Dropped {
				a.Type = types.resolve(a.TypeID, a.Modifier).Type
			}
			r.Columns = append(r.Columns, a.Column)
		}
	}
	return types.err
}

func (r *relation) link(parent *relation) {
	r.Parents, parent.Children = append(r.Parents, parent.Name), append(parent.Children, &r.Table)
	if parent.Key != nil {
		r.Bound = schema.ReadBound(sqltext.NewCursor(r.BoundSQL), parent.Key)
	}
}

func inRelation(name sqltext.Name, err error) error { return fmt.Errorf("%s: %w", name, err) }
