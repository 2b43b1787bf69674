package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// systemView is one of PostgreSQL's catalogs that are made up from the schema.
type systemView struct {
	kinds     []string // of the relations that it lists
	perColumn bool
	columns   string // each name, with its type after a colon unless that is name
}

var systemViews = map[catalog.Name]systemView{
	{Schema: sqltext.Catalog, Name: "pg_tables"}: {kinds: []string{facts.Table}, columns: `schemaname tablename tableowner tablespace
		hasindexes:bool hasrules:bool hastriggers:bool rowsecurity:bool`},
	{Schema: sqltext.Catalog, Name: "pg_views"}: {kinds: []string{facts.View}, columns: `schemaname viewname viewowner definition:text`},
	{Schema: "information_schema", Name: "tables"}: {kinds: []string{facts.Table, facts.View, facts.Foreign}, columns: `table_catalog
		table_schema table_name table_type:varchar self_referencing_column_name reference_generation:varchar user_defined_type_catalog
		user_defined_type_schema user_defined_type_name is_insertable_into:varchar is_typed:varchar commit_action:varchar`},
	{Schema: "information_schema", Name: "columns"}: {kinds: []string{facts.Table, facts.View, facts.Foreign}, perColumn: true, columns: `
		table_catalog table_schema table_name column_name ordinal_position:int4 column_default:varchar is_nullable:varchar
		data_type:varchar character_maximum_length:int4 character_octet_length:int4 numeric_precision:int4
		numeric_precision_radix:int4 numeric_scale:int4 datetime_precision:int4 interval_type:varchar interval_precision:int4
		character_set_catalog character_set_schema character_set_name collation_catalog collation_schema collation_name
		domain_catalog domain_schema domain_name udt_catalog udt_schema udt_name scope_catalog scope_schema scope_name
		maximum_cardinality:int4 dtd_identifier is_self_referencing:varchar is_identity:varchar identity_generation:varchar
		identity_start:varchar identity_increment:varchar identity_maximum:varchar identity_minimum:varchar identity_cycle:varchar
		is_generated:varchar generation_expression:varchar is_updatable:varchar`},
}

// alwaysNull are the columns for features of the standard that PostgreSQL lacks.
const alwaysNull = `self_referencing_column_name reference_generation commit_action interval_precision character_set_catalog
	character_set_schema character_set_name scope_catalog scope_schema scope_name maximum_cardinality`

// systemRelation checks one of systemViews in FROM.
func (s *scope) systemRelation(pos diag.Pos, n *pgquery.RangeVar) fromItem {
	name := catalog.Name{Schema: cmp.Or(n.Schemaname, sqltext.Catalog), Name: n.Relname}
	view, ok := systemViews[name]
	if !ok || s.cat.Facts == nil {
		panic(fail(pos, "system catalog %s is not supported: of a file there are information_schema.tables and .columns, pg_tables and pg_views", n.Relname))
	}
	database, known := s.cat.Facts()
	if !known {
		panic(fail(pos, "system catalog %s is not supported here, since the schema is a summary of a source's: use `specialize query` on that source", n.Relname))
	}
	s.noteOmissions(pos, name)
	r := s.constantRows(pos, name, strings.Fields(view.columns), view.rows(pos, database))
	return s.item(pos, r.node, relation{name: n.Relname, table: &catalog.Table{Schema: name.Schema, Name: name.Name, View: &catalog.View{}}, fields: r.fields}, n.Alias, nil)
}

func (v systemView) rows(pos diag.Pos, database facts.Database) (rows []facts.Values) {
	for _, r := range database.Relations {
		if !slices.Contains(v.kinds, r.Values["table_type"]) {
			continue
		}
		parts := []facts.Values{nil}
		if v.perColumn {
			parts = r.Columns
			if !r.Complete {
				panic(fail(pos, "the columns of %s are not known, so they cannot be listed", r.Name))
			}
		}
		for _, part := range parts {
			row := facts.Values{
				"table_schema": r.Name.Schema, "schemaname": r.Name.Schema, "is_self_referencing": "NO",
				"table_name": r.Name.Name, "tablename": r.Name.Name, "viewname": r.Name.Name,
			}
			maps.Copy(row, r.Values)
			maps.Copy(row, part)
			rows = append(rows, derived(row, database.Name))
		}
	}
	return rows
}

