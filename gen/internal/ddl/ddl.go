// Package ddl builds a catalog by applying DDL statements in order.
//
// It follows what shapes a table, a type, a view or a function, and passes over the rest.
// It assumes that a server accepted the statements, so it reports only the
// mistakes that it cannot carry on from.
package ddl

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/rowsecurity"
)

// Options say where the DDL came from.
type Options struct {
	// FromSource is for DDL that the user cannot mend. A statement that cannot
	// be understood is then no error, and only makes its table unusable.
	FromSource bool
	// StoredGenerated says that stored generated columns are read, not computed.
	StoredGenerated bool
	// Describe, if set, returns the columns of a view in the catalog. It gives
	// materialized views and CREATE TABLE AS their columns.
	Describe func(*catalog.Catalog, *catalog.Table) ([]*catalog.Column, error)
}

// Build applies the files in order. Its error joins a *diag.Error for each bad statement.
func Build(files []*diag.File, options Options) (*catalog.Catalog, error) {
	b := &builder{
		Options: options,
		catalog: catalog.New(),
		tables:  map[*catalog.Table]*tableState{},
		columns: map[*catalog.Column]*columnState{},
		bases:   map[*catalog.UserType]*catalog.UserType{},
		bodies:  map[*catalog.View]body{},
		rows:    map[*catalog.UserType]*catalog.Table{},
	}
	b.catalog.FromSource, b.catalog.StoredGenerated = options.FromSource, options.StoredGenerated
	var errs []error
	for _, file := range files {
		b.searchPath, b.added = defaultSearchPath, cmp.Or(b.added, facts.Read(file.Text))
		for _, statement := range committed(sqlparse.Split(file)) {
			if err := b.run(statement); err != nil {
				b.spoil(statement, err)
				errs = append(errs, err)
			}
		}
		b.dropSchema(temporarySchema)
	}
	if len(errs) > 0 && !options.FromSource {
		return nil, errors.Join(errs...)
	}
	b.finish()
	b.catalog.Facts = sync.OnceValues(b.facts)
	return b.catalog, nil
}

type builder struct {
	Options
	catalog    *catalog.Catalog
	searchPath []string
	access     rowsecurity.Rules
	added      *facts.Database // by a source

	// What later statements need to know, and queries do not.
	tables  map[*catalog.Table]*tableState
	columns map[*catalog.Column]*columnState
	bases   map[*catalog.UserType]*catalog.UserType // of domains over user types
	bodies  map[*catalog.View]body
	rows    map[*catalog.UserType]*catalog.Table // the attributes of composite types

	// The statement being applied.
	statement sqlparse.Statement
}

type tableState struct {
	keys      []key
	typed     []*catalog.Table // for a composite type, the tables that are OF it
	view      *viewState
	foreign   bool
	abridged  bool             // a source has summed it up, with the base types of its domains
	sequences []*catalog.Table // of its serial and identity columns
	access    rowsecurity.Relation
}

type columnState struct {
	local         bool // declared by its table, and not only inherited
	markedNotNull bool // even if its descendants are not
	fromQuery     bool
	notNullName   string
	userType      *catalog.UserType
}

// errorAt returns an error at a location of the current statement's tree.
func (b *builder) errorAt(location int32, format string, args ...any) error {
	return b.statement.At(int(location)).Errorf(format, args...)
}

func (b *builder) run(statement sqlparse.Statement) error {
	defer b.followContext(statement)
	switch head := headOf(statement.Text); {
	case statement.Unterminated:
	case head.isOfRoutine():
		b.runRoutine(statement, head.name)
		return nil
	case !head.matters():
		return nil
	}
	node, _, err := statement.Parse()
	if err != nil {
		return err
	}
	b.statement = statement
	return b.apply(node)
}

func (b *builder) apply(node *pgquery.Node) error {
	switch n := node.Node.(type) {
	case *pgquery.Node_CreateStmt:
		return b.createTable(n.CreateStmt, false)
	case *pgquery.Node_CreateForeignTableStmt:
		return b.createTable(n.CreateForeignTableStmt.BaseStmt, true)
	case *pgquery.Node_CreateTableAsStmt:
		return b.createFromQuery(n.CreateTableAsStmt.Into, n.CreateTableAsStmt.Query, n.CreateTableAsStmt.IfNotExists)
	case *pgquery.Node_SelectStmt:
		return b.runSelect(node)
	case *pgquery.Node_ViewStmt:
		return b.createView(n.ViewStmt)
	case *pgquery.Node_AlterTableStmt:
		return b.alterTable(n.AlterTableStmt)
	case *pgquery.Node_CreateSeqStmt:
		b.addSequence(b.newName(relationName(n.CreateSeqStmt.Sequence)))
	case *pgquery.Node_CreateEnumStmt:
		return b.createEnum(n.CreateEnumStmt)
	case *pgquery.Node_AlterEnumStmt:
		return b.alterEnum(n.AlterEnumStmt)
	case *pgquery.Node_CreateDomainStmt:
		return b.createDomain(n.CreateDomainStmt)
	case *pgquery.Node_AlterDomainStmt:
		b.alterDomain(n.AlterDomainStmt)
	case *pgquery.Node_CompositeTypeStmt:
		return b.createComposite(n.CompositeTypeStmt)
	case *pgquery.Node_CreateRangeStmt:
		return b.createRange(n.CreateRangeStmt)
	case *pgquery.Node_DefineStmt:
		if kind := n.DefineStmt.Kind; kind == pgquery.ObjectType_OBJECT_AGGREGATE || kind == pgquery.ObjectType_OBJECT_OPERATOR {
			return b.define(n.DefineStmt)
		}
		b.createCollation(n.DefineStmt)
	case *pgquery.Node_CreateFunctionStmt:
		return b.createFunction(n.CreateFunctionStmt)
	case *pgquery.Node_AlterFunctionStmt:
		b.alterFunction(n.AlterFunctionStmt)
	case *pgquery.Node_CreateSchemaStmt:
		return b.createSchema(n.CreateSchemaStmt)
	case *pgquery.Node_RenameStmt:
		return b.rename(n.RenameStmt)
	case *pgquery.Node_AlterObjectSchemaStmt:
		s := n.AlterObjectSchemaStmt
		return b.move(s.ObjectType, s.Relation, s.Object, catalog.Name{Schema: s.Newschema})
	case *pgquery.Node_DropStmt:
		b.drop(n.DropStmt)
	case *pgquery.Node_VariableSetStmt:
		b.set(n.VariableSetStmt)
	case *pgquery.Node_DoStmt:
		b.runBlock()
	}
	return nil
}

// spoil makes the table of a failed statement unusable, which also keeps later
// statements from failing on its account.
func (b *builder) spoil(statement sqlparse.Statement, err error) {
	head := headOf(statement.Text)
	if head.object != "table" && head.object != "view" || head.name.Name == "" {
		return
	}
	name, exists := find(b, b.catalog.Relations, head.name)
	if head.verb == "create" {
		name = b.newName(head.name)
		exists = b.catalog.Relations[name] != nil
	}
	switch {
	case !exists && head.verb != "create":
		return
	case !exists:
		b.catalog.Relations[name] = b.newTable(name, statement.Pos)
	}
	b.catalog.Relations[name].Unusable = fmt.Sprintf("its definition was not understood (%v)", err)
}
