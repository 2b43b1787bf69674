package live

import (
	"context"
	"slices"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

const namedCollationsSQL = `WITH ` + collationsSQL + `
SELECT description FROM collations JOIN pg_collation l USING (oid)
WHERE $1::jsonb ? l.collname::text AND l.collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))`

// describeFor returns only the DDL that one statement needs, so that no lock on
// anything else is waited for, and nothing else has to be readable.
func (d *describer) describeFor(ctx context.Context, statement *focus.Statement) (string, error) {
	names := statement.Relations
	namesakes, err := d.entries(ctx, append([]sqltext.Name{}, names...))
	if err != nil {
		return "", err
	}
	var chosen []entry
	missing := false
	for _, name := range names {
		meant := d.resolve(name, namesakes)
		chosen, missing = append(chosen, meant...), missing || len(meant) == 0
	}
	if err := d.add(ctx, idsOf(chosen)); err != nil {
		return "", err
	}
	code, err := d.addCalled(ctx, statement.SQL)
	if err != nil {
		return "", err
	}
	words := wordsOf(append(code, statement.SQL, d.result.Render())...)
	if err := d.addTypes(ctx, words, append(d.rowTypeNames(statement.SQL), wordsOf(code...)...)); err != nil {
		return "", err
	}
	collations, err := fetch[schema.Collation](ctx, d.snapshot, namedCollationsSQL, jsonList(words))
	if err != nil {
		return "", err
	}
	d.result.Collations = append(d.result.Collations, collations...)
	if missing { // for a suggestion, which is not worth an error of its own
		namesakes, _ = d.entries(ctx, nil)
	}
	for _, other := range namesakes {
		if !d.added[other.ID] {
			d.result.Tables = append(d.result.Tables, &schema.Table{Name: other.Name})
		}
	}
	return d.render(ctx), nil
}

// resolve returns what a name may mean to the generator. The other relations
// of that name are declared without columns, for it to warn of.
func (d *describer) resolve(name sqltext.Name, entries []entry) []entry {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return e.Name.Name != name.Name || name.Schema != "" && e.Name.Schema != name.Schema
	})
	for _, preferred := range append([]string{"public"}, d.searchPath...) {
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.Name.Schema == preferred }); i >= 0 {
			return entries[i : i+1]
		}
	}
	return entries
}

// rowTypeNames returns the names that the statement and the schema so far use as types. Describing a table
// waits for its locks, so that is not done for a name that merely occurs.
func (d *describer) rowTypeNames(statement string) (names []string) {
	for _, t := range d.result.Tables {
		for _, column := range t.Columns {
			if column.Type.Def != nil {
				names = append(names, column.Type.Def.Name)
			}
		}
	}
	for t := sqltext.NewCursor(statement + "\n" + d.result.Render()); len(t) > 0; {
		switch {
		case t.Accept(": :"):
			names = append(names, t.Name().Name)
		case t.Accept("as") && !t.Peek().Is("("):
			rest := t
			if name := rest.Name(); rest.Peek().Is(")", "[") { // in CAST
				names = append(names, name.Name)
			}
		default:
			t.Take()
		}
	}
	return names
}

// wordsOf returns whatever may be the name of a type or a collation.
func wordsOf(texts ...string) []string {
	var words []string
	for _, text := range texts {
		for _, token := range sqltext.NewCursor(text) {
			if token.Kind != sqltext.String {
				words = append(words, token.Value())
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
