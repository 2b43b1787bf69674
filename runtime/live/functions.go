package live

import (
	"context"
	_ "embed" // for the query
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

//go:embed functions.sql
var functionsSQL string

// functions describes those that some SQL may call, or with none all of them.
func (s *snapshot) functions(ctx context.Context, texts ...string) ([]schema.Function, error) {
	body, names := "pg_get_function_sqlbody(p.oid)", "null"
	if version := s.conn.ParameterStatus("server_version"); strings.HasPrefix(version, "12") || strings.HasPrefix(version, "13") {
		body = "NULL"
	}
	if texts != nil {
		names = jsonList(wordsOf(texts...))
	}
	return fetch[schema.Function](ctx, s, strings.ReplaceAll(functionsSQL, "SQLBODY", body), names, strings.Join(texts, " "))
}

// addCalled adds the functions that a statement or the schema so far may call, and the relations
// that those may read. It returns their code. A word that only happens to be such a name does no harm.
func (d *describer) addCalled(ctx context.Context, statement string) (code []string, _ error) {
	for {
		functions, err := d.functions(ctx, append(code, statement, d.result.Render())...)
		if err != nil || len(functions) <= len(d.result.Functions) {
			return code, err
		}
		d.result.Functions, code = functions, nil
		for _, f := range functions {
			code = append(code, f.Source, f.Body, f.Arguments, f.Result)
		}
		var names []sqltext.Name
		for _, word := range wordsOf(code...) {
			names = append(names, sqltext.Name{Name: word})
		}
		entries, err := d.entries(ctx, names)
		if err == nil {
			err = d.add(ctx, idsOf(entries))
		}
		if err != nil {
			return nil, err
		}
	}
}
