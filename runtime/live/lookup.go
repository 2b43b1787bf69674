package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/pgspecialize/specialize/internal/rowsecurity"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	family, err := s.family(ctx, sqltext.Name{Schema: name.Schema, Name: name.Table})
	if err != nil {
		return nil, err
	} else if family == nil {
		return nil, s.missing(ctx, name)
	}
	root := family[0]
	hasChunks := slices.ContainsFunc(family, func(r *relation) bool { return schema.IsChunk(r.Name) })
	if hasChunks && !s.Timescale {
		if err := s.markCompressed(ctx, family); err != nil {
			return nil, err
		}
	}
	found, err := root.Relation()
	if err != nil {
		return nil, err
	}
	s.columns[name], found.HasSystemColumns = root.Columns, !root.IsView
	found.Origin, found.IsView = cmp.Or(s.name, s.database), root.IsView
	// Privileges on a parent reach its descendants only through it.
	if root.IsView || hasChunks && s.Timescale || slices.ContainsFunc(family, func(r *relation) bool { return r != root && !r.Readable }) {
		s.whole[name] = root
		found.Elsewhere = elsewhereIn(family)
		found.Children, found.Key = nil, nil
	}
	return found, nil
}

// family returns a relation and then its descendants, or nil if there is none of that name.
func (s *snapshot) family(ctx context.Context, name sqltext.Name) ([]*relation, error) {
	// Describing a thousand relations at once takes as long as a few dozen one by one.
	const manyTables = 32
	var err error
	if len(s.query.Tables) < manyTables {
		s.described, err = s.describeNamed(ctx, []sqltext.Name{name})
	} else if s.described == nil {
		s.described, err = s.describeNamed(ctx, nil)
	}
	if err != nil || s.described[name] == nil {
		return nil, err
	}
	return table.Family(s.described[name], func(r *relation) (children []*relation) {
		for _, child := range r.Children {
			children = append(children, s.described[child.Name])
		}
		return children
	}), nil
}

// describeNamed describes the relations that have some names, or with nil all of them, and their descendants.
func (s *snapshot) describeNamed(ctx context.Context, names []sqltext.Name) (map[sqltext.Name]*relation, error) {
	entries, err := s.entries(ctx, names)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return names != nil && !slices.Contains(names, e.Name) })
	relations, err := s.relations(ctx, idsOf(entries), map[uint32]*relation{})
	if err != nil {
		return nil, err
	}
	described := map[sqltext.Name]*relation{}
	for _, r := range relations {
		described[r.Name] = r
	}
	return described, nil
}

func elsewhereIn(family []*relation) error {
	for _, r := range family {
		if r.Elsewhere != nil {
			return r.Elsewhere
		}
	}
	return nil
}

func (s *snapshot) missing(ctx context.Context, name table.Name) error {
	entries, _ := s.entries(ctx, nil) // for a suggestion, which is not worth an error of its own
	var others []table.Name
	for _, e := range entries {
		others = append(others, schema.TableName(e.Name))
	}
	return table.MissingError(s.database, name, others)
}

const chunksSQL = `SELECT json_build_object('Name', json_build_object('Schema', nspname, 'Name', relname), 'Columns', ARRAY(
	SELECT json_build_object('Name', attname) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped))
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind = 'r' AND relname ~ '_chunk|^compress_hyper_'`

// markCompressed is for a server that has TimescaleDB's tables, but would not decompress them.
func (s *snapshot) markCompressed(ctx context.Context, family []*relation) error {
	chunks, err := fetch[*schema.Table](ctx, s, chunksSQL)
	schema.MarkCompressed(chunks)
	reasons := map[sqltext.Name]error{}
	for _, chunk := range chunks {
		reasons[chunk.Name] = chunk.Elsewhere
	}
	for _, r := range family {
		r.Elsewhere = reasons[r.Name]
	}
	return err
}

const filteredSQL = `WITH ` + readsSQL + `
SELECT to_json(filtered) FROM reads, pg_class v, pg_namespace vn, pg_class t, pg_namespace tn
WHERE filtered AND v.oid = reader AND vn.oid = v.relnamespace AND t.oid = reads.oid AND tn.oid = t.relnamespace
	AND vn.nspname = $1 AND v.relname = $2 AND tn.nspname = $3 AND t.relname = $4`

// checkPolicies is for code that was generated from another schema than this
// server's, which would have left such a view to the server.
func (s *snapshot) checkPolicies(ctx context.Context) error {
	for _, read := range s.query.ViewReads {
		filtered, err := fetch[bool](ctx, s, filteredSQL, read.View.Schema, read.View.Table, read.Table.Schema, read.Table.Table)
		if err != nil {
			return err
		} else if len(filtered) > 0 {
			return read.Refusal(rowsecurity.ErrApplies)
		}
	}
	return nil
}