// derived adds the values that follow from others.
func derived(row facts.Values, database string) facts.Values {
	for name := range strings.FieldsSeq(alwaysNull) {
		row[name] = ""
	}
	for _, object := range []string{"table", "udt", "domain", "collation", "user_defined_type"} {
		if schema, known := row[object+"_schema"]; known && schema == "" {
			row[object+"_catalog"] = ""
		} else if known && database != "" {
			row[object+"_catalog"] = database
		}
	}
	if row["table_type"] == facts.Table {
		row["is_insertable_into"], row["is_updatable"] = "YES", "YES"
	}
	row["is_typed"], row["dtd_identifier"] = facts.YesOrNo(row["user_defined_type_name"] != ""), row["ordinal_position"]
	return row
}

// constantRows holds rows as lines of one text, so that a large schema makes no more code than a small one.
// A field of a line is empty for NULL, and has a mark of its own for a value that is not known.
func (s *scope) constantRows(pos diag.Pos, relation catalog.Name, columns []string, rows []facts.Values) result {
	const endOfLine, endOfField, notKnown = "\x1e", "\x1f", "\x1a"
	lines, held := make([]string, len(rows)), 0
	line := &ir.Column{Name: "line", Type: textType}
	fields := mapped(columns, func(column string) field {
		name, typeName, _ := strings.Cut(column, ":")
		t, _ := sqltype.Builtin(cmp.Or(typeName, "name"))
		var unknown int
		texts := mapped(rows, func(row facts.Values) string {
			if text, known := row[name]; known && !strings.ContainsAny(text, endOfLine+endOfField+notKnown) {
				return text
			}
			unknown++
			return notKnown
		})
		problem := "this source does not record " + relation.String() + "." + name
		if unknown > 0 && unknown == len(rows) {
			return field{name: name, value: ir.RefTo(&ir.Column{Name: name, Type: t}), refusal: func(pos diag.Pos) bailout { return fail(pos, "%s", problem) }}
		}
		value := ir.NullOf(textType)
		if slices.ContainsFunc(texts, func(text string) bool { return text != "" }) {
			for i, text := range texts {
				lines[i] += text + endOfField
			}
			held++
			value = s.nullIf(pos, s.callNamed(pos, "split_part", ir.RefTo(line), constant(textType, endOfField), integer(held)), constant(textType, ""))
		}
		if unknown > 0 {
			value = s.callNamed(pos, "known_value", value, constant(textType, notKnown), constant(textType, problem+" for one of the rows: leave that row or the column out"))
		}
		value = s.cast(pos, value, t, builtin.Explicit)
		if t != textType {
			value = collated(value, catalog.Collation{Locale: "C"})
		}
		return field{name: name, value: value}
	})
	all := s.callNamed(pos, "string_to_table", constant(textType, strings.Join(lines, endOfLine)), constant(textType, endOfLine))
	return s.project(&ir.Generate{Input: &ir.OneRow{}, Calls: []ir.SetCall{{Call: all, Columns: []*ir.Column{line}}}}, fields)
}

// noteOmissions warns that PostgreSQL's own relations are not listed, unless the statement plainly leaves them out itself.
func (s *scope) noteOmissions(pos diag.Pos, name catalog.Name) {
	for t := sqltext.NewCursor(pos.File.Text[pos.Offset:]); len(t) > 0 && !t.Peek().Is(";"); {
		column := t.Take()
		isSchema := column.Is("table_schema", "schemaname")
		if isSchema && t.Peek().Is("not", "<", "!", "<>", "!=", "!~") {
			return
		}
		if (isSchema || column.Is("table_name", "tablename", "viewname")) && t.AcceptAny("=", "in (") && t.Peek().Kind == sqltext.String &&
			!isSystemCatalog(&pgquery.RangeVar{Schemaname: t.Peek().Value()}) {
			return
		}
	}
	if warning := name.String() + " lists only the users' relations here, and a server would list its own too"; !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}
