package ddl

import (
	"cmp"
	"strconv"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// addSequence declares a sequence, which is read as a table of one row.
func (b *builder) addSequence(name catalog.Name) {
	sequence := &catalog.Table{Schema: name.Schema, Name: name.Name, Pos: b.statement.Pos, Rows: 1}
	for _, c := range []struct {
		name string
		kind sqltype.Kind
	}{{"last_value", sqltype.Int8}, {"log_cnt", sqltype.Int8}, {"is_called", sqltype.Bool}} {
		t := sqltype.Of(c.kind)
		sequence.Columns = append(sequence.Columns, &catalog.Column{Name: c.name, Type: t, Storage: t.Storage(), NotNull: true})
	}
	b.catalog.Sequences[name] = sequence
}

// ownSequence declares that of a serial or identity column, under the name that the server would give it.
func (b *builder) ownSequence(table *catalog.Table, column string, options []*pgquery.Node) {
	if given := nameOf(option(options, "sequence_name").GetList().GetItems()); given.Name != "" {
		b.addSequence(catalog.Name{Schema: cmp.Or(given.Schema, table.Schema), Name: given.Name})
		return
	}
	for n, suffix := 1, "_seq"; ; n, suffix = n+1, "_seq"+strconv.Itoa(n) {
		name := catalog.Name{Schema: table.Schema, Name: madeUpName(table.Name, column, suffix)}
		if b.catalog.Sequences[name] == nil && b.catalog.Relations[name] == nil {
			b.addSequence(name)
			b.tables[table].sequences = append(b.tables[table].sequences, b.catalog.Sequences[name])
			return
		}
	}
}

// madeUpName shortens the longer of two names until they fit in one.
func madeUpName(table, column, suffix string) string {
	const maxLength = 63
	for len(table)+len("_")+len(column)+len(suffix) > maxLength {
		if len(table) > len(column) {
			table = table[:len(table)-1]
		} else {
			column = column[:len(column)-1]
		}
	}
	return strings.ToValidUTF8(table, "") + "_" + strings.ToValidUTF8(column, "") + suffix
}

func (b *builder) moveSequence(from, change catalog.Name) {
	sequence, to := moveEntry(b.catalog.Sequences, from, change)
	sequence.Schema, sequence.Name = to.Schema, to.Name
}
