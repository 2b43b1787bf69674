package ddl

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/oliphant"
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/suggest"
)

const temporarySchema = "pg_temp"

var defaultSearchPath = []string{"public"}

func nameOf(parts []*pgquery.Node) catalog.Name {
	schema, name := catalog.SplitName(sqlparse.Names(parts))
	return catalog.Name{Schema: schema, Name: name}
}

func nameNodes(name catalog.Name) []*pgquery.Node {
	return []*pgquery.Node{oliphant.MakeStrNode(name.Schema), oliphant.MakeStrNode(name.Name)}
}

func relationName(relation *pgquery.RangeVar) catalog.Name {
	if relation.GetRelpersistence() == "t" {
		return catalog.Name{Schema: temporarySchema, Name: relation.Relname}
	}
	return catalog.Name{Schema: relation.GetSchemaname(), Name: relation.GetRelname()}
}

// objectName returns the name of what a DROP, RENAME or SET SCHEMA acts on.
func objectName(object *pgquery.Node) catalog.Name {
	if typeName := object.GetTypeName(); typeName != nil {
		return nameOf(typeName.Names)
	}
	return nameOf(object.GetList().GetItems())
}

// find looks for an existing object along the search path.
func find[T any](b *builder, space catalog.Namespace[T], name catalog.Name) (catalog.Name, bool) {
	schemas := []string{name.Schema}
	if name.Schema == "" {
		schemas = append([]string{temporarySchema}, b.searchPath...)
	}
	return space.Along(schemas, name.Name)
}

// newName gives a schema to an object about to be created.
func (b *builder) newName(name catalog.Name) catalog.Name {
	name.Schema = cmp.Or(name.Schema, b.searchPath[0])
	return name
}

// lookup returns a table or view, or nil.
func (b *builder) lookup(name catalog.Name) *catalog.Table {
	full, _ := find(b, b.catalog.Relations, name)
	return b.catalog.Relations[full]
}

// lookupType returns a type that DDL defined, or nil.
func (b *builder) lookupType(name catalog.Name) *catalog.UserType {
	full, _ := find(b, b.catalog.Types, name)
	return b.catalog.Types[full]
}

// relation returns a table, a view or the attributes of a composite type.
func (b *builder) relation(relation *pgquery.RangeVar) (*catalog.Table, error) {
	name := relationName(relation)
	if table := cmp.Or(b.lookup(name), b.rows[b.lookupType(name)]); table != nil {
		return table, nil
	}
	var known []string
	for _, candidate := range b.catalog.Relations.Names() {
		if candidate.Name != name.Name {
			known = append(known, candidate.Name)
		}
	}
	return nil, b.errorAt(relation.Location, "relation %q does not exist%s", name.Name, suggest.Hint(name.Name, known))
}

func (b *builder) column(table *catalog.Table, name string, location int32) (*catalog.Column, error) {
	if column := table.Column(name); column != nil {
		return column, nil
	}
	var known []string
	for _, column := range liveColumns(table) {
		known = append(known, column.Name)
	}
	return nil, b.errorAt(location, "column %q of relation %q does not exist%s", name, table.Name, suggest.Hint(name, known))
}

func liveColumns(table *catalog.Table) []*catalog.Column {
	return slices.DeleteFunc(slices.Clone(table.Columns), func(c *catalog.Column) bool { return c.Dropped })
}

func (b *builder) setSearchPath(schemas []string) {
	b.searchPath = slices.DeleteFunc(schemas, func(schema string) bool {
		return slices.Contains([]string{"", "$user", "pg_catalog", temporarySchema}, schema)
	})
	if len(b.searchPath) == 0 {
		b.searchPath = defaultSearchPath
	}
}

func (b *builder) set(s *pgquery.VariableSetStmt) {
	if s.Name != "search_path" && s.Kind != pgquery.VariableSetKind_VAR_RESET_ALL {
		return
	}
	var schemas []string
	for _, arg := range s.Args {
		schemas = append(schemas, stringConstant(arg))
	}
	b.setSearchPath(schemas)
}

func stringConstant(node *pgquery.Node) string { return node.GetAConst().GetSval().GetSval() }

// runSelect follows SELECT INTO, and pg_dump's way of setting the search path.
func (b *builder) runSelect(node *pgquery.Node) error {
	query := node.GetSelectStmt()
	if into := query.IntoClause; into != nil {
		query.IntoClause = nil
		return b.createFromQuery(into, node, false)
	}
	for _, target := range query.TargetList {
		call := target.GetResTarget().GetVal().GetFuncCall()
		if nameOf(call.GetFuncname()).Name != "set_config" || len(call.Args) < 2 || stringConstant(call.Args[0]) != "search_path" {
			continue
		}
		var schemas []string
		for token := range sqltext.Tokens(stringConstant(call.Args[1])) {
			if !token.Is(",") {
				schemas = append(schemas, token.Value())
			}
		}
		b.setSearchPath(schemas)
	}
	return nil
}

// createSchema applies the statements inside a CREATE SCHEMA. Schemas
// themselves are not recorded: one exists when something is in it.
func (b *builder) createSchema(s *pgquery.CreateSchemaStmt) error {
	outer := b.searchPath
	defer func() { b.searchPath = outer }()
	b.searchPath = append([]string{cmp.Or(s.Schemaname, s.Authrole.GetRolename())}, outer...)
	for _, element := range s.SchemaElts {
		if err := b.apply(element); err != nil {
			return err
		}
	}
	return nil
}
