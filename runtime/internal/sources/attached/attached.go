// Package attached joins several sources into one, in which a table's schema says whose it is.
package attached

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/internal/attach"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Opener opens an attached source.
type Opener func(context.Context) (table.Source, error)

// To returns main with other sources, by name. Each is opened by a query that reads it, and closed after it.
func To(main table.Source, others map[string]Opener) table.Source { return &source{main, others} }

type source struct {
	table.Source
	others map[string]Opener
}

func (s *source) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	shares := divide(query)
	main, err := s.Source.Begin(ctx, shares[""])
	if err != nil {
		return nil, err
	}
	view := &snapshot{parts: map[string]table.Snapshot{"": main}, encodings: map[string]eval.Encoding{"": main.Settings().Encoding}}
	for _, name := range slices.Sorted(maps.Keys(shares))[1:] {
		if err := view.add(ctx, name, s.others[name], shares[name]); err != nil {
			return nil, errors.Join(fmt.Errorf("--attach %s: %w", name, err), view.Close())
		}
	}
	return view, nil
}

// divide returns what each source is to learn of a query. The main one, which has no name, always learns of it.
func divide(query *table.Query) map[string]*table.Query {
	shares := map[string]*table.Query{}
	shareOf := func(source string) *table.Query {
		if shares[source] == nil {
			share := *query
			share.Tables, share.Toasted, share.ViewReads = nil, nil, nil
			if source != "" {
				share.Moment = nil
			}
			shares[source] = &share
		}
		return shares[source]
	}
	shareOf("")
	for _, name := range query.Tables {
		source, own := split(name)
		shareOf(source).Tables = append(shareOf(source).Tables, own)
	}
	for _, name := range query.Toasted {
		source, own := split(name)
		shareOf(source).Toasted = append(shareOf(source).Toasted, own)
	}
	for _, read := range query.ViewReads {
		source, view := split(read.View)
		_, own := split(read.Table)
		shareOf(source).ViewReads = append(shareOf(source).ViewReads, table.ViewRead{View: view, Table: own})
	}
	return shares
}

func split(name table.Name) (source string, own table.Name) {
	source, name.Schema = attach.Split(name.Schema)
	return source, name
}

type snapshot struct {
	parts     map[string]table.Snapshot
	opened    []table.Source
	encodings map[string]eval.Encoding // that each part's scans decode with
}

func (s *snapshot) add(ctx context.Context, name string, open Opener, query *table.Query) error {
	if open == nil {
		return errors.New("it was not given")
	}
	opened, err := open(ctx)
	if err != nil {
		return err
	}
	s.opened = append(s.opened, opened)
	part, err := opened.Begin(ctx, query)
	if err != nil {
		return err
	}
	s.parts[name] = part
	main, own := s.Settings(), part.Settings()
	s.encodings[name] = own.Encoding
	if opened.Formats() == table.Text { // its values are parsed into whatever form the query keeps them in
		s.encodings[name] = main.Encoding
	} else if own.Encoding != main.Encoding && (own.Encoding.Converted() || main.Encoding.Converted()) {
		return fmt.Errorf("its encoding, %s, is not the main source's, %s: attach a dump of it instead", own.Encoding, main.Encoding)
	}
	if query.Warn == nil {
		return nil
	}
	if own.Collation != "" && main.Collation != "" && own.Collation != main.Collation {
		query.Warn(fmt.Sprintf("%s has the collation %s, but its text is ordered by the main source's, %s", name, own.Collation, main.Collation))
	}
	if (own.Encoding == eval.SQLASCII) != (main.Encoding == eval.SQLASCII) {
		query.Warn(fmt.Sprintf("%s has the encoding %s, but its text is taken to be in the main source's, %s", name, own.Encoding, main.Encoding))
	}
	return nil
}

func (s *snapshot) Settings() eval.Settings { return s.parts[""].Settings() }

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	source, own := split(name)
	return s.parts[source].Lookup(ctx, own)
}

func (s *snapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	source, name := split(request.Table.Name)
	own := *request
	own.Table = &table.Table{Name: name, Columns: request.Table.Columns}
	own.Settings.Encoding = s.encodings[source]
	return s.parts[source].Open(ctx, &own)
}

// FindDamage implements table.DamageFinder.
func (s *snapshot) FindDamage(ctx context.Context) error {
	for _, part := range s.parts {
		if finder, ok := part.(table.DamageFinder); ok {
			if err := finder.FindDamage(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *snapshot) Close() (err error) {
	for _, part := range s.parts {
		err = errors.Join(err, part.Close())
	}
	for _, opened := range s.opened {
		err = errors.Join(err, opened.Close())
	}
	return err
}
