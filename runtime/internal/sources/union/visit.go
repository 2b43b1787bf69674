package union

import (
	"context"
	"errors"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// visit is an open shard, and one query's snapshot of it.
type visit struct {
	Shard
	source   table.Source
	snapshot table.Snapshot
	roots    map[table.Name]*table.Relation
	facts    Facts
}

// begin opens a shard and looks up the query's tables.
func begin(ctx context.Context, shard Shard, query *table.Query) (*visit, error) {
	source, err := shard.Open(ctx)
	if err != nil {
		return nil, shard.blame(err)
	}
	return beginOpened(ctx, shard, source, query)
}

// beginOpened closes the source if it fails.
func beginOpened(ctx context.Context, shard Shard, source table.Source, query *table.Query) (*visit, error) {
	own := *query
	own.WantsNotNull = true
	snapshot, err := source.Begin(ctx, &own)
	if err != nil {
		return nil, shard.blame(errors.Join(err, source.Close()))
	}
	settings := snapshot.Settings()
	v := &visit{Shard: shard, source: source, snapshot: snapshot, roots: map[table.Name]*table.Relation{}, facts: Facts{
		Shard: shard.Name, Encoding: settings.Encoding, Collation: settings.Collation, SourceZone: settings.SourceZone,
		Formats: source.Formats(), Stamp: table.StampOf(snapshot),
	}}
	for _, name := range query.Tables {
		if v.roots[name] != nil {
			continue
		}
		root, err := v.lookup(ctx, name)
		if err != nil {
			return nil, errors.Join(err, v.close())
		}
		v.facts.Tables = append(v.facts.Tables, factsOf(name, root))
	}
	return v, nil
}

func (v *visit) lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	if v.roots[name] != nil {
		return v.roots[name], nil
	}
	root, err := v.snapshot.Lookup(ctx, name)
	if err == nil && root.Elsewhere != nil {
		err = fmt.Errorf("table %s: %w", name, root.Elsewhere)
	}
	if err != nil {
		return nil, v.blame(err)
	}
	v.roots[name] = root
	return root, nil
}

// outline is what a query is told of a table. It has names, but nothing to check or prune: open does that for each shard.
func (v *visit) outline(ctx context.Context, name table.Name) (*table.Relation, error) {
	root, err := v.lookup(ctx, name)
	if err != nil {
		return nil, err
	}
	names := &table.Relation{Name: name, HasSystemColumns: true}
	for _, r := range familyOf(root)[1:] {
		names.Children = append(names.Children, &table.Relation{Name: r.Name})
	}
	return names, nil
}

// familyOf returns a table and then each of its descendants once.
func familyOf(root *table.Relation) []*table.Relation {
	return table.Family(root, func(r *table.Relation) []*table.Relation { return r.Children })
}

// open starts the shard's own scan.
func (v *visit) open(ctx context.Context, request table.Request) (table.Scan, error) {
	root, err := v.lookup(ctx, request.Table.Name)
	if err != nil {
		return nil, err
	}
	if request.Relations, err = request.Choose(root, v.facts.Encoding); err != nil {
		return nil, v.blame(err)
	}
	if v.facts.Formats != table.Text { // whose values are parsed into whatever form the query keeps them in
		request.Settings.Encoding = v.facts.Encoding
	}
	scan, err := v.snapshot.Open(ctx, &request)
	if err != nil {
		return nil, v.blame(err)
	}
	return namedScan{scan, v.Shard}, nil
}

// unpruned returns a request for all the rows of a scan, by one worker.
func unpruned(planned table.Planned, settings eval.Settings, bufferSize int) table.Request {
	choose := func(root *table.Relation, _ eval.Encoding) (stored []*table.Relation, _ error) {
		for _, r := range familyOf(root) {
			if err := planned.Table.Check(r, planned.Wanted); err != nil {
				return nil, err
			}
			if r.Key == nil {
				stored = append(stored, r)
			}
			if planned.Only {
				break
			}
		}
		return stored, nil
	}
	return table.Request{Table: planned.Table, Wanted: planned.Wanted, Only: planned.Only, Choose: choose, Settings: settings, Workers: 1, BufferSize: bufferSize}
}

func (v *visit) findDamage(ctx context.Context) error {
	if finder, ok := v.snapshot.(table.DamageFinder); ok {
		return v.blame(finder.FindDamage(ctx))
	}
	return nil
}

func (v *visit) close() error { return v.blame(errors.Join(v.snapshot.Close(), v.source.Close())) }

// namedScan gives a shard's name to its rows and its errors.
type namedScan struct {
	table.Scan
	shard Shard
}

func (s namedScan) Work(ctx context.Context, deformers *table.Deformers) (int64, error) {
	if deformers.Shard != nil {
		*deformers.Shard = eval.ShardNamed(s.shard.Name)
	}
	rows, err := s.Scan.Work(ctx, deformers)
	if _, bare := err.(*fault.Error); bare || ctx.Err() != nil { //nolint:errorlint // one that has no place is the query's own
		return rows, err
	}
	return rows, s.shard.blame(err)
}

func (s namedScan) Close() error { return s.shard.blame(s.Scan.Close()) }
