package live

import (
	"context"
	"slices"

	"github.com/pgspecialize/specialize/internal/rowsecurity"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	wanted := sqltext.Name{Schema: name.Schema, Name: name.Table}
	entries, err := s.entries(ctx, []sqltext.Name{wanted})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(entries, func(e entry) bool { return e.Name == wanted })
	if at < 0 {
		return nil, s.missing(ctx, name)
	}
	known := map[uint32]*relation{}
	family, err := s.relations(ctx, []uint32{entries[at].ID}, known)
	if err != nil {
		return nil, err
	}
	root := known[entries[at].ID]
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
	// Privileges on a parent reach its descendants only through it.
	if root.IsView || hasChunks && s.Timescale || slices.ContainsFunc(family, func(r *relation) bool { return r != root && !r.Readable }) {
		s.whole[name] = root
		found.Elsewhere = elsewhereIn(family)
		found.Children, found.Key = nil, nil
	}
	return found, nil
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
