package union

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Facts are what one shard says of itself and of a query's tables. They survive JSON.
type Facts struct {
	Shard                 string
	Encoding              eval.Encoding
	Collation, SourceZone string
	Formats               table.Format
	Stamp                 table.Stamp
	Tables                []TableFacts // each once
}

// TableFacts describe a table with its descendants.
type TableFacts struct {
	Name table.Name
	// Columns is nil if the shard does not declare them. One is NotNull only if it is so in every descendant.
	Columns          []table.Column
	IsView           bool
	HasSystemColumns bool
	DivisibleBytes   int64 // set only by Survey
}

// Settings returns those of the shard's snapshots.
func (f Facts) Settings() eval.Settings {
	return eval.Settings{Encoding: f.Encoding, Collation: f.Collation, SourceZone: f.SourceZone}
}

// Table returns the facts of a table, or nil if they were not asked for.
func (f Facts) Table(name table.Name) *TableFacts {
	if i := slices.IndexFunc(f.Tables, func(t TableFacts) bool { return t.Name == name }); i >= 0 {
		return &f.Tables[i]
	}
	return nil
}

// Survey opens a shard for the facts of some tables, and reads none of their rows.
func Survey(ctx context.Context, shard Shard, tables []table.Name) (Facts, error) {
	v, err := begin(ctx, shard, quietQuery(tables))
	if err != nil {
		return Facts{}, err
	}
	for i := 0; i < len(v.facts.Tables) && err == nil; i++ {
		t := &v.facts.Tables[i]
		t.DivisibleBytes, err = table.DivisibleBytes(ctx, v.snapshot, t.Name)
	}
	return v.facts, errors.Join(shard.blame(err), v.close())
}

// quietQuery is for a visit that no query has asked for.
func quietQuery(tables []table.Name) *table.Query {
	return &table.Query{Tables: tables, Budget: memory.NewBudget(memory.DefaultLimit()), Warn: func(string) {}}
}

func factsOf(name table.Name, root *table.Relation) TableFacts {
	t := TableFacts{Name: name, Columns: slices.Clone(root.Columns), IsView: root.IsView, HasSystemColumns: root.HasSystemColumns}
	if root.Key != nil { // a partition cannot allow more than its parent
		return t
	}
	for _, inheritor := range familyOf(root)[1:] {
		for _, own := range inheritor.Columns {
			if c := t.column(own.Name); c != nil && !own.NotNull {
				c.NotNull = false
			}
		}
	}
	return t
}

func (t *TableFacts) column(name string) *table.Column {
	if i := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == name }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// Agree fails unless the other shard's tables can be added to the first's, whose facts must cover them.
// CheckNulls completes it.
func Agree(first, other Facts) (warnings []string, err error) {
	for _, own := range other.Tables {
		expected := first.Table(own.Name)
		switch {
		case expected == nil:
			return nil, fmt.Errorf("shard %s: table %s was not looked up", first.Shard, own.Name)
		case expected.IsView:
			return nil, fmt.Errorf("shard %s: %s is a view that only its server can compute, so it cannot take in the rows of other shards: "+
				"query its tables", first.Shard, own.Name)
		}
		err := own.agree(expected)
		if err == nil {
			err = own.checkEncoding(first.Encoding, other)
		}
		if err != nil {
			return nil, fmt.Errorf("shard %s: %w (the first shard is %s)", other.Shard, err, first.Shard)
		}
	}
	if other.Collation != "" && first.Collation != "" && other.Collation != first.Collation {
		warnings = append(warnings, fmt.Sprintf("some shards have the collation %s, but their text is ordered by the first shard's, %s", other.Collation, first.Collation))
	}
	return warnings, nil
}

func (t *TableFacts) agree(first *TableFacts) error {
	if t.IsView {
		return fmt.Errorf("%s is a view, but a table in the first shard", t.Name)
	} else if t.Columns == nil {
		return nil
	}
	for _, expected := range first.Columns {
		switch own := t.column(expected.Name); {
		case own == nil:
			return fmt.Errorf("table %s has no column %q, which it has in the first shard", t.Name, expected.Name)
		case own.Type != expected.Type || own.Modifier != expected.Modifier:
			return fmt.Errorf("column %q of table %s has type %s, but %s in the first shard", own.Name, t.Name, own.TypeName(), expected.TypeName())
		case expected.Generated && !own.Generated: // a query may compute it, and never see the values
			return fmt.Errorf("column %q of table %s is not generated, as it is in the first shard", own.Name, t.Name)
		case !slices.Equal(own.Labels, expected.Labels):
			return fmt.Errorf("column %q of table %s has type %s, which is defined as %q, but as %q in the first shard",
				own.Name, t.Name, own.Type, own.Labels, expected.Labels)
		}
	}
	return nil
}

// checkEncoding refuses values that would reach a query in another encoding than the first shard's.
func (t *TableFacts) checkEncoding(first eval.Encoding, shard Facts) error {
	unknown := first == eval.SQLASCII || shard.Encoding == eval.SQLASCII
	if shard.Encoding == first || !unknown && shard.Formats == table.Text {
		return nil
	}
	for _, c := range t.Columns {
		element, isArray := strings.CutSuffix(c.Type, "[]")
		typ, isBuiltin := sqltype.Builtin(element)
		isText := typ.Is(sqltype.Text, sqltype.Varchar, sqltype.Bpchar, sqltype.Name)
		switch {
		case isBuiltin && !isText && (typ.Storage().Length > 0 || typ.Is(sqltype.Numeric, sqltype.Bytea)):
		case unknown:
			return fmt.Errorf("its encoding is %s and the first shard's is %s, so column %q of table %s cannot be converted", shard.Encoding, first, c.Name, t.Name)
		case !isBuiltin || !isText || isArray: // only bare text is converted as it is read
			return fmt.Errorf("its encoding is %s and the first shard's is %s, so column %q of table %s can be read only from a dump of it",
				shard.Encoding, first, c.Name, t.Name)
		}
	}
	return nil
}
